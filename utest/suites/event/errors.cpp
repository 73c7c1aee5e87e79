// The error conditions of the entry points for events, markers, barriers, flush and finish.
#include <array>

#include "utest/mistakes.hpp"
#include "utest/suites/event/holding.hpp"

namespace utest::event {
namespace {

template <class SomeCall>
Mistake<SomeCall> null_event() {
  return {.name = "null_event",
          .allowed = {CL_INVALID_EVENT},
          .rule = "The event must be valid.",
          .make = [](SomeCall& c) { c.event = nullptr; }};
}

Bytes bytes_of(cl_int number) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof number>>(number);
  return {bytes.begin(), bytes.end()};
}

struct CreateUserEvent : Call {
  using Call::Call;
  Answer make() override {
    cl_int status = status_not_written;
    cl_event event = clCreateUserEvent(context, &status);
    return answer_of<cl::Event>(event, status);
  }
  cl_context context = t.context()();
};

const RegisterMistakes<CreateUserEvent> create_user_event{
    {.name = "event.create_user_event", .function = "clCreateUserEvent"},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "A user event needs a valid context.",
      .make = [](CreateUserEvent& c) { c.context = nullptr; }}}};

cl::Event finished_command(const cl::CommandQueue& queue) {
  cl::Event event;
  queue.enqueueMarkerWithWaitList(nullptr, &event);
  event.wait();
  return event;
}

struct SetUserEventStatus : Call {
  using Call::Call;
  Answer make() override { return {clSetUserEventStatus(event, status)}; }
  Bytes state() override { return bytes_of(status_of(owned)); }
  void use(const cl::Event& other) {
    owned = other;
    event = owned();
  }
  cl::Event owned = cl::UserEvent(t.context());
  cl_event event = owned();
  cl_int status = CL_COMPLETE;
};

Mistake<SetUserEventStatus> unsettable(const std::string& name, cl_int status) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "A user event can only be set to CL_COMPLETE or a negative status.",
          .make = [status](SetUserEventStatus& c) { c.status = status; }};
}

Mistake<SetUserEventStatus> set_twice(const std::string& name, cl_int first, cl_int second) {
  const auto set_first = [first, second](SetUserEventStatus& c) {
    c.use(cl::UserEvent(c.other_context().context()));
    check_call(clSetUserEventStatus(c.event, first), "clSetUserEventStatus");
    c.status = second;
  };
  return {.name = name,
          .allowed = {CL_INVALID_OPERATION},
          .rule = "A user event can be set only once.",
          .make = set_first};
}

const RegisterMistakes<SetUserEventStatus> set_user_event_status{
    {.name = "event.set_user_event_status", .function = "clSetUserEventStatus"},
    {null_event<SetUserEventStatus>(),
     {.name = "event_of_command",
      .allowed = {CL_INVALID_EVENT},
      .rule = "Only a user event can be set.",
      .make = [](SetUserEventStatus& c) { c.use(finished_command(c.t.queue())); }},
     unsettable("running", CL_RUNNING),
     unsettable("submitted", CL_SUBMITTED),
     unsettable("queued", CL_QUEUED),
     unsettable("unknown_status", 256),
     set_twice("complete_twice", CL_COMPLETE, CL_COMPLETE),
     set_twice("failure_after_complete", CL_COMPLETE, -1),
     set_twice("complete_after_failure", -1, CL_COMPLETE),
     set_twice("failure_twice", -1, -2)}};

/// Two events that have completed, so that a driver which accepts a mistake does not wait for ever.
struct EventList {
  explicit EventList(Test& t)
      : owned{finished_user_event(t.context()), finished_user_event(t.context())} {}

  void replace(std::size_t position, const cl::Context& context) {
    owned[position] = finished_user_event(context);
    handles[position] = owned[position]();
  }
  std::vector<cl::Event> owned;
  std::vector<cl_event> handles = handles_of(owned);
  cl_uint count = 2;
  const cl_event* list = handles.data();
};

/// For a call with a member `events`.
template <class SomeCall>
std::vector<Mistake<SomeCall>> event_list_mistakes(std::vector<Mistake<SomeCall>> rows) {
  const char* const empty = "The list must have at least one event.";
  const char* const foreign = "All the call's objects must have the same context.";
  rows.insert(rows.end(),
              {
                  {.name = "zero_count",
                   .allowed = {CL_INVALID_VALUE},
                   .rule = empty,
                   .make = [](SomeCall& c) { c.events.count = 0; }},
                  {.name = "null_list",
                   .allowed = {CL_INVALID_VALUE},
                   .rule = empty,
                   .make = [](SomeCall& c) { c.events.list = nullptr; }},
                  {.name = "zero_count_and_null_list",
                   .allowed = {CL_INVALID_VALUE},
                   .rule = empty,
                   .make =
                       [](SomeCall& c) {
                         c.events.count = 0;
                         c.events.list = nullptr;
                       }},
                  {.name = "first_of_other_context",
                   .allowed = {CL_INVALID_CONTEXT},
                   .rule = foreign,
                   .make = [](SomeCall& c) { c.events.replace(0, c.other_context().context()); }},
                  {.name = "last_of_other_context",
                   .allowed = {CL_INVALID_CONTEXT},
                   .rule = foreign,
                   .make = [](SomeCall& c) { c.events.replace(1, c.other_context().context()); }},
              });
  return rows;
}

struct WaitForEvents : Call {
  using Call::Call;
  Answer make() override { return {clWaitForEvents(events.count, events.list)}; }
  EventList events{t};
};

const RegisterMistakes<WaitForEvents> wait_for_events{
    {.name = "event.wait_for_events", .function = "clWaitForEvents"},
    event_list_mistakes<WaitForEvents>({
        {.name = "first_is_null",
         .allowed = {CL_INVALID_EVENT},
         .rule = "Every event must be valid.",
         .make = [](WaitForEvents& c) { c.events.handles[0] = nullptr; }},
        {.name = "last_is_null",
         .allowed = {CL_INVALID_EVENT},
         .rule = "Every event must be valid.",
         .make = [](WaitForEvents& c) { c.events.handles[1] = nullptr; }},
    })};

/// A query of a command that has completed on a queue with profiling.
template <auto function, cl_uint valid_name>
struct GetInfo : Call {
  using Call::Call;
  Answer make() override { return {function(event, name, sizeof value, &value, nullptr)}; }
  cl::CommandQueue queue = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
  cl::Event owned = finished_command(queue);
  cl_event event = owned();
  cl_uint name = valid_name;
  cl_ulong value = 0;
};

template <class SomeCall>
std::vector<Mistake<SomeCall>> query_mistakes(cl_uint name_of_other_function) {
  const char* const rule = "The name must be one of the function's own.";
  return {
      null_event<SomeCall>(),
      {.name = "zero_name",
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = [](SomeCall& c) { c.name = 0; }},
      {.name = "name_of_other_function",
       .allowed = {CL_INVALID_VALUE},
       .rule = rule,
       .make = [name_of_other_function](SomeCall& c) { c.name = name_of_other_function; }},
  };
}

using GetEventInfo = GetInfo<clGetEventInfo, CL_EVENT_COMMAND_TYPE>;
const RegisterMistakes<GetEventInfo> get_event_info{
    {.name = "event.get_event_info", .function = "clGetEventInfo"},
    query_mistakes<GetEventInfo>(CL_PROFILING_COMMAND_END)};

using GetProfilingInfo = GetInfo<clGetEventProfilingInfo, CL_PROFILING_COMMAND_END>;
const RegisterMistakes<GetProfilingInfo> get_event_profiling_info{
    {.name = "event.get_event_profiling_info", .function = "clGetEventProfilingInfo"},
    query_mistakes<GetProfilingInfo>(CL_EVENT_COMMAND_TYPE)};

struct SetEventCallback : Call {
  using Call::Call;
  Answer make() override { return {clSetEventCallback(event, status, callback, log.user_data())}; }
  Bytes state() override { return bytes_of(static_cast<cl_int>(log.entries().size())); }
  CallbackLog log;
  cl::Event owned = finished_user_event(t.context());
  cl_event event = owned();
  cl_int status = CL_COMPLETE;
  decltype(&CallbackLog::on_event) callback = CallbackLog::on_event;
};

Mistake<SetEventCallback> unwatchable(const std::string& name, cl_int status) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "A callback is for CL_SUBMITTED, CL_RUNNING or CL_COMPLETE.",
          .make = [status](SetEventCallback& c) { c.status = status; }};
}

const RegisterMistakes<SetEventCallback> set_event_callback{
    {.name = "event.set_event_callback", .function = "clSetEventCallback"},
    {null_event<SetEventCallback>(),
     {.name = "null_function",
      .allowed = {CL_INVALID_VALUE},
      .rule = "A callback needs a function.",
      .make = [](SetEventCallback& c) { c.callback = nullptr; }},
     unwatchable("queued", CL_QUEUED),
     unwatchable("negative_status", -1),
     unwatchable("unknown_status", 256)}};

struct RetainEvent : Call {
  using Call::Call;
  Answer make() override {
    const cl_int status = clRetainEvent(event);
    if (status == CL_SUCCESS && event != nullptr) clReleaseEvent(event);
    return {status};
  }
  cl::Event owned = finished_user_event(t.context());
  cl_event event = owned();
};

const RegisterMistakes<RetainEvent> retain_event{
    {.name = "event.retain_event", .function = "clRetainEvent"}, {null_event<RetainEvent>()}};

struct ReleaseEvent : Call {
  using Call::Call;
  Answer make() override {
    if (event != nullptr) check_call(clRetainEvent(event), "clRetainEvent");
    return {clReleaseEvent(event)};
  }
  cl::Event owned = finished_user_event(t.context());
  cl_event event = owned();
};

const RegisterMistakes<ReleaseEvent> release_event{
    {.name = "event.release_event", .function = "clReleaseEvent"}, {null_event<ReleaseEvent>()}};

template <auto function>
struct WithWaitList : Command {
  using Command::Command;
  Answer enqueue(cl_event* event) override {
    return {function(queue, wait_count, wait_list, event)};
  }
};

using MarkerWithWaitList = WithWaitList<clEnqueueMarkerWithWaitList>;
const RegisterMistakes<MarkerWithWaitList> marker_with_wait_list{
    {.name = "event.marker_with_wait_list", .function = "clEnqueueMarkerWithWaitList"}, {}};

using BarrierWithWaitList = WithWaitList<clEnqueueBarrierWithWaitList>;
const RegisterMistakes<BarrierWithWaitList> barrier_with_wait_list{
    {.name = "event.barrier_with_wait_list", .function = "clEnqueueBarrierWithWaitList"}, {}};

struct QueueCall : Call {
  using Call::Call;

  void use_device_queue() {
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_int status = status_not_written;
    queue = clCreateCommandQueueWithProperties(t.context()(), t.device().id(), properties, &status);
    check_call(status, "clCreateCommandQueueWithProperties");
    device_queue = cl::CommandQueue(queue);
  }

  cl_command_queue queue = t.queue()();
  cl::CommandQueue device_queue;
};

template <class SomeCall>
std::vector<Mistake<SomeCall>> queue_mistakes(std::vector<Mistake<SomeCall>> rows = {}) {
  const char* const rule = "The queue must be a valid host queue.";
  rows.insert(rows.end(), {
                              {.name = "null_queue",
                               .allowed = {CL_INVALID_COMMAND_QUEUE},
                               .rule = rule,
                               .make = [](SomeCall& c) { c.queue = nullptr; }},
                              {.name = "device_queue",
                               .allowed = {CL_INVALID_COMMAND_QUEUE},
                               .rule = rule,
                               .make = [](SomeCall& c) { c.use_device_queue(); },
                               .prepare = [](SomeCall& c) { need(c.t, features::device_queues); }},
                          });
  return rows;
}

template <auto function>
struct OnQueue : QueueCall {
  using QueueCall::QueueCall;
  Answer make() override { return {function(queue)}; }
};

const RegisterMistakes<OnQueue<clFlush>> flush{{.name = "event.flush", .function = "clFlush"},
                                               queue_mistakes<OnQueue<clFlush>>()};
const RegisterMistakes<OnQueue<clFinish>> finish{{.name = "event.finish", .function = "clFinish"},
                                                 queue_mistakes<OnQueue<clFinish>>()};
const RegisterMistakes<OnQueue<clEnqueueBarrier>> barrier{
    {.name = "event.barrier", .function = "clEnqueueBarrier"},
    queue_mistakes<OnQueue<clEnqueueBarrier>>()};

struct Marker : QueueCall {
  using QueueCall::QueueCall;
  Answer make() override {
    cl_event event = nullptr;
    const cl_int status = clEnqueueMarker(queue, wants_event ? &event : nullptr);
    return answer_of<cl::Event>(event, status);
  }
  bool wants_event = true;
};

const RegisterMistakes<Marker> marker{
    {.name = "event.marker", .function = "clEnqueueMarker"},
    queue_mistakes<Marker>({{.name = "without_event",
                             .allowed = {CL_INVALID_VALUE},
                             .rule = "clEnqueueMarker needs a place for its event.",
                             .make = [](Marker& c) { c.wants_event = false; }}})};

struct EnqueueWaitForEvents : QueueCall {
  using QueueCall::QueueCall;
  Answer make() override { return {clEnqueueWaitForEvents(queue, events.count, events.list)}; }
  EventList events{t};
};

const RegisterMistakes<EnqueueWaitForEvents> enqueue_wait_for_events{
    {.name = "event.enqueue_wait_for_events", .function = "clEnqueueWaitForEvents"},
    queue_mistakes(event_list_mistakes<EnqueueWaitForEvents>({}))};

}  // namespace
}  // namespace utest::event
