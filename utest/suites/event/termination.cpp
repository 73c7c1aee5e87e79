// User events that are set to an error.
//
// Once a command is terminated, its context behaves as the implementation defines. So each case has
// a context of its own, and asks no more of it than what the specification says of the termination.
// That leaves open what a blocking call returns if it is terminated while it waits.
#include "utest/suites/event/commands.hpp"

#include "utest/harness/evidence.hpp"

namespace utest::event {
namespace {

constexpr cl_int failure = -99;
constexpr cl_int failed_wait = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

Device doomed_context(Test& t) {
  t.retire_worker();
  return t.device().in_new_context();
}

/// Throws Skip if the context has become unavailable, as it may.
cl_int final_status(Test& t, const cl::Event& event) {
  try {
    return poll_until_ended(t, event);
  } catch (const cl::Error&) {
    throw Skip("needs a context that answers queries after a termination");
  }
}

bool expect_terminated(Test& t, const cl::Event& event, Location where = Location::here()) {
  const cl_int status = final_status(t, event);
  return evidence::expect_between(t, {"status", Value::of(status)}, CL_INT_MIN, -1,
                                  "the command's status is negative", where);
}

/// Related commands share a test, since each test here costs the start of a new process.
struct Family {
  std::string name;
  std::vector<CommandKind> commands{};
};

std::vector<Family> families_of(const std::vector<CommandKind>& commands) {
  Family buffers{"buffers"};
  Family images{"images"};
  Family kernels{"kernels"};
  for (const CommandKind& kind : commands) {
    const bool uses_image = kind.source == Place::image || kind.target == Place::image;
    Family& without_code = uses_image ? images : buffers;
    (kind.code == Code::none ? without_code : kernels).commands.push_back(kind);
  }
  if (kernels.commands.empty()) return {buffers, images};
  return {buffers, images, kernels};
}

template <void (*check)(Test&, const CommandKind&)>
void for_each_command(Test& t, const Family& family) {
  for (const CommandKind& kind : family.commands) {
    t.subcase("command", kind.name, [&] {
      require(t.capabilities(), kind.needs);
      check(t, kind);
    });
  }
}

void terminates(Test& t, const CommandKind& kind) {
  Device device = doomed_context(t);
  Transfer transfer(t, kind, device);
  Gate gate(device.context());
  const cl::Event event = transfer.enqueue(device.queue(), {gate.event()});
  device.queue().flush();
  gate.open(failure);
  if (expect_terminated(t, event)) {
    t.expect_status(clWaitForEvents(1, &event()), {failed_wait}, "clWaitForEvents");
  }
  transfer.expect_host_untouched(t);
}

const Register commands{
    {.name = "event.terminated",
     .rule = "A negative status of a user event terminates the commands that wait for it."},
    families_of(all_commands()),
    for_each_command<terminates>};

void fails_at_any_position(Test& t) {
  for (const std::size_t position : {0, 1, 2}) {
    t.subcase("position", position, [&] {
      Device device = doomed_context(t);
      const Parcel parcel(t, device);
      Gate gates[] = {Gate(device.context()), Gate(device.context()), Gate(device.context())};
      const cl::Event read =
          parcel.read(device.queue(), {gates[0].event(), gates[1].event(), gates[2].event()});
      device.queue().flush();
      // A success that comes later must not undo the failure.
      for (std::size_t i = 0; i < std::size(gates); ++i)
        gates[i].open(i == position ? failure : CL_COMPLETE);
      expect_terminated(t, read);
      parcel.expect_not_read(t);
    });
  }
}

const Register positions{{.name = "event.failure.one_of_several",
                          .rule = "One failed user event in a wait list terminates the command, "
                                  "although the others complete."},
                         fails_at_any_position};

void fails_every_waiter(Test& t, const QueueOrder& order) {
  Device device = doomed_context(t);
  const Parcel parcels[] = {{t, device}, {t, device}, {t, device}, {t, device}};
  cl::CommandQueue queues[] = {device.make_queue(order.properties),
                               device.make_queue(order.properties)};
  Gate gate(device.context());
  std::vector<cl::Event> reads;
  for (const Parcel& parcel : parcels)
    reads.push_back(parcel.read(queues[reads.size() % 2], {gate.event()}));
  for (const cl::CommandQueue& queue : queues)
    queue.flush();
  gate.open(failure);
  for (const cl::Event& read : reads) {
    if (!expect_terminated(t, read)) break;
  }
  for (const Parcel& parcel : parcels)
    parcel.expect_not_read(t);
  // What releasing these queues does is now up to the implementation.
  for (cl::CommandQueue& queue : queues)
    queue() = nullptr;
}

const Register waiters{
    {.name = "event.failure.every_waiter",
     .rule = "A failed user event terminates all the commands that wait for it, in every queue."},
    queue_orders(),
    fails_every_waiter};

void failed_before_enqueue(Test& t) {
  Device device = doomed_context(t);
  Transfer transfer(t, command_named("read_buffer"), device);
  cl_command_queue queue = device.queue()();
  Gate gate(device.context());
  gate.open(failure);
  cl::Event event;
  const cl_int status =
      transfer.try_enqueue({.queue = queue, .count = 1, .list = gate.list(), .event = &event()});
  // The specification leaves open whether such a command is refused, terminated or held for ever.
  if (status == CL_SUCCESS) {
    clFlush(queue);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const cl_int state = status_of(event);
    t.expect(state != CL_RUNNING && state != CL_COMPLETE, "the command does not run",
             {{"status", Value::of(state)}});
  } else {
    event() = nullptr;
  }
  transfer.expect_host_untouched(t);
}

const Register before_enqueue{
    {.name = "event.failure.before_enqueue",
     .rule = "A command runs only if all events of its wait list have completed successfully."},
    failed_before_enqueue};

void block_on_failure(Test& t, const CommandKind& kind) {
  Device device = doomed_context(t);
  Transfer transfer(t, kind, device);
  cl_command_queue queue = device.queue()();
  const cl::Event finished = finished_user_event(device.context());
  Gate gate(device.context());
  gate.open(failure);
  const cl_event list[] = {finished(), gate.event()()};
  const cl_int status =
      transfer.try_enqueue({.queue = queue, .blocking = CL_TRUE, .count = 2, .list = list});
  t.expect_status(status, {failed_wait}, kind.function);
  transfer.expect_host_untouched(t);
}

const Register blocking{
    {.name = "event.failure.before_blocking",
     .rule = "A blocking call gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST if an event of "
             "its wait list has a negative status."},
    families_of(blocking_commands()),
    for_each_command<block_on_failure>};

void wait_reports_failure(Test& t) {
  for (const std::size_t position : {0, 1, 2}) {
    t.subcase("position", position, [&] {
      Device device = doomed_context(t);
      Gate gate(device.context());
      const cl::Event finished = finished_user_event(device.context());
      std::vector<cl_event> list(3, finished());
      list[position] = gate.event()();
      const LateOpener opener(gate, failure);
      t.expect_status(clWaitForEvents(3, list.data()), {failed_wait},
                      "clWaitForEvents during the failure");
      t.expect_status(clWaitForEvents(3, list.data()), {failed_wait},
                      "clWaitForEvents after the failure");
    });
  }
}

const Register wait{{.name = "event.failure.wait_for_events",
                     .rule = "clWaitForEvents gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST "
                             "if any of its events has a negative status."},
                    wait_reports_failure};

struct Listener {
  const char* name;
  bool on_command = false;
  bool is_late = false;
};

constexpr Listener listeners[] = {
    {.name = "user_event"},
    {.name = "user_event_afterwards", .is_late = true},
    {.name = "command", .on_command = true},
};

void callback_reports_failure(Test& t, const Listener& listener) {
  const CallbackLog log;
  t.retire_worker();
  const auto fail_and_release = [&](Device& device) {
    const Parcel parcel(t, device);
    Gate gate(device.context());
    cl::Event event = gate.event();
    if (listener.on_command) event = parcel.write(device.queue(), {gate.event()});
    device.queue().flush();
    if (listener.is_late) gate.open(failure);
    check_call(clSetEventCallback(event(), CL_COMPLETE, CallbackLog::on_event, log.user_data()),
               "clSetEventCallback");
    if (!listener.is_late) gate.open(failure);
    final_status(t, event);
  };
  if (!expect_callback_from(t, fail_and_release, log)) return;
  const cl_int status = log.entries().front().status;
  evidence::expect_between(t, {"status", Value::of(status)}, CL_INT_MIN, -1,
                           "the callback gets a negative status");
}

const Register callback{{.name = "event.failure.callback",
                         .rule = "A CL_COMPLETE callback also reports abnormal termination, with "
                                 "an error code as its status."},
                        listeners,
                        callback_reports_failure};

void spares_other_contexts(Test& t) {
  const Parcel bystander(t);
  Device device = doomed_context(t);
  const Parcel victim(t, device);
  const Drain drain({t.queue()()});
  Gate held(t.context());
  Gate gate(device.context());
  const cl::Event read = bystander.read(t.queue(), {bystander.write(t.queue(), {held.event()})});
  t.queue().flush();
  victim.read(device.queue(), {gate.event()});
  device.queue().flush();
  gate.open(failure);
  pause_briefly();
  expect_held(t, read, "a command of the other context");
  held.open();
  wait_for({read});
  bystander.expect_arrived(t);
}

const Register others{{.name = "event.failure.other_context_goes_on",
                       .rule = "A terminated command may spoil its own context, and no other."},
                      spares_other_contexts};

}  // namespace
}  // namespace utest::event
