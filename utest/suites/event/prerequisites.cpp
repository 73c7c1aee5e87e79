// Execution Model: no command of any kind starts before its prerequisites have completed.
#include <algorithm>
#include <list>

#include "utest/suites/event/commands.hpp"

namespace utest::event {
namespace {

constexpr std::size_t usual_length = 3;
/// Beyond the small arrays in which drivers keep short lists.
constexpr std::size_t far_position = 70;

/// The list's other events have completed, so only the one at `position` holds the command.
void hold_at(Test& t, const CommandKind& kind, const cl::CommandQueue& queue, std::size_t position,
             bool by_command) {
  Transfer transfer(t, kind);
  const cl::Event finished = finished_user_event(t.context());
  const Drain drain({t.queue()(), queue()});
  Gate gate(t.context());
  cl::Event awaited = gate.event();
  if (by_command) awaited = transfer.enqueue_producer(t.queue(), gate);
  t.queue().flush();

  const cl_uint list_length = std::max(usual_length, position + 1);
  std::vector<cl_event> list(list_length, finished());
  list[position] = awaited();
  cl::Event event;
  check_call(transfer.try_enqueue(
                 {.queue = queue(), .count = list_length, .list = list.data(), .event = &event()}),
             kind.function);
  std::ranges::fill(list, finished());  // The list may be reused as soon as the call returns.

  drain.tempt();
  expect_held(t, event, "the command");
  gate.open();
  wait_for({event});
  transfer.expect_result(t);
}

void waits_for_list(Test& t, const CommandKind& kind) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    for (const bool by_command : {false, true}) {
      t.subcase("awaited", by_command ? "command" : "user_event", [&] {
        for (std::size_t position = 0; position < usual_length; ++position)
          t.subcase("position", position, [&] { hold_at(t, kind, queue, position, by_command); });
      });
    }
    t.subcase("position", far_position, [&] { hold_at(t, kind, queue, far_position, false); });
  });
}

const Register wait_list{{.name = "event.wait_list",
                          .rule = "A command starts only when every event of its wait list has "
                                  "completed, and then sees the results of their commands.",
                          .batch = "event"},
                         all_commands(),
                         waits_for_list};

/// An in-order queue needs nothing to keep two commands apart.
void separate(const cl::CommandQueue& queue) {
  if ((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    queue.enqueueBarrierWithWaitList();
  }
}

void between_neighbours(Test& t, const CommandKind& kind, const cl::CommandQueue& queue,
                        bool holds_predecessor, bool wants_event) {
  Transfer transfer(t, kind);
  const Parcel parcel(t);
  const Drain drain({queue()});
  Gate gate(t.context());
  cl::Event event;
  Submission submission{.queue = queue(), .event = wants_event ? &event() : nullptr};
  if (holds_predecessor) {
    transfer.enqueue_producer(queue, gate);
    separate(queue);
  } else {
    submission.count = 1;
    submission.list = gate.list();
  }
  check_call(transfer.try_enqueue(submission), kind.function);
  separate(queue);
  const cl::Event successor = parcel.write(queue);

  drain.tempt();
  if (wants_event) expect_held(t, event, "the command");
  expect_held(t, successor, "the next command");
  gate.open();
  wait_for({successor});
  if (wants_event) expect_complete(t, event, "the command before a completed one");
  transfer.expect_result(t);
}

void keeps_its_place(Test& t, const CommandKind& kind) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    for (const bool holds_predecessor : {true, false}) {
      t.subcase("held", holds_predecessor ? "predecessor" : "command", [&] {
        for (const bool wants_event : {true, false}) {
          t.subcase("event", wants_event ? "yes" : "no",
                    [&] { between_neighbours(t, kind, queue, holds_predecessor, wants_event); });
        }
      });
    }
  });
}

const Register queue_order{
    {.name = "event.queue_order",
     .rule = "With or without an event, a command runs between its neighbours in an in-order "
             "queue, and between the barriers around it in an out-of-order queue.",
     .batch = "event"},
    all_commands(),
    keeps_its_place};

void blocks_until_complete(Test& t, const CommandKind& kind, const cl::CommandQueue& queue,
                           bool wants_event) {
  Transfer transfer(t, kind);
  const Drain drain({t.queue()(), queue()});
  Gate gate(t.context());
  const cl::Event producer = transfer.enqueue_producer(t.queue(), gate);
  t.queue().flush();
  cl::Event event;
  {
    const LateOpener opener(gate);
    check_call(transfer.try_enqueue({.queue = queue(),
                                     .blocking = CL_TRUE,
                                     .count = 1,
                                     .list = &producer(),
                                     .event = wants_event ? &event() : nullptr}),
               kind.function);
    // Older texts let a blocking write return as soon as it has copied the host's bytes.
    if (kind.source == Place::host && version_of(t) < Version{3, 0}) queue.finish();
    if (!opener.expect_blocked(t, kind.function)) return;
    if (wants_event) expect_complete(t, event, "a blocking command whose call has returned");
  }
  transfer.expect_result(t);
}

void blocks(Test& t, const CommandKind& kind) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    for (const bool wants_event : {true, false}) {
      t.subcase("event", wants_event ? "yes" : "no",
                [&] { blocks_until_complete(t, kind, queue, wants_event); });
    }
  });
}

const Register blocking{{.name = "event.blocking",
                         .rule = "A blocking call returns only when its command, which honours its "
                                 "wait list, has completed."},
                        blocking_commands(),
                        blocks};

void waits_for_long_list(Test& t) {
  // Longer than a count of one byte, or a small array, could hold.
  constexpr std::size_t length = 300;
  for (const std::size_t position : {0, 16, 255, 256, 299}) {
    t.subcase("position", position, [&] {
      const Parcel parcel(t);
      const Drain drain({t.queue()()});
      std::list<Gate> gates;
      std::vector<cl::Event> list;
      while (list.size() < length)
        list.push_back(gates.emplace_back(t.context()).event());
      const cl::Event write = parcel.write(t.queue(), list);
      Gate& last = *std::next(gates.begin(), static_cast<std::ptrdiff_t>(position));
      for (Gate& gate : gates) {
        if (&gate != &last) gate.open();
      }
      drain.tempt();
      expect_held(t, write, "the command");
      last.open();
      wait_for({write});
    });
  }
}

const Register long_list{
    {.name = "event.long_wait_list",
     .rule = "A wait list has no limit on its length, and each of its events counts."},
    waits_for_long_list};

void waits_for_repeated_event(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel parcel(t);
    const Drain drain({queue()});
    Gate repeated(t.context());
    Gate single(t.context());
    const cl::Event write =
        parcel.write(queue, {repeated.event(), single.event(), repeated.event()});
    const cl::Event read = parcel.read(queue, {write, write});
    repeated.open();
    drain.tempt();
    expect_held(t, write, "the command");
    single.open();
    wait_for({read});
    parcel.expect_arrived(t);
  });
}

const Register repeated{
    {.name = "event.repeated_in_wait_list",
     .rule = "An event that a wait list names twice is one prerequisite, and stands for no other."},
    waits_for_repeated_event};

}  // namespace
}  // namespace utest::event
