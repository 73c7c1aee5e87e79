// clSetEventCallback.
#include <algorithm>
#include <memory>
#include <utility>

#include "utest/suites/event/commands.hpp"

namespace utest::event {
namespace {

struct State {
  const char* name;
  cl_int status;
};

constexpr State states[] = {
    {"submitted", CL_SUBMITTED}, {"running", CL_RUNNING}, {"complete", CL_COMPLETE}};

/// The callback's label is the state that it is registered for.
void listen(const cl::Event& event, cl_int state, const CallbackLog& log,
            std::function<void()> also = {}) {
  check_call(clSetEventCallback(event(), state, CallbackLog::on_event,
                                log.user_data(state, std::move(also))),
             "clSetEventCallback");
}

void expect_none_past_submitted(Test& t, const CallbackLog& log) {
  pause_briefly();
  const auto is_early = [](const CallbackLog::Entry& entry) { return entry.label != CL_SUBMITTED; };
  t.expect(std::ranges::none_of(log.entries(), is_early),
           "no callback for CL_RUNNING or CL_COMPLETE comes while the event is held");
}

/// Expects one call for each of `registered`, in any order.
void expect_calls(Test& t, const CallbackLog& log, cl_event event, std::vector<int> registered) {
  if (!log.expect_count(t, registered.size())) return;
  pause_briefly();  // For a second call of the same callback.
  std::vector<int> called;
  for (const CallbackLog::Entry& entry : log.entries()) {
    called.push_back(entry.label);
    t.expect(entry.object == event, "a callback gets its event");
    // OpenCL 1.2 can be read as passing the status that the event has reached by then.
    const bool may_be_later = version_of(t) < Version{2, 0};
    if (may_be_later && CL_COMPLETE <= entry.status && entry.status < entry.label) continue;
    t.expect_equal(entry.status, entry.label, {"the status that a callback gets"});
  }
  std::ranges::sort(called);
  std::ranges::sort(registered);
  t.expect_equal(called, registered, {"the states whose callbacks were called"});
}

void for_command(Test& t, const CommandKind& kind) {
  Transfer transfer(t, kind);
  const CallbackLog log;
  const Drain drain({t.queue()()});
  Gate gate(t.context());
  const cl::Event event = transfer.enqueue(t.queue(), {gate.event()});
  listen(event, CL_RUNNING, log);
  listen(event, CL_COMPLETE, log);
  t.queue().flush();
  expect_none_past_submitted(t, log);
  gate.open();
  wait_for({event});
  expect_calls(t, log, event(), {CL_RUNNING, CL_COMPLETE});
  transfer.expect_result(t);
}

const Register commands{{.name = "event.callback.command",
                         .rule = "The callbacks of any command are called once, when it reaches or "
                                 "passes their state, with that state.",
                         .batch = "event"},
                        all_commands(),
                        for_command};

void for_state_of_command(Test& t, cl_int state, bool is_late) {
  const Parcel parcel(t);
  const CallbackLog log;
  cl_event handle = nullptr;
  {
    const cl::CommandQueue queue = t.device().make_queue(0);
    const Drain drain({queue()});
    Gate gate(t.context());
    const cl::Event event = parcel.write(queue, {gate.event()});
    handle = event();
    if (!is_late) listen(event, state, log);
    queue.flush();
    if (!is_late) expect_none_past_submitted(t, log);
    gate.open();
    wait_for({event});
    if (is_late) listen(event, state, log);
  }
  // A callback is due before its event is destroyed, and nothing keeps this one any longer.
  expect_calls(t, log, handle, {state});
}

void for_state_of_user_event(Test& t, cl_int state, bool is_late) {
  const CallbackLog log;
  cl_event handle = nullptr;
  const auto set_and_release = [&](Device& device) {
    Gate gate(device.context());
    handle = gate.event()();
    if (!is_late) {
      listen(gate.event(), state, log);
      expect_none_past_submitted(t, log);
    }
    gate.open();
    if (is_late) listen(gate.event(), state, log);
  };
  if (expect_callback_from(t, set_and_release, log)) expect_calls(t, log, handle, {state});
}

template <void (*check)(Test&, cl_int state, bool is_late)>
void early_and_late(Test& t, const State& state) {
  t.subcase("registered", "before", [&] { check(t, state.status, false); });
  t.subcase("registered", "after", [&] { check(t, state.status, true); });
}

constexpr const char* state_rule =
    "A callback is called once with the state that it was registered for, whether the event "
    "reaches that state before or after the registration.";
const Register command_states{{.name = "event.callback.state", .rule = state_rule},
                              states,
                              early_and_late<for_state_of_command>};
const Register user_states{{.name = "event.callback.user_event", .rule = state_rule},
                           states,
                           early_and_late<for_state_of_user_event>};

void many_per_event(Test& t) {
  constexpr int count = 70;
  const Parcel parcel(t);
  const CallbackLog log;
  const Drain drain({t.queue()()});
  Gate gate(t.context());
  const cl::Event event = parcel.write(t.queue(), {gate.event()});
  std::vector<int> registered;
  for (int label = 0; label < count; ++label) {
    void* const user_data = log.user_data(label);
    // The same function with the same data is a registration of its own.
    for (int copy = 0; copy < 2; ++copy) {
      check_call(clSetEventCallback(event(), CL_COMPLETE, CallbackLog::on_event, user_data),
                 "clSetEventCallback");
      registered.push_back(label);
    }
  }
  gate.open();
  wait_for({event});
  if (!log.expect_count(t, registered.size())) return;
  std::vector<int> called;
  for (const CallbackLog::Entry& entry : log.entries())
    called.push_back(entry.label);
  std::ranges::sort(called);
  t.expect_equal(called, registered, {"the labels of the callbacks, sorted"});
}

const Register many{
    {.name = "event.callback.many_per_event",
     .rule = "Every registration adds a callback, which is called once with its own user_data."},
    many_per_event};

void without_user_data(Test& t) {
  static std::atomic<void*> ticket;
  static std::atomic<void*> received;
  const CallbackLog log;
  ticket = log.user_data(CL_COMPLETE);
  received = &received;
  const auto callback = [](cl_event event, cl_int status, void* user_data) {
    received = user_data;
    CallbackLog::add(ticket, event, status);
  };
  const Drain drain({t.queue()()});
  Gate gate(t.context());
  check_call(clSetEventCallback(gate.event()(), CL_COMPLETE, callback, nullptr),
             "clSetEventCallback");
  gate.open();
  if (log.expect_count(t, 1)) t.expect(received == nullptr, "the callback gets NULL as user_data");
}

const Register null_data{
    {.name = "event.callback.null_user_data", .rule = "user_data may be NULL."}, without_user_data};

void on_released_event(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel parcel(t);
    const CallbackLog log;
    const Drain drain({queue()});
    Gate gate(t.context());
    cl::Event event = parcel.write(queue, {gate.event()});
    listen(event, CL_COMPLETE, log);
    cl_event handle = std::exchange(event(), nullptr);
    check_call(clReleaseEvent(handle), "clReleaseEvent");
    queue.flush();
    expect_none_past_submitted(t, log);
    gate.open();
    queue.finish();
    expect_calls(t, log, handle, {CL_COMPLETE});
  });
}

const Register released{
    {.name = "event.callback.released_event",
     .rule = "Releasing an event neither cancels its callbacks nor brings them forward."},
    on_released_event};

void sees_results(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const auto parcel = std::make_shared<Parcel>(t);
    const auto seen = std::make_shared<Bytes>();
    const CallbackLog log;
    const Drain drain({queue()});
    Gate gate(t.context());
    const cl::Event read = parcel->read(queue, {parcel->write(queue, {gate.event()})});
    listen(read, CL_COMPLETE, log, [seen, watched = std::weak_ptr(parcel)] {
      if (const auto alive = watched.lock()) *seen = alive->received();
    });
    gate.open();
    queue.flush();
    if (log.expect_count(t, 1))
      t.expect_equal(*seen, parcel->sent(), {"the bytes in the callback"});
  });
}

const Register results{{.name = "event.callback.sees_results",
                        .rule = "What a command wrote is visible in its CL_COMPLETE callback."},
                       sees_results};

}  // namespace
}  // namespace utest::event
