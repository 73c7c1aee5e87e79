// Barriers and async copies in work-groups that have several dimensions, are cut short, or are
// large. The topics have groups of one dimension and one size.
#include "utest/suites/language/shape.hpp"

namespace utest::language {
namespace {

using Words = std::vector<cl_uint>;

struct Row {
  const char* name;
  Shape shape;
};

const std::vector<Row> rows{
    {"2d", {.global = {10, 12}, .local = {5, 3}}},
    {"3d", {.global = {8, 9, 4}, .local = {4, 3, 2}, .offset = {5, 6, 1}}},
    {"third_dimension_only", {.global = {2, 3, 14}, .local = {1, 1, 7}}},
    {"large", {.global = {64, 16}, .local = {32, 8}}},
    {"1d_non_uniform", {.global = {45}, .local = {22}}},
    {"3d_non_uniform", {.global = {9, 8, 7}, .local = {4, 3, 2}}},
};

/// The values after each work-item has mixed in that of its next neighbour along `dimension`.
Words after_exchange(const Shape& shape, const Words& values, std::size_t dimension) {
  Words mixed;
  for (std::size_t item = 0; item < values.size(); ++item) {
    const auto [position, local_id, local_size] = placement_of(shape, padded(shape.local, 1), item);
    Triple next = position;
    next[dimension] += (local_id[dimension] + 1) % local_size[dimension] - local_id[dimension];
    mixed.push_back(3 * values[item] + values[linear_id(next, padded(shape.global, 1))]);
  }
  return mixed;
}

void check_exchange(Test& t, const Shape& shape, const cl::Kernel& kernel) {
  const Words values = t.random().integers<cl_uint>(shape.items());
  Buffer<cl_uint> in = t.input(values);
  Buffer<cl_uint> out = t.output<cl_uint>(values.size());
  const std::size_t cell_bytes = product(padded(shape.local, 1)) * sizeof(cl_uint);
  t.run(kernel, shape.range(), {in, out, cl::Local(cell_bytes), cl_uint{3}});

  Words expected = values;
  for (std::size_t dimension = 0; dimension < 3; ++dimension)
    expected = after_exchange(shape, expected, dimension);
  t.expect_equal(out.read(), expected, {"the values after three exchanges"});
}

/// More words than any group but the large one has members, and a multiple of none.
void check_copy(Test& t, const Shape& shape, const cl::Kernel& kernel) {
  constexpr cl_uint count = 53;
  const Words values = t.random().integers<cl_uint>(count);
  Buffer<cl_uint> in = t.input(values);
  Buffer<cl_uint> out = t.output<cl_uint>(shape.items());
  t.run(kernel, shape.range(), {in, out, cl::Local(count * sizeof(cl_uint)), count});

  cl_uint sum = 0;
  for (const cl_uint value : values)
    sum = 3 * sum + value;
  t.expect_equal(out.read(), Words(shape.items(), sum), {"the checksums of the copy"});
}

void run(Test& t, const Shape& shape, const char* kernel_name,
         void (*check)(Test&, const Shape&, const cl::Kernel&)) {
  for_each_kernel(
      t, shape,
      [&](const Build& build) {
        return t.kernel("language/group_shapes.cl", kernel_name, build.options());
      },
      [&](const Build& /*build*/, const cl::Kernel& kernel) { check(t, shape, kernel); });
}

const Register barrier_tests{
    {.name = "language.barrier.shape",
     .rule = "A barrier joins all the work-items of a group, whatever its shape.",
     .batch = "language.group_shapes"},
    rows,
    [](Test& t, const Row& row) { run(t, row.shape, "exchange_with_neighbours", check_exchange); }};

const Register copy_tests{
    {.name = "language.async_copy.shape",
     .rule = "A group of any shape makes the whole of a copy.",
     .batch = "language.group_shapes"},
    rows,
    [](Test& t, const Row& row) { run(t, row.shape, "sum_of_copy", check_copy); }};

}  // namespace
}  // namespace utest::language
