// The work-item functions, over ranges of every shape and with any dimension as their argument.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "utest/suites/language/shape.hpp"

namespace utest::language {
namespace {

/// In the order of kernels/language/work_items.cl. The last three came with OpenCL C 2.0.
constexpr std::array function_names{
    "get_global_id",           "get_global_size",      "get_global_offset",  "get_local_id",
    "get_local_size",          "get_group_id",         "get_num_groups",     "get_work_dim",
    "get_enqueued_local_size", "get_global_linear_id", "get_local_linear_id"};
constexpr std::size_t functions = function_names.size();
constexpr std::size_t functions_before_2_0 = 8;
constexpr std::size_t local_size_column = 4;
constexpr std::size_t enqueued_size_column = 8;

/// A work-item asks about three dimensions, first as constants and then as variables.
constexpr std::size_t questions = 6;
using Answers = std::array<std::uint64_t, functions>;
struct Record {
  Triple global_id;
  std::array<Answers, questions> answers;
};

using Dimensions = std::array<cl_uint, 3>;
constexpr Dimensions first_three{0, 1, 2};
constexpr Dimensions beyond_third{3, 4, 0xFFFF'FFFF};

struct Row {
  const char* name;
  Shape shape;
  Dimensions dimensions = first_three;
  const char* attributes = "";
};

// No two sizes of a shape are alike, so that an answer for the wrong dimension shows.
const std::vector<Row> rows{
    {"single", {.global = {1}, .local = {1}}},
    {"1d", {.global = {60}, .local = {20}}},
    {"1d_offset", {.global = {60}, .local = {12}, .offset = {1001}}},
    {"2d", {.global = {10, 12}, .local = {5, 3}}},
    {"2d_offset", {.global = {3, 14}, .local = {1, 7}, .offset = {0, 9}}},
    {"3d", {.global = {8, 9, 10}, .local = {4, 3, 2}}},
    {"3d_offset", {.global = {6, 8, 15}, .local = {2, 4, 3}, .offset = {7, 70'000, 11}}},
    // A dimension counts even if it has one work-item, or one group.
    {"2d_flat", {.global = {14, 1}, .local = {7, 1}, .offset = {0, 3}}},
    {"3d_flat", {.global = {1, 6, 1}, .local = {1, 3, 1}}},
    {"3d_one_group", {.global = {2, 3, 5}, .local = {2, 3, 5}, .offset = {0, 0, 4}}},
    {"1d_chosen_group", {.global = {194}}},
    {"3d_chosen_group", {.global = {12, 5, 6}, .offset = {3, 2, 1}}},
    {"offset_across_31_bits", {.global = {24}, .local = {8}, .offset = {0x7FFF'FFF5}}},
    {"offset_across_32_bits",
     {.global = {8, 6}, .local = {4, 2}, .offset = {0xFFFF'FFFD, 0x5'0000'0001}}},
    {"1d_non_uniform", {.global = {45}, .local = {20}, .offset = {3}}},
    {"2d_non_uniform", {.global = {3, 11}, .local = {5, 4}}},
    {"3d_non_uniform", {.global = {9, 8, 7}, .local = {4, 3, 2}, .offset = {5, 6, 1}}},
    {.name = "3d_required_group",
     .shape = {.global = {6, 8, 15}, .local = {2, 4, 3}},
     .attributes = "__attribute__((reqd_work_group_size(2, 4, 3)))"},
    {.name = "beyond_third_dimension",
     .shape = {.global = {6, 8, 15}, .local = {2, 4, 3}, .offset = {7, 5, 11}},
     .dimensions = beyond_third},
};

/// For the work-item with the linear id `index`.
Answers right_answers(const Shape& shape, const Triple& group, std::size_t index,
                      cl_uint dimension) {
  const Triple global = padded(shape.global, 1);
  const auto [position, local_id, local_size] = placement_of(shape, group, index);
  const std::uint64_t used = shape.global.size();
  const std::uint64_t local_index = linear_id(local_id, local_size);
  if (dimension >= used) return {0, 1, 0, 0, 1, 0, 1, used, 1, index, local_index};

  const std::size_t d = dimension;
  const std::uint64_t offset = padded(shape.offset, 0)[d];
  return {offset + position[d],
          global[d],
          offset,
          local_id[d],
          local_size[d],
          position[d] / group[d],
          (global[d] + group[d] - 1) / group[d],
          used,
          group[d],
          index,
          local_index};
}

cl::Kernel build_kernel(Test& t, const Row& row, const Build& build) {
  Source source = load_source("language/work_items.cl", build.options());
  source.text.insert(0, fmt::format("#define ATTRIBUTES {}\n#define ASK_CONSTANTS ASK({}u);\n",
                                    row.attributes, fmt::join(row.dimensions, "u); ASK(")));
  return {t.device().build(source), "ask_everything"};
}

/// In the order of their global ids.
std::vector<Record> ask_work_items(Test& t, const Row& row, const cl::Kernel& kernel) {
  const std::size_t items = row.shape.items();
  Buffer<cl_uint> count = t.in_out(std::array<cl_uint, 1>{});
  Buffer<Record> output = t.output<Record>(items);
  Buffer<cl_uint> dimensions = t.input(row.dimensions);
  t.run(kernel, row.shape.range(), {count, output, static_cast<cl_uint>(items), dimensions});
  t.expect_equal(count.read()[0], items, {"the number of work-items that ran"});

  std::vector<Record> records = output.read();
  std::ranges::sort(records, {}, [](const Record& record) {
    return Triple{record.global_id[2], record.global_id[1], record.global_id[0]};
  });
  return records;
}

/// A driver's own choice is what the first work-item reports.
Triple group_size(const Shape& shape, const Record& first, bool has_2_0) {
  if (!shape.local.empty()) return padded(shape.local, 1);
  const std::size_t column = has_2_0 ? enqueued_size_column : local_size_column;
  Triple chosen{};
  for (std::size_t d = 0; d < 3; ++d)
    chosen[d] = std::max<std::uint64_t>(1, first.answers[d][column]);
  return chosen;
}

void check_function(Test& t, const Row& row, const std::vector<Record>& records,
                    const std::vector<Answers>& right, std::size_t function) {
  std::vector<std::uint64_t> actual;
  std::vector<std::uint64_t> expected;
  for (std::size_t i = 0; i < right.size(); ++i) {
    actual.push_back(records[i / questions].answers[i % questions][function]);
    expected.push_back(right[i][function]);
  }
  const auto inputs = [&](std::size_t i) -> std::vector<NamedValue> {
    const char* kind = i % questions < 3 ? "constant" : "variable";
    return {{"work-item", Value::of(fmt::format("number {} of {}", i / questions,
                                                fmt::join(row.shape.global, " by ")))},
            {"argument", Value::of(fmt::format("{}, as a {}", row.dimensions[i % 3], kind))}};
  };
  t.expect_equal(actual, expected, {.name = function_names[function], .inputs = inputs});
}

void check_kernel(Test& t, const Row& row, const Build& build, const cl::Kernel& kernel) {
  const Shape& shape = row.shape;
  const std::vector<Record> records = ask_work_items(t, row, kernel);

  const bool has_2_0 = build.standard >= Version{2, 0};
  const Triple group = group_size(shape, records.front(), has_2_0);
  if (shape.local.empty() && !has_2_0) {
    const Triple global = padded(shape.global, 1);
    t.expect(global[0] % group[0] == 0 && global[1] % group[1] == 0 && global[2] % group[2] == 0,
             "before OpenCL C 2.0, the chosen size of a group divides the range");
  }
  std::vector<Answers> right;
  for (std::size_t i = 0; i < records.size() * questions; ++i)
    right.push_back(right_answers(shape, group, i / questions, row.dimensions[i % 3]));
  const std::size_t known = has_2_0 ? functions : functions_before_2_0;
  for (std::size_t function = 0; function < known; ++function)
    check_function(t, row, records, right, function);
}

void check_row(Test& t, const Row& row) {
  for_each_kernel(
      t, row.shape, [&](const Build& build) { return build_kernel(t, row, build); },
      [&](const Build& build, const cl::Kernel& kernel) { check_kernel(t, row, build, kernel); });
}

const Register tests{
    {.name = "language.work_item",
     .rule =
         "The work-item functions describe the enqueued range, and for any other dimension give "
         "1 for a size and 0 for an id or an offset.",
     .needs = {needs::little_endian()},
     .batch = "language.work_item"},
    rows,
    check_row};

}  // namespace
}  // namespace utest::language
