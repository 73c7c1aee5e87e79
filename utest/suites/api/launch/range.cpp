// Executing Kernels: which work-items clEnqueueNDRangeKernel and clEnqueueTask run.
#include <algorithm>
#include <bit>
#include <deque>

#include "utest/suites/api/launch/recorded_launch.hpp"
#include "utest/waiting.hpp"

namespace utest::launching {
namespace {

constexpr const char* each_item_once =
    "Each work-item of the range runs exactly once, with the ids and sizes of its place.";

cl::Kernel recorder(Test& t, const std::string& options = {}) {
  return t.kernel(range_kernels, "record_ids", options);
}

std::optional<Sizes> expect_shape(Test& t, const cl::Kernel& kernel, const Shape& shape,
                                  bool may_be_non_uniform = false) {
  RecordedLaunch launch(t, kernel, shape);
  launch.may_be_non_uniform = may_be_non_uniform;
  check_call(launch.enqueue(), "clEnqueueNDRangeKernel");
  return launch.expect_ids();
}

/// Three dimensions, with `value` in `dimension` and `rest` in the others.
Sizes along(std::size_t dimension, std::size_t value, std::size_t rest) {
  Sizes sizes(3, rest);
  sizes.at(dimension) = value;
  return sizes;
}

void in_each_dimension(Test& t, const std::function<void(std::size_t dimension)>& body) {
  for (const std::size_t dimension : {0, 1, 2})
    t.subcase("dimension", dimension, [&] { body(dimension); });
}

struct NamedShape {
  std::string name;
  Shape shape;
};

const std::vector<NamedShape> shapes{
    {"one_item", {.global = {1}, .local = {1}}},
    {"one_item_a_group", {.global = {5, 3, 2}, .local = {1, 1, 1}}},
    {"line", {.global = {192}, .local = {64}}},
    {"prime_line", {.global = {7 * 37}, .local = {37}}},
    {"plane", {.global = {15, 14}, .local = {5, 2}}},
    {"one_group", {.global = {2, 3, 5}, .local = {2, 3, 5}}},
    {"volume", {.global = {6, 6, 20}, .local = {2, 3, 5}}},
    {"line_with_offset", {.global = {192}, .local = {64}, .offset = {1001}}},
    {"plane_with_offset", {.global = {15, 14}, .local = {5, 2}, .offset = {0, 7}}},
    {"volume_with_offset", {.global = {6, 6, 20}, .local = {2, 3, 5}, .offset = {3, 100, 70'001}}},
    {"zero_offset", {.global = {6, 6, 20}, .local = {2, 3, 5}, .offset = {0, 0, 0}}},
    {"free_line", {.global = {360}}},
    {"free_prime_line", {.global = {257}, .offset = {5}}},
    {"free_plane", {.global = {17, 12}}},
    {"free_volume", {.global = {3, 10, 7}, .offset = {9, 8, 7}}},
};

const Register shape_tests{
    {.name = "api.range.shape", .rule = each_item_once, .batch = range_batch},
    shapes,
    [](Test& t, const NamedShape& row) { expect_shape(t, recorder(t), row.shape); }};

void random_shapes(Test& t) {
  const cl::Kernel kernel = recorder(t);
  const std::size_t limit = t.device().work_group_limit(kernel);
  for (int round = t.by_level(1, 3, 200); round > 0; --round) {
    Shape shape;
    std::size_t room = std::min<std::size_t>(limit, t.by_level(16, 256, 1024));
    for (std::int64_t d = 0, count = t.random().between(1, 3); d < count; ++d) {
      const auto widest = std::min<std::int64_t>(room, t.capabilities().max_work_item_sizes.at(d));
      const std::size_t local = t.random().between(1, d + 1 < count ? (widest + 7) / 8 : widest);
      room /= local;
      shape.local.push_back(local);
      shape.global.push_back(local * t.random().between(1, 3));
      shape.offset.push_back(t.random().between(0, 1 << 20));
    }
    expect_shape(t, kernel, shape);
  }
}

const Register random_shapes_test{
    {.name = "api.range.random_shapes", .rule = each_item_once, .batch = range_batch},
    random_shapes};

void free_size_beyond_group(Test& t) {
  const cl::Kernel kernel = recorder(t);
  const std::size_t limit = t.device().work_group_limit(kernel);
  // A prime above any group size leaves only groups of one; the other needs a real choice.
  t.subcase("size", "prime", [&] {
    expect_shape(t, kernel, {.global = {t.by_level<std::size_t>(263, 16'411, 65'537)}});
  });
  t.subcase("size", "composite", [&] { expect_shape(t, kernel, {.global = {limit + 2, 3}}); });
}

const Register free_size_test{
    {.name = "api.range.free_size_beyond_group",
     .rule = "Without a local size, the driver chooses uniform groups within the limits.",
     .batch = range_batch},
    free_size_beyond_group};

void largest_groups(Test& t) {
  const cl::Kernel kernel = recorder(t);
  const std::size_t limit = t.device().work_group_limit(kernel);
  const std::vector<std::uint64_t>& widest = t.capabilities().max_work_item_sizes;
  in_each_dimension(t, [&](std::size_t d) {
    const std::size_t size = std::min<std::uint64_t>(limit, widest.at(d));
    expect_shape(t, kernel, {.global = along(d, 2 * size, 1), .local = along(d, size, 1)});
  });
  t.subcase("dimension", "all", [&] {
    Sizes local(3);
    local[2] = std::min<std::uint64_t>({4, limit, widest.at(2)});
    local[1] = std::min<std::uint64_t>({8, limit / local[2], widest.at(1)});
    local[0] = std::min<std::uint64_t>(limit / local[2] / local[1], widest.at(0));
    expect_shape(t, kernel, {.global = {local[0], 2 * local[1], local[2]}, .local = local});
  });
}

const Register largest_groups_test{
    {.name = "api.range.largest_groups",
     .rule = "A group may be as large as the kernel's and each dimension's limits allow.",
     .batch = range_batch},
    largest_groups};

void many_groups(Test& t) {
  // Hardware often counts groups in 16 bits.
  const auto groups = t.by_level<std::size_t>(300, 65'539, 200'003);
  in_each_dimension(t, [&](std::size_t d) {
    expect_shape(t, recorder(t), {.global = along(d, groups, 1), .local = {1, 1, 1}});
  });
}

const Register many_groups_test{
    {.name = "api.range.many_groups", .rule = each_item_once, .batch = range_batch}, many_groups};

void many_items(Test& t) {
  constexpr cl_uint blocks = 257;
  // The full level has more than 2^32 work-items, where the device can number them.
  const cl_uint shift = t.by_level(1, 16, largest_size(t) > CL_UINT_MAX ? 24 : 23);
  const cl::Kernel kernel = t.kernel(range_kernels, "count_block_ends");
  const std::size_t group = std::bit_floor(t.device().group_size_up_to(1U << shift, kernel));
  Buffer<cl_uint> ends = t.in_out(std::vector<cl_uint>(blocks + 1));
  t.run(kernel, {{std::size_t{blocks} << shift}, {group}}, {ends, blocks, shift});
  std::vector<cl_uint> expected(blocks, 1);
  expected.push_back(0);
  t.expect_equal(ends.read(), expected, {"how often each block's last work-item ran"});
}

const Register many_items_test{
    {.name = "api.range.many_items", .rule = each_item_once, .batch = range_batch}, many_items};

struct LargeOffset {
  std::string name;
  cl_ulong end;  ///< The offset plus the global size; 0 stands for the largest size_t.
};

void large_offset(Test& t, const LargeOffset& row) {
  need(row.end <= largest_size(t), "a size_t of 64 bits");
  const std::size_t end = row.end == 0 ? largest_size(t) : row.end;
  const Sizes global{6, 6, 20};
  in_each_dimension(t, [&](std::size_t d) {
    expect_shape(t, recorder(t),
                 {.global = global, .local = {2, 3, 5}, .offset = along(d, end - global[d], 1)});
  });
  t.subcase("work_dim", 1, [&] {
    expect_shape(t, recorder(t), {.global = {6}, .local = {2}, .offset = {end - 6}});
  });
  t.subcase("work_dim", 2, [&] {
    expect_shape(t, recorder(t), {.global = {6, 6}, .local = {2, 3}, .offset = {end - 6, end - 6}});
  });
}

const Register large_offset_tests{
    {.name = "api.range.large_offset",
     .rule = "The offset plus the global size may be any value of the device's size_t.",
     .batch = range_batch},
    std::vector<LargeOffset>{{"across_31_bits", 0x8000'0003},
                             {"up_to_32_bits", 0xFFFF'FFFF},
                             {"across_32_bits", 0x1'0000'0003},
                             {"past_32_bits", 0x123'4567'89AB},
                             {"largest", 0}},
    large_offset};

void held_shapes(Test& t) {
  const cl::Kernel kernel = recorder(t);
  std::deque<RecordedLaunch> launches;
  launches.emplace_back(t, kernel, Shape{{6, 6, 20}, {2, 3, 5}, {4, 5, 6}});
  launches.emplace_back(t, kernel, Shape{{15, 14}, {5, 2}});
  launches.emplace_back(t, kernel, Shape{{7}, {1}});
  Gate gate(t);
  for (RecordedLaunch& launch : launches)
    check_call(launch.enqueue(gate.list()), "clEnqueueNDRangeKernel");
  gate.open();
  for (RecordedLaunch& launch : launches)
    launch.expect_ids();
}

const Register held_shapes_test{
    {.name = "api.range.kept_until_launch",
     .rule = "Each waiting launch of a kernel keeps the range that it was enqueued with.",
     .batch = range_batch},
    held_shapes};

void non_uniform(Test& t, const NamedShape& row) {
  need(t, features::non_uniform_groups);
  expect_shape(t, recorder(t, modern_language_option(t)), row.shape, true);
}

const Register non_uniform_tests{
    {.name = "api.range.non_uniform",
     .rule = "Where the local size does not divide the global size, the last group is smaller.",
     .batch = range_batch},
    std::vector<NamedShape>{
        {"one_left", {.global = {129}, .local = {64}}},
        {"one_missing", {.global = {127}, .local = {64}}},
        {"less_than_a_group", {.global = {5, 2}, .local = {8, 3}}},
        {"second_dimension", {.global = {6, 7, 10}, .local = {2, 3, 5}}},
        {"third_dimension", {.global = {6, 6, 11}, .local = {2, 3, 5}}},
        {"all_dimensions", {.global = {5, 8, 13}, .local = {2, 3, 5}}},
        {"with_offset", {.global = {5, 8, 13}, .local = {2, 3, 5}, .offset = {7, 100, 1}}},
        {"free", {.global = {257, 3}}}},
    non_uniform};

// Required sizes

void required_size(Test& t) {
  t.subcase("required", "2x3x2", [&] {
    const cl::Kernel kernel = recorder(t, required_size_options(t, {2, 3, 2}));
    expect_shape(t, kernel, {.global = {4, 9, 8}, .local = {2, 3, 2}});
  });
  t.subcase("required", "4x1x1", [&] {
    const cl::Kernel kernel = recorder(t, required_size_options(t, {4, 1, 1}));
    expect_shape(t, kernel, {.global = {12}, .local = {4}});
    expect_shape(t, kernel, {.global = {12, 2}, .local = {4, 1}});
    expect_shape(t, kernel, {.global = {12, 2, 3}, .local = {4, 1, 1}});
  });
}

const Register required_size_test{
    {.name = "api.range.required_size.given",
     .rule = "A kernel runs with its reqd_work_group_size, whose trailing ones may be left out.",
     .batch = range_batch},
    required_size};

void required_size_left_out(Test& t) {
  const Sizes required{2, 3, 2};
  RecordedLaunch launch(t, recorder(t, required_size_options(t, required)), {.global = {4, 9, 8}});
  const cl_int status = launch.enqueue();
  // Earlier editions of the specification made this an error.
  std::vector<cl_int> allowed{CL_SUCCESS};
  if (t.capabilities().version < Version{3, 1}) allowed.push_back(CL_INVALID_WORK_GROUP_SIZE);
  t.expect_status(status, allowed, "clEnqueueNDRangeKernel");
  if (status != CL_SUCCESS) return;
  if (const std::optional<Sizes> local = launch.expect_ids()) {
    t.expect_equal(*local, required, {"the local size"});
  }
}

const Register required_size_left_out_test{
    {.name = "api.range.required_size.left_out",
     .rule = "Without a local size, a kernel runs with no other than its reqd_work_group_size.",
     .batch = range_batch},
    required_size_left_out};

// Events, empty ranges and tasks

/// A kernel that counts its work-items.
struct Counter {
  explicit Counter(Test& t)
      : kernel(t.kernel(range_kernels, "count_items")), count(t.in_out(std::array{0U})) {
    set_arguments(kernel, {count, cl::Local(sizeof(cl_uint)), cl_uint{1}});
  }

  cl::Kernel kernel;
  Buffer<cl_uint> count;
};

void range_event(Test& t) {
  const Counter counter(t);
  const std::size_t global = 5;
  const std::size_t local = 1;
  const cl_uint runs = expect_event_rules(t, CL_COMMAND_NDRANGE_KERNEL, [&](auto... events) {
    return clEnqueueNDRangeKernel(t.queue()(), counter.kernel(), 1, nullptr, &global, &local,
                                  events...);
  });
  t.expect_equal(counter.count.read().at(0), runs * global, {"the work-items that ran"});
}

const Register range_event_test{
    {.name = "api.range.event",
     .rule = "A launch waits for its list, and its optional event is a CL_COMMAND_NDRANGE_KERNEL.",
     .batch = range_batch},
    range_event};

void empty_range(Test& t, const NamedShape& row) {
  const Counter counter(t);
  const Shape& shape = row.shape;
  const cl_uint dimensions = std::max<std::size_t>(shape.global.size(), 1);
  const std::size_t* global = shape.global.empty() ? nullptr : shape.global.data();
  const std::size_t* local = shape.local.empty() ? nullptr : shape.local.data();
  expect_event_rules(t, CL_COMMAND_NDRANGE_KERNEL, [&](auto... events) {
    return clEnqueueNDRangeKernel(t.queue()(), counter.kernel(), dimensions, nullptr, global, local,
                                  events...);
  });
  t.expect_equal(counter.count.read().at(0), 0, {"the work-items that ran"});
}

const Register empty_range_tests{
    {.name = "api.range.empty",
     .rule = "From OpenCL 2.1 on, an empty range runs nothing, and completes after its wait list.",
     .needs = {needs::opencl(2, 1)},
     .batch = range_batch},
    std::vector<NamedShape>{{"no_global_size", {}},
                            {"line", {.global = {0}}},
                            {"second_dimension", {.global = {4, 0}, .local = {1, 1}}},
                            {"third_dimension", {.global = {4, 4, 0}}}},
    empty_range};

void task_ids(Test& t, const std::string& kernel_kind) {
  const bool is_required = kernel_kind == "required_size";
  const cl::Kernel kernel = recorder(t, is_required ? required_size_options(t, {1, 1, 1}) : "");
  RecordedLaunch launch(t, kernel, {.global = {1}, .local = {1}});
  launch.bind();
  check_call(clEnqueueTask(t.queue()(), kernel(), 0, nullptr, nullptr), "clEnqueueTask");
  launch.expect_ids();
}

const Register task_ids_tests{{.name = "api.task.one_item",
                               .rule = "A task is a range of one dimension and one work-item.",
                               .batch = range_batch},
                              std::vector<std::string>{"plain", "required_size"},
                              task_ids};

void task_event(Test& t) {
  const Counter counter(t);
  const cl_uint runs = expect_event_rules(t, CL_COMMAND_TASK, [&](auto... events) {
    return clEnqueueTask(t.queue()(), counter.kernel(), events...);
  });
  t.expect_equal(counter.count.read().at(0), runs, {"the work-items that ran"});
}

const Register task_event_test{
    {.name = "api.task.event",
     .rule = "A task waits for its list, and its optional event is a CL_COMMAND_TASK.",
     .batch = range_batch},
    task_event};

}  // namespace
}  // namespace utest::launching
