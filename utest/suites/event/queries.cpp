// clGetEventInfo, and the life of an event object.
#include <algorithm>
#include <utility>

#include "utest/query.hpp"
#include "utest/suites/event/commands.hpp"

namespace utest::event {
namespace {

struct Identity {
  cl_context context;
  cl_command_queue queue;
  cl_command_type type;
};

template <class T>
T ask(Test& t, const cl::Event& event, cl_event_info name) {
  return query_value<T>(t, UTEST_QUERY(clGetEventInfo, event(), name));
}

void expect_info(Test& t, const cl::Event& event, const Identity& identity,
                 const std::vector<cl_int>& statuses) {
  t.expect(ask<cl_context>(t, event, CL_EVENT_CONTEXT) == identity.context,
           "CL_EVENT_CONTEXT is the event's context");
  t.expect(ask<cl_command_queue>(t, event, CL_EVENT_COMMAND_QUEUE) == identity.queue,
           "CL_EVENT_COMMAND_QUEUE is the command's queue, or NULL for a user event");
  t.expect_equal(ask<cl_command_type>(t, event, CL_EVENT_COMMAND_TYPE), identity.type,
                 {"CL_EVENT_COMMAND_TYPE"});
  t.expect(ask<cl_uint>(t, event, CL_EVENT_REFERENCE_COUNT) >= 1,
           "CL_EVENT_REFERENCE_COUNT counts the caller's reference");
  const auto status = ask<cl_int>(t, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  t.expect(std::ranges::count(statuses, status) != 0,
           "CL_EVENT_COMMAND_EXECUTION_STATUS is the event's state",
           {{"status", Value::of(status)}});
}

void command_info(Test& t, const CommandKind& kind) {
  const cl::CommandQueue queue = t.device().make_queue(0);
  const Identity identity{t.context()(), queue(), kind.type};
  Transfer transfer(t, kind);
  const Drain drain({queue()});
  Gate gate(t.context());
  const cl::Event event = transfer.enqueue(queue, {gate.event()});
  t.subcase("state", "enqueued", [&] {
    expect_info(t, event, identity, {CL_QUEUED, CL_SUBMITTED});
  });
  queue.flush();
  t.subcase("state", "flushed", [&] {
    expect_info(t, event, identity, {CL_QUEUED, CL_SUBMITTED});
  });
  gate.open();
  t.subcase("state", "ready", [&] {
    expect_info(t, event, identity, {CL_QUEUED, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE});
  });
  event.wait();
  t.subcase("state", "complete", [&] { expect_info(t, event, identity, {CL_COMPLETE}); });
  transfer.expect_result(t);
}

const Register commands{{.name = "event.info",
                         .rule = "In every state an event tells its context, its queue, the type "
                                 "of its command and its status.",
                         .batch = "event"},
                        all_commands(),
                        command_info};

void old_marker_info(Test& t) {
  cl::Event event;
  check_call(clEnqueueMarker(t.queue()(), &event()), "clEnqueueMarker");
  event.wait();
  expect_info(t, event, {t.context()(), t.queue()(), CL_COMMAND_MARKER}, {CL_COMPLETE});
}

const Register old_marker{{.name = "event.info.old_marker",
                           .rule = "The event of clEnqueueMarker has the type CL_COMMAND_MARKER."},
                          old_marker_info};

void user_event_info(Test& t) {
  const Identity identity{t.context()(), nullptr, CL_COMMAND_USER};
  const Parcel parcel(t);
  const Drain drain({t.queue()()});
  Gate gate(t.context());
  t.subcase("state", "new", [&] { expect_info(t, gate.event(), identity, {CL_SUBMITTED}); });
  parcel.write(t.queue(), {gate.event()});
  t.queue().flush();
  t.subcase("state", "awaited", [&] { expect_info(t, gate.event(), identity, {CL_SUBMITTED}); });
  gate.open();
  t.subcase("state", "complete", [&] { expect_info(t, gate.event(), identity, {CL_COMPLETE}); });
}

const Register user_event{{.name = "event.info.user_event",
                           .rule = "A user event has no queue, has the type CL_COMMAND_USER, and "
                                   "is CL_SUBMITTED until it is set."},
                          user_event_info};

void failed_user_event_info(Test& t) {
  t.retire_worker();
  for (const cl_int status : {-1, CL_OUT_OF_RESOURCES, -99, CL_INT_MIN}) {
    t.subcase("status", status, [&] {
      Device device = t.device().in_new_context();
      const cl::UserEvent event(device.context());
      t.expect_status(clSetUserEventStatus(event(), status), {CL_SUCCESS}, "clSetUserEventStatus");
      expect_info(t, event, {device.context()(), nullptr, CL_COMMAND_USER}, {status});
    });
  }
}

const Register failed_user_event{
    {.name = "event.info.failed_user_event",
     .rule = "A user event can be given any negative status, and then reports it."},
    failed_user_event_info};

void status_only_advances(Test& t) {
  const Parcel parcel(t);
  const Drain drain({t.queue()()});
  Gate gate(t.context());
  std::vector<cl::Event> events{parcel.write(t.queue(), {gate.event()})};
  while (events.size() < 32)
    events.push_back(parcel.write(t.queue()));
  t.queue().flush();

  const LateOpener opener(gate);
  const auto limit = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  std::vector<cl_int> last(events.size(), CL_QUEUED);
  while (last.back() != CL_COMPLETE && std::chrono::steady_clock::now() < limit) {
    for (std::size_t i = 0; i < events.size(); ++i) {
      const cl_int status = status_of(events[i]);
      const bool has_advanced = CL_COMPLETE <= status && status <= last[i];
      if (!t.expect(has_advanced, "the status is the same as before, or a later one",
                    {{"before", Value::of(last[i])}, {"now", Value::of(status)}}))
        return;
      last[i] = status;
    }
  }
}

const Register advancing{
    {.name = "event.status_only_advances",
     .rule =
         "A command passes through queued, submitted, running and complete, and never goes back."},
    status_only_advances};

cl_uint references_to(const cl::Event& event) {
  return event.getInfo<CL_EVENT_REFERENCE_COUNT>();
}

// Nothing but the test knows this event, so its count cannot be stale.
void counts_references(Test& t) {
  constexpr cl_uint extra = 300;
  const cl::UserEvent event(t.context());
  const cl_uint start = references_to(event);
  for (cl_uint added = 1; added <= extra; ++added) {
    check_call(clRetainEvent(event()), "clRetainEvent");
    if (!t.expect_equal(references_to(event), start + added, {"the count after a retain"})) return;
  }
  for (cl_uint left = extra; left > 0; --left) {
    check_call(clReleaseEvent(event()), "clReleaseEvent");
    if (!t.expect_equal(references_to(event), start + left - 1, {"the count after a release"}))
      return;
  }
}

const Register reference_count{{.name = "event.lifetime.reference_count",
                                .rule = "clRetainEvent adds one to an event's reference count, and "
                                        "clReleaseEvent takes one away."},
                               counts_references};

void retained_event_stays(Test& t) {
  const Parcel parcel(t);
  const Drain drain({t.queue()()});
  cl::Event event = parcel.write(t.queue());
  check_call(clRetainEvent(event()), "clRetainEvent");
  t.queue().finish();
  if (!t.expect(references_to(event) >= 2, "the count includes both of the caller's references"))
    return;
  check_call(clReleaseEvent(event()), "clReleaseEvent");
  // These would reuse the memory of an event that was deleted too soon.
  for (int i = 0; i < 16; ++i)
    parcel.read(t.queue()).wait();
  expect_info(t, event, {t.context()(), t.queue()(), CL_COMMAND_WRITE_BUFFER}, {CL_COMPLETE});
}

const Register retained{
    {.name = "event.lifetime.retained",
     .rule = "A command's event stays valid for as long as the caller has a reference."},
    retained_event_stays};

void released_event_still_orders(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel parcel(t);
    const Drain drain({t.queue()(), queue()});
    cl::Event read;
    {
      Gate gate(t.context());
      cl::Event write = parcel.write(t.queue(), {gate.event()});
      t.queue().flush();
      read = parcel.read(queue, {write});
      check_call(clReleaseEvent(std::exchange(write(), nullptr)), "clReleaseEvent");
      drain.tempt();
      expect_held(t, read, "a command that waits for a released event");
      gate.open();  // It is released at once too.
    }
    wait_for({read});
    parcel.expect_arrived(t);
  });
}

const Register released{
    {.name = "event.lifetime.released_while_awaited",
     .rule = "A released event lasts until its command has completed and no command waits for it."},
    released_event_still_orders};

void outlives_queue(Test& t) {
  const Parcel parcel(t);
  const Drain drain({t.queue()()});
  cl::Event write;
  {
    const cl::CommandQueue queue = t.device().make_queue(0);
    write = parcel.write(queue);
    queue.finish();
  }
  expect_complete(t, write, "an event whose queue is gone");
  t.expect(ask<cl_context>(t, write, CL_EVENT_CONTEXT) == t.context()(),
           "CL_EVENT_CONTEXT is the event's context");
  t.expect_equal(ask<cl_command_type>(t, write, CL_EVENT_COMMAND_TYPE), CL_COMMAND_WRITE_BUFFER,
                 {"CL_EVENT_COMMAND_TYPE"});
  t.expect_status(clWaitForEvents(1, &write()), {CL_SUCCESS}, "clWaitForEvents");
  wait_for({parcel.read(t.queue(), {write})});
  parcel.expect_arrived(t);
}

const Register without_queue{
    {.name = "event.lifetime.outlives_queue",
     .rule = "An event can be queried and waited for after its queue was released."},
    outlives_queue};

void outlives_context(Test& t) {
  const cl::UserEvent event(t.device().in_new_context().context());
  t.expect_status(clSetUserEventStatus(event(), CL_COMPLETE), {CL_SUCCESS}, "clSetUserEventStatus");
  t.expect_status(clWaitForEvents(1, &event()), {CL_SUCCESS}, "clWaitForEvents");
  expect_complete(t, event, "the user event");
}

const Register without_context{
    {.name = "event.lifetime.outlives_context",
     .rule = "A released context lasts as long as the objects that are attached to it."},
    outlives_context};

}  // namespace
}  // namespace utest::event
