// What the host waits for and sets going: user events, clWaitForEvents, clFlush and clFinish.
#include <algorithm>
#include <array>
#include <future>
#include <utility>

#include "utest/suites/event/holding.hpp"

namespace utest::event {
namespace {

void create_user_event(Test& t) {
  cl_int status = status_not_written;
  const cl::Event first(clCreateUserEvent(t.context()(), &status));
  t.expect_status(status, {CL_SUCCESS}, "clCreateUserEvent");
  const cl::Event second(clCreateUserEvent(t.context()(), nullptr));
  if (!t.expect(first() != nullptr && second() != nullptr, "each call gives an event")) return;
  t.expect_status(clSetUserEventStatus(second(), CL_COMPLETE), {CL_SUCCESS},
                  "clSetUserEventStatus");
  expect_complete(t, second, "the event that was set");
  // Nothing waits for the first, so it may be released as it is.
  t.expect_equal(status_of(first), CL_SUBMITTED, {"the status of the event that was not set"});
}

const Register create{{.name = "event.user.create",
                       .rule = "Each user event starts as CL_SUBMITTED and has a status of its "
                               "own. errcode_ret may be NULL."},
                      create_user_event};

void set_at_any_time(Test& t) {
  for (const std::string_view moment :
       {"before_enqueue", "before_flush", "after_flush", "during_wait"}) {
    t.subcase("set", moment, [&] {
      for_each_order(t, [&](const cl::CommandQueue& queue) {
        const Parcel parcel(t);
        const Drain drain({queue()});
        Gate gate(t.context());
        if (moment == "before_enqueue") gate.open();
        const cl::Event read = parcel.read(queue, {parcel.write(queue, {gate.event()})});
        if (moment == "before_flush") gate.open();
        if (moment == "after_flush") {
          drain.tempt();
          gate.open();
        }
        std::optional<LateOpener> opener;
        if (moment == "during_wait") opener.emplace(gate);
        wait_for({read});
        parcel.expect_arrived(t);
      });
    });
  }
}

const Register any_time{{.name = "event.user.set_at_any_time",
                         .rule = "A command that waits for a user event runs once that is "
                                 "CL_COMPLETE, whenever it was set."},
                        set_at_any_time};

void set_in_any_order(Test& t) {
  std::array<std::size_t, 3> order{0, 1, 2};
  do {
    t.subcase("order",
              std::to_string(order[0]) + std::to_string(order[1]) + std::to_string(order[2]), [&] {
                const Parcel parcel(t);
                const Drain drain({t.queue()()});
                Gate gates[] = {Gate(t.context()), Gate(t.context()), Gate(t.context())};
                const cl::Event write =
                    parcel.write(t.queue(), {gates[0].event(), gates[1].event(), gates[2].event()});
                for (const std::size_t next : order) {
                  drain.tempt();
                  expect_held(t, write, "the command");
                  gates[next].open();
                }
                wait_for({write});
              });
  } while (std::ranges::next_permutation(order).found);
}

const Register any_order{
    {.name = "event.user.set_in_any_order",
     .rule = "A command waits for the last of its user events, in whatever order they are set."},
    set_in_any_order};

void frees_all_waiters(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const std::vector<Parcel> parcels = make_parcels(t, 40);
    const Drain drain({queue(), t.queue()()});
    Gate gate(t.context());
    std::vector<cl::Event> writes;
    for (const Parcel& parcel : parcels)
      writes.push_back(parcel.write(writes.size() % 2 == 0 ? queue : t.queue(), {gate.event()}));
    drain.tempt();
    for (const cl::Event& write : writes)
      expect_held(t, write, "each command");
    gate.open();
    wait_for(writes);
  });
}

const Register many_waiters{
    {.name = "event.user.many_waiters",
     .rule = "One user event holds and frees any number of commands, in any queue of its context."},
    frees_all_waiters};

void waits_for_each(Test& t, bool is_command, std::size_t position) {
  const std::vector<Parcel> parcels = make_parcels(t, 3);
  const std::array queues{t.device().make_queue(0), t.device().make_queue(0),
                          t.device().make_queue(0)};
  const Drain drain({queues[0](), queues[1](), queues[2]()});
  Gate gate(t.context());
  // No queue is flushed: the wait must do that for each of them.
  std::vector<cl::Event> events;
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    if (i == position && !is_command) {
      events.push_back(gate.event());
      continue;
    }
    parcels[i].write(
        queues[i], i == position ? std::vector<cl::Event>{gate.event()} : std::vector<cl::Event>{});
    events.push_back(parcels[i].read(queues[i]));
  }
  const LateOpener opener(gate);
  t.expect_status(clWaitForEvents(events.size(), handles_of(events).data()), {CL_SUCCESS},
                  "clWaitForEvents");
  if (!opener.expect_blocked(t, "clWaitForEvents")) return;
  for (std::size_t i = 0; i < events.size(); ++i) {
    expect_complete(t, events[i], "each event after the wait");
    if (i != position || is_command) parcels[i].expect_arrived(t);
  }
}

void waits_for_all(Test& t) {
  for (const bool is_command : {true, false}) {
    t.subcase("held", is_command ? "command" : "user_event", [&] {
      for (const std::size_t position : {0, 1, 2})
        t.subcase("position", position, [&] { waits_for_each(t, is_command, position); });
    });
  }
}

const Register wait_all{
    {.name = "event.wait_for_events.every_event",
     .rule =
         "clWaitForEvents flushes the queues of its events, and returns when all have completed."},
    waits_for_all};

void waits_for_no_more(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel awaited(t);
    const Parcel later(t);
    const Drain drain({queue()});
    Gate gate(t.context());
    const cl::Event read = awaited.read(queue, {awaited.write(queue)});
    // In an out-of-order queue a driver could choose the held command first, but for the barrier.
    queue.enqueueBarrierWithWaitList();
    const cl::Event held = later.write(queue, {gate.event()});
    for (const cl_uint count : {1, 2}) {
      const cl_event list[] = {read(), read(), held()};
      t.expect_status(clWaitForEvents(count, list), {CL_SUCCESS}, "clWaitForEvents");
    }
    expect_held(t, held, "the later command");
    gate.open();
    awaited.expect_arrived(t);
  });
}

const Register wait_only{{.name = "event.wait_for_events.only_its_events",
                          .rule = "clWaitForEvents waits for the events that it is given, as often "
                                  "as it is asked, and not for later commands."},
                         waits_for_no_more};

void wakes_every_thread(Test& t) {
  const Parcel parcel(t);
  const Drain drain({t.queue()()});
  Gate gate(t.context());
  const cl::Event write = parcel.write(t.queue(), {gate.event()});
  cl_command_queue queue = t.queue()();
  const std::function<cl_int()> calls[] = {
      [&] { return clWaitForEvents(1, gate.list()); },
      [&] { return clWaitForEvents(1, &write()); },
      [&] { return clFinish(queue); },
  };
  const LateOpener opener(gate);
  std::vector<std::future<cl_int>> waiters;
  for (const auto& call : calls) {
    waiters.push_back(std::async(std::launch::async, call));
    waiters.push_back(std::async(std::launch::async, call));
  }
  for (std::future<cl_int>& waiter : waiters) {
    t.expect_status(waiter.get(), {CL_SUCCESS}, "a wait in another thread");
    opener.expect_blocked(t, "a wait in another thread");
  }
}

const Register threads{
    {.name = "event.wait_for_events.several_threads",
     .rule = "Several host threads may wait for one event or queue, and all of them return."},
    wakes_every_thread};

void finish_with_one_held(Test& t, const cl::CommandQueue& queue, std::size_t held,
                          bool is_flushed) {
  const std::vector<Parcel> parcels = make_parcels(t, 3);
  const Drain drain({queue()});
  Gate gate(t.context());
  std::vector<cl::Event> reads;
  for (const Parcel& parcel : parcels) {
    std::vector<cl::Event> after{parcel.write(queue)};
    if (reads.size() == held) after.push_back(gate.event());
    reads.push_back(parcel.read(queue, after));
  }
  if (is_flushed) queue.flush();
  const LateOpener opener(gate);
  t.expect_status(clFinish(queue()), {CL_SUCCESS}, "clFinish");
  if (!opener.expect_blocked(t, "clFinish")) return;
  for (const cl::Event& read : reads)
    expect_complete(t, read, "each command after clFinish");
  for (const Parcel& parcel : parcels)
    parcel.expect_arrived(t);
}

void finishes_all(Test& t, bool is_flushed) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    for (const std::size_t held : {0, 1, 2})
      t.subcase("held", held, [&] { finish_with_one_held(t, queue, held, is_flushed); });
  });
}

const Register finish{
    {.name = "event.finish.every_command",
     .rule = "clFinish returns when all earlier commands of the queue have completed."},
    [](Test& t) { finishes_all(t, false); }};
const Register finish_flushed{
    {.name = "event.finish.after_flush",
     .rule = "clFinish also waits for the commands that were flushed before it."},
    [](Test& t) { finishes_all(t, true); }};

void finishes_only_its_queue(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel held(t);
    const Parcel free(t);
    const Drain drain({t.queue()()});
    Gate gate(t.context());
    const cl::Event write = held.write(t.queue(), {gate.event()});
    t.queue().flush();
    t.expect_status(clFlush(queue()), {CL_SUCCESS}, "clFlush of an empty queue");
    t.expect_status(clFinish(queue()), {CL_SUCCESS}, "clFinish of an empty queue");
    free.read(queue, {free.write(queue)});
    t.expect_status(clFinish(queue()), {CL_SUCCESS}, "clFinish");
    free.expect_arrived(t);
    expect_held(t, write, "the other queue's command");
  });
}

const Register independent{
    {.name = "event.finish.only_its_queue",
     .rule = "Queues execute independently: one finishes while another is held."},
    finishes_only_its_queue};

/// A call that flushes a queue. It may release the queue.
struct Flush {
  std::string name;
  void (*call)(cl::CommandQueue& queue, const cl::Buffer& spare);
};

const Flush flushes[] = {
    {"flush",
     [](cl::CommandQueue& queue, const cl::Buffer&) { check_call(clFlush(queue()), "clFlush"); }},
    {"last_release",
     [](cl::CommandQueue& queue, const cl::Buffer&) {
       check_call(clReleaseCommandQueue(std::exchange(queue(), nullptr)), "clReleaseCommandQueue");
     }},
    {"other_release",
     [](cl::CommandQueue& queue, const cl::Buffer&) {
       check_call(clRetainCommandQueue(queue()), "clRetainCommandQueue");
       check_call(clReleaseCommandQueue(queue()), "clReleaseCommandQueue");
     }},
    {"blocking_read",
     [](cl::CommandQueue& queue, const cl::Buffer& spare) {
       cl_uchar byte = 0;
       queue.enqueueReadBuffer(spare, CL_TRUE, 0, 1, &byte);
     }},
    {"blocking_write",
     [](cl::CommandQueue& queue, const cl::Buffer& spare) {
       const cl_uchar byte = 0;
       queue.enqueueWriteBuffer(spare, CL_TRUE, 0, 1, &byte);
     }},
    {"blocking_map",
     [](cl::CommandQueue& queue, const cl::Buffer& spare) {
       queue.enqueueUnmapMemObject(spare,
                                   queue.enqueueMapBuffer(spare, CL_TRUE, CL_MAP_READ, 0, 1));
     }},
    {"wait_for_other_command",
     [](cl::CommandQueue& queue, const cl::Buffer& spare) {
       cl::Event fill;
       queue.enqueueFillBuffer(spare, cl_uchar{0}, 0, 1, nullptr, &fill);
       fill.wait();
     }},
};

void issues_commands(Test& t, const Flush& flush) {
  for (const QueueOrder& order : queue_orders()) {
    t.subcase("queue", order.name, [&] {
      require(t.capabilities(), order.needs);
      const Parcel parcel(t);
      const cl::Buffer spare = buffer_with(t.device(), Bytes(4));
      cl::CommandQueue queue = t.device().make_queue(order.properties);
      const cl::Event read = parcel.read(queue, {parcel.write(queue)});
      // Even a query of the status might make a driver flush, so the test listens instead.
      const CallbackLog log;
      check_call(clSetEventCallback(read(), CL_COMPLETE, CallbackLog::on_event, log.user_data()),
                 "clSetEventCallback");
      flush.call(queue, spare);
      // A driver's thread that has to delete the queue may be lost to later tests, if it deadlocks.
      if (queue() == nullptr) t.retire_worker();
      log.expect_count(t, 1);
      wait_for({read});
      parcel.expect_arrived(t);
      if (queue() != nullptr) queue.finish();
    });
  }
}

const Register issuing{{.name = "event.flush.by",
                        .rule = "After clFlush, clReleaseCommandQueue or a blocking call, the "
                                "queue's earlier commands complete without a further call."},
                       flushes,
                       issues_commands};

void flush_outlasts_gate(Test& t) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel parcel(t);
    const Drain drain({queue()});
    Gate gate(t.context());
    const cl::Event read = parcel.read(queue, {parcel.write(queue, {gate.event()})});
    t.expect_status(clFlush(queue()), {CL_SUCCESS}, "clFlush");
    gate.open();
    t.expect_equal(poll_until_ended(t, read), CL_COMPLETE, {"the status of the flushed command"});
    wait_for({read});
    parcel.expect_arrived(t);
  });
}

const Register held_flush{{.name = "event.flush.held_commands",
                           .rule = "clFlush does not wait for held commands. Once freed, they "
                                   "complete without another flush."},
                          flush_outlasts_gate};

}  // namespace
}  // namespace utest::event
