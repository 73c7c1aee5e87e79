#include "utest/mistakes.hpp"

#include <array>

#include "utest/harness/evidence.hpp"

namespace utest {
namespace {

void try_mistake(Test& t, const std::string& function, const CallMaker& new_call,
                 const Mistake<Call>& mistake, Location where) {
  const auto prepared_call = [&] {
    std::unique_ptr<Call> call = new_call(t);
    mistake.prepare(*call);
    return call;
  };
  const cl_int valid_status = prepared_call()->make().status;
  if (!t.expect_status(valid_status, {CL_SUCCESS}, function + " without the mistake", where)) {
    return;
  }

  const std::unique_ptr<Call> call = prepared_call();
  mistake.make(*call);
  const Bytes before = call->state();
  if (evidence::listener != nullptr) evidence::listener->mistake_follows(function, mistake.allowed);
  const Answer answer = call->make();
  t.expect_status(answer.status, mistake.allowed, function, where);
  if (answer.status == CL_SUCCESS) {
    t.retire_worker();  // The driver acted on invalid arguments.
    return;
  }
  if (answer.has_result && evidence::listener != nullptr)
    evidence::listener->wrong_result(function);
  t.expect(!answer.has_result, "a call that fails gives no object or pointer", {}, where);
  const Bytes after = call->state();
  if (t.expect(after.size() == before.size(), "a call that fails changes nothing", {}, where)) {
    t.expect_equal(after, before, {"what the failed call must leave alone"}, where);
  }
}

void wait_for_finished_event(Command& command, Device& device) {
  cl::UserEvent event(device.context());
  event.setStatus(CL_COMPLETE);
  command.wait_for(event);
}

std::vector<Mistake<Command>> command_mistakes() {
  const auto own_event = [](Command& c) { wait_for_finished_event(c, c.t.device()); };
  static cl_event no_event = nullptr;
  return {
      {.name = "null_queue",
       .allowed = {CL_INVALID_COMMAND_QUEUE},
       .rule = "A command needs a valid queue.",
       .make = [](Command& c) { c.queue = nullptr; }},
      {.name = "count_without_wait_list",
       .allowed = {CL_INVALID_EVENT_WAIT_LIST},
       .rule = "If the wait list is NULL, its count must be 0.",
       .make = [](Command& c) { c.wait_list = nullptr; },
       .prepare = own_event},
      {.name = "wait_list_without_count",
       .allowed = {CL_INVALID_EVENT_WAIT_LIST},
       .rule = "If the wait list is not NULL, its count must be greater than 0.",
       .make = [](Command& c) { c.wait_count = 0; },
       .prepare = own_event},
      {.name = "null_in_wait_list",
       .allowed = {CL_INVALID_EVENT_WAIT_LIST},
       .rule = "The events of a wait list must be valid.",
       .make = [](Command& c) { c.wait_list = &no_event; },
       .prepare = own_event},
      {.name = "event_of_other_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "A queue and the events of a wait list must have the same context.",
       .make = [](Command& c) { wait_for_finished_event(c, c.other_context()); },
       .prepare = own_event},
  };
}

/// A wait list of two events, of which only the last is wrong.
struct LateMistake {
  const char* name;
  cl_int allowed;
  const char* rule;
  bool is_null;
};

constexpr std::array<LateMistake, 2> late_mistakes{{
    {"last_is_null", CL_INVALID_EVENT_WAIT_LIST, "Every event of a wait list must be valid.", true},
    {"last_of_other_context", CL_INVALID_CONTEXT,
     "Every event of a wait list must have the queue's context.", false},
}};

void try_late_mistake(Test& t, const std::string& function, const CallMaker& new_call,
                      const LateMistake& late, Location where) {
  cl::UserEvent first(t.context());
  first.setStatus(CL_COMPLETE);
  std::array<cl_event, 2> list{first(), nullptr};
  const auto end_with_event_of = [&](Command& command, Device* device) {
    if (device != nullptr) wait_for_finished_event(command, *device);
    list.back() = device == nullptr ? nullptr : command.wait_list[0];
    command.wait_count = list.size();
    command.wait_list = list.data();
  };
  const Mistake<Command> mistake{
      .name = late.name,
      .allowed = {late.allowed},
      .rule = late.rule,
      .make =
          [&](Command& c) { end_with_event_of(c, late.is_null ? nullptr : &c.other_context()); },
      .prepare = [&](Command& c) { end_with_event_of(c, &t.device()); }};
  try_mistake(t, function, new_call, for_any_call(mistake), where);
}

}  // namespace

Device& Call::other_context() {
  if (!other_context_) other_context_ = std::make_unique<Device>(t.device().in_new_context());
  return *other_context_;
}

Answer Command::make() {
  cl::Event event;
  Answer answer = enqueue(&event());
  if (answer.status != CL_SUCCESS) event() = nullptr;  // Whatever it is, it is no event.
  if (queue != nullptr) check_call(clFinish(queue), "clFinish");
  return answer;
}

void Command::wait_for(const cl::Event& awaited) {
  awaited_ = awaited;
  wait_count = 1;
  wait_list = &awaited_();
}

void register_mistake(const EntryPointInfo& info, const CallMaker& new_call,
                      const Mistake<Call>& mistake, Location where) {
  TestInfo test{
      .name = info.name + ".error." + mistake.name, .rule = mistake.rule, .needs = info.needs};
  test.needs.insert(test.needs.end(), mistake.needs.begin(), mistake.needs.end());
  const auto body = [function = info.function, new_call, mistake, where](Test& t) {
    try_mistake(t, function, new_call, mistake, where);
  };
  register_test(std::move(test), body, where);
}

void register_command_mistakes(const EntryPointInfo& info, const CallMaker& new_call,
                               Location where) {
  for (const Mistake<Command>& row : command_mistakes())
    register_mistake(info, new_call, for_any_call(row), where);
  for (const LateMistake& late : late_mistakes) {
    const auto body = [function = info.function, new_call, late, where](Test& t) {
      try_late_mistake(t, function, new_call, late, where);
    };
    register_test(
        {.name = info.name + ".error." + late.name, .rule = late.rule, .needs = info.needs}, body,
        where);
  }
}

}  // namespace utest
