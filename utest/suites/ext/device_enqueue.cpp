// OpenCL C, "Enqueuing Kernels".
#include <algorithm>

#include "utest/suites/ext/extension.hpp"

namespace utest::ext {
namespace {

using Cells = std::vector<cl_uint>;

cl::CommandQueue device_queue(Test& t, Device& device, cl_queue_properties more) {
  need(t, features::device_queues);
  const cl_queue_properties properties[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more, 0};
  cl_int status = status_not_written;
  cl_command_queue handle =
      clCreateCommandQueueWithProperties(device.context()(), device.id(), properties, &status);
  return created<cl::CommandQueue>(handle, status, "clCreateCommandQueueWithProperties");
}

/// A kernel of child_kernels.cl, and a queue for its children.
class Parent {
 public:
  Parent(Test& test, const std::string& name,
         cl_queue_properties properties = CL_QUEUE_ON_DEVICE_DEFAULT,
         const std::string& definitions = "")
      : Parent(test, test.device(), name, properties, definitions) {}
  Parent(Test& test, Device& in_context, const std::string& name, cl_queue_properties properties,
         const std::string& definitions = "")
      : t(test), device(in_context), queue(device_queue(t, device, properties)) {
    Source source = load_source("ext/child_kernels.cl", modern_language_option(t));
    source.text.insert(0, "#define WITH_" + name + "\n" + definitions + "\n#line 1\n");
    kernel = cl::Kernel(device.build(source), name.c_str());
  }

  /// The cells, zero at first, as they are when the parent's event is complete.
  Cells run(std::size_t cell_count, cl_uint value, const Range& range = {1, 1}) {
    Buffer<cl_uint> cells(device, Role::in_out, Cells(cell_count));
    Buffer<cl_uint> failures(device, Role::in_out, Cells(1));
    launch(device, device.queue(), kernel, range, {cells, failures, value});
    t.expect_equal(failures.read()[0], 0, {"the number of enqueues that failed"});
    return cells.read();
  }

  /// The index of a kernel's first argument after the usual ones.
  static constexpr cl_uint own_arguments = 3;

  Test& t;
  Device& device;
  cl::CommandQueue queue;
  cl::Kernel kernel;
};

// Kernels whose results are fixed

/// Few enough for the smallest queue to hold a child of each.
constexpr cl_uint parents = 12;

Cells one_child_each(cl_uint value) {
  Cells cells(4 * parents);
  for (cl_uint parent = 0; parent < parents; ++parent)
    std::fill_n(&cells[4 * parent], parent % 4 + 1, value + parent);
  return cells;
}

Cells captured_values(cl_uint value) {
  Cells cells;
  for (const cl_uint round : {0, 1}) {
    cells.insert(cells.end(), {(value + round) % 256, value + 1, value + 4, -(value % 1000), 7,
                               value + round, 10, value % 1000});
  }
  return cells;
}

Cells tripled_by_children(cl_uint value) {
  Cells cells;
  for (cl_uint parent = 0; parent < parents; ++parent)
    cells.push_back(3 * (value + parent));
  return cells;
}

Cells reversed_in_groups(cl_uint value) {
  Cells cells;
  for (const cl_uint other : {3, 2, 1, 0, 7, 6, 5, 4})
    cells.push_back(value + 2001 * other);
  return cells;
}

std::function<Cells(cl_uint)> always(const Cells& cells) {
  return [cells](cl_uint) { return cells; };
}

struct Family {
  std::string name;
  std::string rule;
  std::function<Cells(cl_uint value)> expected;
  Range range{1, 1};
};

const Family families[] = {
    {.name = "from_each_work_item",
     .rule = "Each work-item's child runs once, before the parent is complete.",
     .expected = one_child_each,
     .range = {parents, 4}},
    {.name = "captures",
     .rule = "A child gets the values that its block's variables had when it was enqueued.",
     .expected = captured_values},
    {.name = "wait_kernel",
     .rule = "With CLK_ENQUEUE_FLAGS_WAIT_KERNEL, a child sees all that its parent wrote.",
     .expected = tripled_by_children,
     .range = {parents, 4}},
    {.name = "wait_work_group",
     .rule = "With CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, a child sees all that the group wrote.",
     .expected = tripled_by_children,
     .range = {parents, 4}},
    {.name = "local_memory",
     .rule = "Each group of a child has its own local memory for each argument of the block.",
     .expected = reversed_in_groups},
    {.name = "event_chain",
     .rule = "A child waits for the event of another, even if that has been released.",
     .expected = always({12345678, 0})},
    {.name = "wait_list",
     .rule = "A child waits for every event of its list.",
     .expected = always({3, 1, 2, 3})},
    {.name = "wait_list_under_way",
     .rule = "A child runs after its list, even if those events complete while it is enqueued.",
     .expected = always({3, 1, 2, 3})},
    {.name = "marker",
     .rule = "A marker completes after every event of its list.",
     .expected = always({3, 1, 2, 3})},
    {.name = "user_event",
     .rule = "A user event is valid, and holds a child back until it is set.",
     .expected = always({12, 1, 0})},
    {.name = "null_event", .rule = "CLK_NULL_EVENT is not valid.", .expected = always({2})},
    {.name = "grandchild",
     .rule = "A child's event is complete only when its own children are.",
     .expected = always({123, 0})},
    {.name = "generations",
     .rule = "A child can enqueue its own code again, and the parent waits for all of them.",
     .expected = always({54321})},
};

TestInfo about(const std::string& name, const std::string& rule,
               const std::vector<Requirement>& needs = {}) {
  return {.name = "ext.device_enqueue." + name, .rule = rule, .needs = needs};
}

void run_family(Test& t, const Family& family) {
  Parent parent(t, family.name);
  t.device().require_group_size(4, parent.kernel);
  for (int run = 0; run < t.by_level(1, 3, 30); ++run) {
    const auto value = cl_uint(t.random().next());
    const Cells expected = family.expected(value);
    const Cells actual = parent.run(expected.size(), value, family.range);
    if (!t.expect_equal(actual, expected, {"the cells"})) return;
  }
}

const RegisterLater family_tests{[] {
  for (const Family& family : families)
    register_test(about(family.name, family.rule), [&family](Test& t) { run_family(t, family); });
}};

// Ranges

struct RangeForm {
  const char* name;
  cl_uint lists;  ///< How many of the global size, the local size and the offset it is given.
};

void expect_range(Parent& parent, cl_uint dimensions, const RangeForm& form) {
  using Sizes = std::array<cl_uint, 4>;
  Sizes offset{5, 7, 11};
  Sizes global{8, 3, 6};
  Sizes local{4, 1, 2};
  set_arguments(parent.kernel, {offset, global, local}, Parent::own_arguments);
  for (cl_uint d = 0; d < 3; ++d) {
    if (d >= dimensions) global[d] = local[d] = 1;
    if (d >= dimensions || form.lists < 3) offset[d] = 0;
  }

  constexpr std::size_t row_size = 16;
  const cl_uint items = global[0] * global[1] * global[2];
  const Cells actual = parent.run(row_size * items, 10 * dimensions + form.lists);
  Cells expected;
  for (cl_uint item = 0; item < items; ++item) {
    const Sizes id{item % global[0], item / global[0] % global[1], item / global[0] / global[1]};
    expected.push_back(dimensions);
    for (cl_uint d = 0; d < 3; ++d) {
      expected.insert(expected.end(), {offset[d] + id[d], global[d], offset[d]});
      for (const cl_uint of_group : {local[d], id[d] % local[d]}) {
        const bool is_up_to_device = form.lists == 1 && d < dimensions;
        expected.push_back(is_up_to_device ? actual[expected.size()] : of_group);
      }
    }
  }
  parent.t.expect_equal(actual, expected, {"the work-item functions, 16 for each work-item"});
}

void ranges(Test& t, const RangeForm& form) {
  Parent parent(t, "ranges");
  t.device().require_group_size(8, parent.kernel);
  for (const cl_uint dimensions : {1, 2, 3})
    t.subcase("dimensions", dimensions, [&] { expect_range(parent, dimensions, form); });
}

const RangeForm range_forms[] = {{"global", 1}, {"local", 2}, {"offset", 3}};

// Queues and queries

void queue_argument(Test& t) {
  Parent parent(t, "queue_argument", 0);
  check_call(clSetKernelArg(parent.kernel(), Parent::own_arguments, sizeof(cl_command_queue),
                            &parent.queue()),
             "clSetKernelArg");
  t.expect_equal(parent.run(1, 42)[0], 42, {"what the child wrote"});
}

void group_size(Test& t) {
  Parent parent(t, "group_size");
  const cl_uint widest = t.capabilities().max_work_item_sizes.at(0);
  const Cells cells = parent.run(3, widest);
  const cl_uint largest = cells[1];
  t.expect(largest >= 1 && largest <= t.capabilities().max_work_group_size,
           "get_kernel_work_group_size is a size that the device allows",
           {{"size", Value::of(largest)}});
  t.expect(cells[2] >= 1, "the preferred multiple is at least 1");
  t.expect_equal(cells[0], std::min(largest, widest), {"the work-items of the largest group"});
}

void sub_groups(Test& t) {
  Parent parent(t, "sub_groups");
  for (const cl_uint size : {1, 20, 64}) {
    t.subcase("size", size, [&] {
      need(size <= t.capabilities().max_work_item_sizes.at(0), "wider work-groups");
      const Cells cells = parent.run(4, size);
      t.expect_equal(cells[2], cells[0], {"the predicted number of sub-groups"});
      t.expect_equal(cells[3], cells[1], {"the predicted largest size of a sub-group"});
    });
  }
}

void profiling(Test& t) {
  Parent parent(t, "profiling", CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE);
  constexpr cl_ulong unwritten = CL_ULONG_MAX;
  Buffer<cl_ulong> buffer = t.in_out(std::array{unwritten, unwritten});
  set_arguments(parent.kernel, {buffer}, Parent::own_arguments);
  parent.run(1, 0);
  buffer.after_launch();
  const std::vector<cl_ulong> times = buffer.read();
  const std::vector<NamedValue> values{{"to the end", Value::of(times[0])},
                                       {"to completion", Value::of(times[1])}};
  t.expect(times[0] != unwritten && times[1] != unwritten, "both times are written", values);
  t.expect(times[0] <= times[1], "a child ends no later than it completes", values);
}

// Errors

struct WrongCall {
  const char* name;
  const char* call;  ///< In the scope of the kernel `mistake`.
  const char* setup = "";
};

constexpr const char* null_queue = "queue_t invalid = CLK_NULL_QUEUE";
constexpr const char* null_event = "clk_event_t invalid = CLK_NULL_EVENT";

const WrongCall wrong_calls[] = {
    {"null_queue", "enqueue_kernel(invalid, NO_WAIT, ONE, child)", null_queue},
    {"count_without_wait_list", "enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, no_list, NULL, child)"},
    {"wait_list_without_count", "enqueue_kernel(QUEUE, NO_WAIT, ONE, value, &done, NULL, child)"},
    {"null_in_wait_list", "enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &invalid, NULL, child)",
     null_event},
    {"zero_local_size", "enqueue_kernel(QUEUE, NO_WAIT, ONE, local_child, value)"},
    {"marker_null_queue", "enqueue_marker(invalid, 1, &done, &result)", null_queue},
    {"marker_without_wait_list", "enqueue_marker(QUEUE, value, no_list, &result)"},
    {"marker_null_in_wait_list", "enqueue_marker(QUEUE, 1, &invalid, &result)", null_event},
};

/// The kernel leaves whether its call failed rightly, whether the child ran, and the call's result.
void expect_failure(Parent& parent) {
  Test& t = parent.t;
  const Cells cells = parent.run(3, 0);
  const auto status = cl_int(cells[2]);
  if (status == 0) t.retire_worker();  // The driver acted on invalid arguments.
  t.expect(cells[0] == 1, "the call returns CLK_ENQUEUE_FAILURE", {{"result", Value::of(status)}});
  t.expect_equal(cells[1], 0, {"whether the child ran"});
}

void wrong_call(Test& t, const WrongCall& row) {
  Parent parent(t, "mistake", CL_QUEUE_ON_DEVICE_DEFAULT,
                std::string("#define CALL ") + row.call + "\n#define SETUP " + row.setup);
  expect_failure(parent);
}

void no_default_queue(Test& t) {
  Device device = t.device().in_new_context();  // Where no default queue was ever created.
  Parent parent(t, device, "no_default_queue", 0);
  expect_failure(parent);
}

const Register tests[] = {
    {about("range", "A child has the work-items that its ndrange_t describes."), range_forms,
     ranges},
    {about("queue_argument", "A kernel can enqueue to a queue that it gets as an argument."),
     queue_argument},
    {about("group_size", "A child can have groups as large as get_kernel_work_group_size says."),
     group_size},
    {about("sub_groups", "The sub-group queries of a block agree with what the child sees.",
           {khronos_subgroups()}),
     sub_groups},
    {about("profiling", "A child's captured times are there when its parent is complete.",
           {needs::int64()}),
     profiling},
    {about("error", "Without -g, an enqueue with invalid arguments returns CLK_ENQUEUE_FAILURE."),
     wrong_calls, wrong_call},
    {about("error.no_default_queue",
           "Until a default queue is created, get_default_queue gives an invalid one."),
     no_default_queue},
};

}  // namespace
}  // namespace utest::ext
