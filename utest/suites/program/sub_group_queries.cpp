// Kernel Object Queries: clGetKernelSubGroupInfo.
#include <array>

#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

const std::vector<Requirement> sub_group_needs{needs::opencl(2, 1), needs::subgroups()};

using Sizes = std::vector<std::size_t>;

cl::Kernel sub_group_kernel(Test& t) {
  need(t, features::sub_groups);
  return t.kernel("program/sub_group_shape.cl", "report_shape",
                  subgroup_build_options(t.capabilities()));
}

std::size_t ask(Test& t, const cl::Kernel& kernel, cl_device_id device,
                cl_kernel_sub_group_info name, const Sizes& input = {}) {
  return query_value<std::size_t>(
      t, UTEST_QUERY(clGetKernelSubGroupInfo, kernel(), device, name,
                     input.size() * sizeof(std::size_t), input.empty() ? nullptr : input.data()));
}

void check_shape(Test& t, const cl::Kernel& kernel, const Sizes& sizes, const cl::NDRange& range) {
  std::size_t items = 1;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    items *= sizes[i];
    if (sizes[i] > t.capabilities().max_work_item_sizes[i] ||
        items > t.device().work_group_limit(kernel)) {
      throw Skip("needs larger work-groups");
    }
  }
  Buffer<cl_uint> out = t.output<cl_uint>(2);
  t.run(kernel, {range, range}, {out});
  const std::vector<cl_uint> seen = out.read();
  for (cl_device_id device : {t.device().id(), cl_device_id{}}) {
    t.expect_equal(ask(t, kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizes), seen[0],
                   {"CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE"});
    t.expect_equal(ask(t, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizes), seen[1],
                   {"CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE"});
  }
}

void for_range(Test& t) {
  const cl::Kernel kernel = sub_group_kernel(t);
  t.subcase("group", "1", [&] { check_shape(t, kernel, {1}, {1}); });
  t.subcase("group", "64", [&] { check_shape(t, kernel, {64}, {64}); });
  t.subcase("group", "67", [&] { check_shape(t, kernel, {67}, {67}); });
  t.subcase("group", "32x3", [&] { check_shape(t, kernel, {32, 3}, {32, 3}); });
  t.subcase("group", "5x3x7", [&] { check_shape(t, kernel, {5, 3, 7}, {5, 3, 7}); });
}

const Register for_range_test{
    {.name = "program.kernel.sub_group.for_range",
     .rule =
         "The size and the count of sub-groups for a local size are those that the kernel sees.",
     .needs = sub_group_needs},
    for_range};

/// The number of dimensions follows from the room for the answer.
Sizes local_size_for(Test& t, const cl::Kernel& kernel, std::size_t count, std::size_t dimensions) {
  constexpr std::size_t untouched = 0x0BADC0DE;
  Sizes sizes(dimensions + 1, untouched);
  check_call(clGetKernelSubGroupInfo(kernel(), t.device().id(),
                                     CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof count, &count,
                                     dimensions * sizeof(std::size_t), sizes.data(), nullptr),
             "clGetKernelSubGroupInfo");
  t.expect_equal(sizes.back(), untouched, {"the value after the answer"});
  sizes.pop_back();
  return sizes;
}

void check_count(Test& t, const cl::Kernel& kernel, std::size_t count, std::size_t dimensions) {
  const Sizes sizes = local_size_for(t, kernel, count, dimensions);
  const std::size_t width = sizes[0];
  Sizes expected(dimensions, width == 0 ? 0 : 1);
  expected[0] = width;
  if (!t.expect_equal(sizes, expected, {"the local size, which is one row or all zeros"})) return;
  if (width == 0) return;
  if (!t.expect(width <= t.device().work_group_limit(kernel), "the kernel can run at that size",
                {{"size", Value::of(width)}})) {
    return;
  }
  cl_device_id device = t.device().id();
  t.expect_equal(ask(t, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizes), count,
                 {"the count of sub-groups at that size"});
  t.expect_equal(count * ask(t, kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizes),
                 width, {"the work-items of that many full sub-groups"});
}

void for_count(Test& t) {
  const cl::Kernel kernel = sub_group_kernel(t);
  for (const std::size_t dimensions : {1, 2, 3}) {
    t.subcase("dimensions", dimensions, [&] {
      for (const std::size_t count : {1, 2, 3})
        check_count(t, kernel, count, dimensions);
      const std::size_t too_many = t.capabilities().max_work_group_size + 1;
      t.expect_equal(local_size_for(t, kernel, too_many, dimensions), Sizes(dimensions, 0),
                     {"the local size for more sub-groups than a group has items"});
    });
  }
}

const Register for_count_test{
    {.name = "program.kernel.sub_group.for_count",
     .rule = "The local size for a count of sub-groups is one row that holds exactly that many "
             "full ones, or zeros if there is none.",
     .needs = sub_group_needs},
    for_count};

void limits(Test& t) {
  const cl::Kernel kernel = sub_group_kernel(t);
  cl_device_id device = t.device().id();
  const std::size_t most = ask(t, kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS);
  const auto device_limit = device_value<cl_uint>(t, CL_DEVICE_MAX_NUM_SUB_GROUPS);
  t.expect(most >= 1 && most <= device_limit,
           "CL_KERNEL_MAX_NUM_SUB_GROUPS lies between 1 and the device's limit",
           {{"kernel", Value::of(most)}, {"device", Value::of(device_limit)}});
  t.expect_equal(ask(t, kernel, device, CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 0,
                 {"CL_KERNEL_COMPILE_NUM_SUB_GROUPS"});
}

const Register limits_test{
    {.name = "program.kernel.sub_group.limits",
     .rule = "A kernel may have no more sub-groups than its device, and source requires no count.",
     .needs = sub_group_needs},
    limits};

struct SubGroupInfo : Call {
  using Call::Call;

  Answer make() override {
    return {clGetKernelSubGroupInfo(kernel, t.device().id(), name, input_size, input, sizeof answer,
                                    &answer, nullptr)};
  }

  cl::Kernel owner = sub_group_kernel(t);
  std::array<std::size_t, 4> ones{1, 1, 1, 1};
  cl_kernel kernel = owner();
  cl_kernel_sub_group_info name = CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE;
  std::size_t input_size = sizeof(std::size_t);
  const void* input = ones.data();
  std::size_t answer = 0;
};

std::vector<Mistake<SubGroupInfo>> mistakes() {
  std::vector<Mistake<SubGroupInfo>> rows{
      {.name = "null_kernel",
       .allowed = {CL_INVALID_KERNEL},
       .rule = "The kernel must be valid.",
       .make = [](SubGroupInfo& c) { c.kernel = nullptr; }},
      {.name = "unknown_parameter",
       .allowed = {CL_INVALID_VALUE},
       .rule = "The parameter must be one that the function knows.",
       .make = [](SubGroupInfo& c) { c.name = unassigned_name; }}};
  const std::vector<std::pair<std::string, cl_kernel_sub_group_info>> queries_with_input{
      {"size", CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE},
      {"count", CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE},
      {"local_size", CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT}};
  for (const auto& query : queries_with_input) {
    const auto choose = [name = query.second](SubGroupInfo& c) { c.name = name; };
    rows.push_back({.name = "null_input_for_" + query.first,
                    .allowed = {CL_INVALID_VALUE},
                    .rule = "A query that has an input must be given one.",
                    .make = [](SubGroupInfo& c) { c.input = nullptr; },
                    .prepare = choose});
    rows.push_back({.name = "empty_input_for_" + query.first,
                    .allowed = {CL_INVALID_VALUE},
                    .rule = "The input must hold at least one size_t.",
                    .make = [](SubGroupInfo& c) { c.input_size = 0; },
                    .prepare = choose});
    rows.push_back({.name = "ragged_input_for_" + query.first,
                    .allowed = {CL_INVALID_VALUE},
                    .rule = "The input must be a whole number of size_t values.",
                    .make = [](SubGroupInfo& c) { ++c.input_size; },
                    .prepare = choose});
  }
  return rows;
}

const RegisterMistakes<SubGroupInfo> mistake_tests{{.name = "program.get_kernel_sub_group_info",
                                                    .function = "clGetKernelSubGroupInfo",
                                                    .needs = sub_group_needs},
                                                   mistakes()};

}  // namespace
}  // namespace utest::programs
