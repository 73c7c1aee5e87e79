// The life of a command buffer: creation, states, queries, submission and order.
#include <set>

#include "utest/suites/ext/command_buffer.hpp"
#include "utest/waiting.hpp"

namespace utest::ext {
namespace {

constexpr cl_device_info capabilities_query = 0x12A9;
constexpr cl_device_info supported_queue_properties = 0x129A;
constexpr cl_bitfield can_print = 1 << 0;
constexpr cl_bitfield can_run_simultaneously = 1 << 2;
constexpr cl_bitfield can_run_out_of_order = 1 << 3;  ///< Until revision 6.
constexpr cl_properties simultaneous_use = 1 << 0;
constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
constexpr cl_command_type command_buffer_command = 0x12A8;

enum Info : cl_uint { queues = 0x1294, queue_count, references, state, property_list, context };
enum State : cl_uint { recording, executable, pending };

Query info(const CommandBuffer& commands, cl_uint name) {
  return commands.query("clGetCommandBufferInfoKHR", commands.handle, name);
}

bool has_capability(Test& t, cl_bitfield capability) {
  return (device_value<cl_bitfield>(t, capabilities_query) & capability) != 0;
}

void queries(Test& t) {
  const std::vector<cl_properties> given{flags_property, 0, 0};
  const CommandBuffer commands(t, given.data());
  t.subcase("query", "queues", [&] {
    t.expect_equal(query_value<cl_uint>(t, info(commands, queue_count)), 1, {"the queue count"});
    t.expect(query_value<cl_command_queue>(t, info(commands, queues)) == commands.queue(),
             "the queue is that of the creation");
  });
  t.subcase("query", "properties", [&] {
    t.expect_equal(query_array<cl_properties>(t, info(commands, property_list)), given,
                   {"the properties"});
  });
  t.subcase("query", "no_properties", [&] {
    const CommandBuffer plain(t);
    const auto list = query_array<cl_properties>(t, info(plain, property_list));
    t.expect(list.empty() || list == std::vector<cl_properties>{0}, "the list is empty");
  });
  t.subcase("query", "context", [&] {
    need(commands.revision >= 2, "cl_khr_command_buffer 0.9.2");
    t.expect(query_value<cl_context>(t, info(commands, context)) == t.context()(),
             "the context is the queue's");
  });
  t.subcase("query", "references", [&] {
    const auto count = [&] { return query_value<cl_uint>(t, info(commands, references)); };
    const cl_uint before = count();
    check_call(commands.call("clRetainCommandBufferKHR", commands.handle),
               "clRetainCommandBufferKHR");
    t.expect_equal(count(), before + 1, {"the count after a retain"});
    check_call(commands.call("clReleaseCommandBufferKHR", commands.handle),
               "clReleaseCommandBufferKHR");
    t.expect_equal(count(), before, {"the count after a release"});
  });
  t.subcase("query", "unknown",
            [&] { expect_refused(t, info(commands, unassigned_name), {CL_INVALID_VALUE}); });
}

/// A command buffer whose kernels work in place, so that each run and their order show.
struct Chain {
  explicit Chain(Test& test, const cl_properties* properties = nullptr,
                 cl_command_queue_properties queue_properties = 0)
      : t(test), commands(t, properties, queue_properties) {
    t.queue().finish();
  }

  void add(cl_uint value, const std::vector<SyncPoint>& after = {}) {
    // A kernel each, so that this does not depend on when arguments are captured.
    kernels.push_back(stamp_kernel(t));
    set_arguments(kernels.back(), {cells, cells, value});
    values.push_back(value);
    points.push_back(commands.add_kernel(kernels.back(), after));
  }
  void expect_runs(int runs) {
    for (int run = 0; run < runs; ++run) {
      for (const cl_uint value : values)
        stamp(expected, expected, value);
    }
    t.expect_equal(cells.read(), expected, {"the buffer"});
  }

  Test& t;
  Bytes expected = t.random().bytes(grid_size);
  Buffer<std::uint8_t> cells = t.in_out(expected);
  std::vector<cl::Kernel> kernels;
  std::vector<cl_uint> values;
  std::vector<SyncPoint> points;
  CommandBuffer commands;
};

void states(Test& t) {
  Chain chain(t);
  const auto expect_state = [&](const char* when, State expected) {
    t.subcase("when", when, [&] {
      cl_uint actual = unassigned_name;
      check_call(info(chain.commands, state).ask(sizeof actual, &actual, nullptr),
                 "clGetCommandBufferInfoKHR");
      t.expect_equal(actual, expected, {"the state"});
    });
  };
  expect_state("created", recording);
  chain.add(1);
  expect_state("recorded", recording);
  chain.commands.finalize();
  expect_state("finalized", executable);
  Gate gate(t.context(), chain.commands.queue);
  chain.commands.enqueue({gate.event()()});
  // Revision 8 dropped the pending state. A later number does not say which rule it follows.
  const cl_version version = extension_version(t, "cl_khr_command_buffer");
  if (version < CL_MAKE_VERSION(0, 9, 8)) expect_state("enqueued", pending);
  if (version == CL_MAKE_VERSION(0, 9, 8)) expect_state("enqueued", executable);
  gate.open();
  chain.commands.queue.finish();
  expect_state("finished", executable);
}

void empty(Test& t) {
  const CommandBuffer commands(t);
  commands.finalize();
  expect_event(t, commands.enqueue(), command_buffer_command, commands.queue);
}

void wait_list(Test& t) {
  Chain chain(t);
  chain.add(1);
  chain.commands.finalize();
  chain.commands.run();  // The first run may be too slow for an early start to show.
  Gate second(t.context(), chain.commands.queue);
  Gate first(t.context());
  const cl::Event event = chain.commands.enqueue({first.event()(), second.event()()});
  first.open();
  expect_held(t, chain.commands.queue, event);
  second.open();
  expect_event(t, event, command_buffer_command, chain.commands.queue);
  chain.expect_runs(2);
}

void other_queue(Test& t) {
  Chain chain(t);
  chain.add(1);
  chain.commands.finalize();
  const cl::CommandQueue substitute = command_buffer_queue(t, t.device());
  expect_event(t, chain.commands.enqueue({}, substitute()), command_buffer_command, substitute);
  chain.expect_runs(1);
}

void release_while_enqueued(Test& t) {
  Chain chain(t);
  for (cl_uint value = 1; value <= 8; ++value)
    chain.add(value, chain.points);
  chain.commands.finalize();
  const cl::Event event = chain.commands.enqueue();
  chain.commands.release();
  wait_for({event});
  chain.expect_runs(1);
}

void release_kernel(Test& t) {
  Chain chain(t);
  chain.add(1);
  chain.kernels.clear();
  chain.commands.finalize();
  chain.commands.run();
  chain.expect_runs(1);
}

void enqueue_twice(Test& t) {
  // From revision 8, a submission that waits for the one before is not simultaneous use.
  const bool needs_flag = command_buffer_revision(t) < 8;
  need(!needs_flag || has_capability(t, can_run_simultaneously), "simultaneous use");
  const cl_properties properties[] = {flags_property, needs_flag ? simultaneous_use : 0, 0};
  Chain chain(t, properties);
  chain.add(1);
  chain.commands.finalize();
  Gate gate(t.context(), chain.commands.queue);
  const cl::Event first = chain.commands.enqueue({gate.event()()});
  const cl::Event second = chain.commands.enqueue({first()});
  gate.open();
  wait_for({first, second});
  chain.expect_runs(2);
}

void need_in_order_queues(Test& t) {
  need((device_value<cl_bitfield>(t, required_queue_properties) & out_of_order) == 0,
       "command buffers on in-order queues");
}

void order(Test& t, const std::string& by) {
  const bool in_order = by == "queue";
  if (in_order) {
    need_in_order_queues(t);
  } else {
    need(command_buffer_revision(t) < 6
             ? has_capability(t, can_run_out_of_order)
             : (device_value<cl_bitfield>(t, supported_queue_properties) & out_of_order) != 0,
         "command buffers on out-of-order queues");
  }
  Chain chain(t, nullptr, in_order ? 0 : out_of_order);
  const std::vector<SyncPoint>& points = chain.points;
  for (cl_uint value = 1; value <= 24; ++value) {
    chain.add(value, by == "sync_points" ? points : std::vector<SyncPoint>{});
    if (by != "barriers") continue;
    Slot slot = chain.commands.slot();
    slot.wait_count = value % 2;
    slot.wait_list = slot.wait_count == 0 ? nullptr : &points.back();
    check_call(chain.commands.record("clCommandBarrierWithWaitListKHR", slot),
               "clCommandBarrierWithWaitListKHR");
  }
  t.expect_equal(std::set(points.begin(), points.end()).size(), points.size(),
                 {"the number of different sync points"});
  chain.commands.finalize();
  wait_for({chain.commands.enqueue()});
  chain.expect_runs(1);
}

void captured_arguments(Test& t, const std::string& changed) {
  need(command_buffer_revision(t) >= 1, "cl_khr_command_buffer 0.9.1");
  const Bytes source = t.random().bytes(grid_size);
  std::array expected{t.random().bytes(grid_size), t.random().bytes(grid_size)};
  Buffer<std::uint8_t> input = t.input(source);
  std::array targets{t.in_out(expected[0]), t.in_out(expected[1])};
  const cl::Kernel kernel = stamp_kernel(t);
  t.queue().finish();
  const CommandBuffer commands(t);
  set_arguments(kernel, {input, targets[0], cl_uint{1}});
  commands.add_kernel(kernel);
  stamp(source, expected[0], 1);
  set_arguments(kernel, {input, targets[1], cl_uint{2}});
  if (changed == "between_commands") {
    commands.add_kernel(kernel);
    stamp(source, expected[1], 2);
  }
  commands.finalize();
  if (changed == "after_finalizing") set_arguments(kernel, {input, targets[0], cl_uint{3}});
  commands.run();
  t.expect_equal(targets[0].read(), expected[0], {"the first buffer"});
  t.expect_equal(targets[1].read(), expected[1], {"the second buffer"});
}

void printing(Test& t) {
  need(has_capability(t, can_print), "printf in command buffers");
  const cl::Kernel kernel = t.kernel("ext/recorded_stamp.cl", "print_once");
  const CommandBuffer commands(t);
  set_arguments(kernel, {cl_uint{42}});
  commands.add_kernel(kernel);
  commands.finalize();
  for (const int run : {1, 2}) {
    t.subcase("run", run, [&] {
      t.expect_text(Test::capture_output([&] { commands.run(); }), "42\n", "the output");
    });
  }
}

void between_commands(Test& t) {
  Chain chain(t);
  chain.add(1);
  chain.commands.finalize();
  const cl::CommandQueue& queue = chain.commands.queue;
  need_in_order_queues(t);
  const Bytes before = t.random().bytes(grid_size);
  Bytes after(grid_size);
  Gate gate(t.context(), queue);
  const std::vector<cl::Event> gates{gate.event()};
  queue.enqueueWriteBuffer(chain.cells.handle(), CL_FALSE, 0, grid_size, before.data(), &gates);
  const cl::Event event = chain.commands.enqueue();
  queue.enqueueReadBuffer(chain.cells.handle(), CL_FALSE, 0, grid_size, after.data());
  expect_held(t, queue, event);
  gate.open();
  queue.finish();
  Bytes expected = before;
  stamp(expected, expected, 1);
  t.expect_equal(after, expected, {"what the later command read"});
}

void profiling(Test& t) {
  need(command_buffer_revision(t) >= 6, "cl_khr_command_buffer 0.9.6");
  const auto supported = query_value<cl_bitfield>(
      t, UTEST_QUERY(clGetDeviceInfo, t.device().id(), supported_queue_properties));
  if (!t.expect((supported & CL_QUEUE_PROFILING_ENABLE) != 0, "profiling is supported")) return;
  Chain chain(t, nullptr, CL_QUEUE_PROFILING_ENABLE);
  chain.add(1);
  chain.commands.finalize();
  const cl::Event event = chain.commands.enqueue();
  wait_for({event});
  const Profile profile = profile_of(event);
  t.expect(profile.start <= profile.end, "it starts before it ends");
  chain.expect_runs(1);
}

void remap(Test& t) {
  constexpr cl_platform_info platform_capabilities = 0x0908;
  constexpr cl_bitfield can_remap = 1 << 1;
  const auto capabilities = query_value<cl_bitfield>(
      t, UTEST_QUERY(clGetPlatformInfo, t.device().platform(), platform_capabilities));
  need((capabilities & can_remap) != 0, "a platform that can remap command buffers");
  Chain chain(t);
  for (const cl_uint value : {1, 2, 3})
    chain.add(value, chain.points);
  CommandBuffer& commands = chain.commands;
  commands.finalize();

  const cl::CommandQueue other = command_buffer_queue(t, t.device());
  void* const none = nullptr;
  cl_int status = status_not_written;
  void* const copy =
      commands.call<void*>("clRemapCommandBufferKHR", commands.handle, cl_bool{CL_FALSE},
                           cl_uint{1}, &other(), cl_uint{0}, none, none, &status);
  check_call(status, "clRemapCommandBufferKHR");
  commands.release();
  commands.handle = copy;
  commands.queue = other;
  t.expect(query_value<cl_command_queue>(t, info(commands, queues)) == other(),
           "the copy has the new queue");
  commands.run();
  chain.expect_runs(1);
}

TestInfo about(const std::string& name, const std::string& rule) {
  return {.name = "ext.command_buffer." + name,
          .rule = rule,
          .needs = {command_buffers()},
          .batch = "ext.command_buffer"};
}

const Register tests[] = {
    {about("queries", "A command buffer reports what it was created with."), queries},
    {about("states", "The state follows recording, finalizing and submission."), states},
    {about("empty", "A command buffer without commands can be enqueued, and completes."), empty},
    {about("wait_list", "A command buffer waits for every event of its list."), wait_list},
    {about("other_queue", "A like queue can stand in for that of the creation."), other_queue},
    {about("release_while_enqueued", "A command buffer lasts until it has run."),
     release_while_enqueued},
    {about("release_kernel", "A command buffer keeps its kernels."), release_kernel},
    {about("enqueue_twice", "Each submission runs the commands once."), enqueue_twice},
    {about("order", "An in-order queue, sync points and barriers each order recorded commands."),
     {"queue", "sync_points", "barriers"},
     order},
    {about("arguments_changed", "A recorded command keeps the arguments that its kernel had."),
     {"before_finalizing", "between_commands", "after_finalizing"},
     captured_arguments},
    {about("printf", "A recorded kernel prints each time that it runs."), printing},
    {about("between_commands", "A command buffer keeps its place in an in-order queue."),
     between_commands},
    {about("profiling", "A command buffer can be enqueued to a queue that profiles."), profiling},
    {{.name = "ext.command_buffer.remap",
      .rule = "A remapped command buffer is a copy with the same commands and state.",
      .needs = {command_buffers(), needs::extension("cl_khr_command_buffer_multi_device")},
      .batch = "ext.command_buffer"},
     remap},
};

}  // namespace
}  // namespace utest::ext
