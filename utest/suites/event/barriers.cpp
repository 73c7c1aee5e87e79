// Markers, Barriers and Waiting for Events.
#include "utest/suites/event/holding.hpp"

namespace utest::event {
namespace {

using Events = std::vector<cl_event>;

struct Form {
  std::string name;
  const char* function;
  bool takes_list = false;  ///< Otherwise it waits for all earlier commands of its queue.
  bool gives_event = false;
  bool holds_later_commands = false;
  cl_int (*enqueue)(cl_command_queue, const Events&, cl_event*);
};

const std::vector<Form> forms{
    {.name = "marker_for_all",
     .function = "clEnqueueMarkerWithWaitList",
     .gives_event = true,
     .enqueue =
         [](cl_command_queue queue, const Events&, cl_event* event) {
           return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
         }},
    {.name = "marker_for_list",
     .function = "clEnqueueMarkerWithWaitList",
     .takes_list = true,
     .gives_event = true,
     .enqueue =
         [](cl_command_queue queue, const Events& list, cl_event* event) {
           return clEnqueueMarkerWithWaitList(queue, list.size(), list.data(), event);
         }},
    {.name = "old_marker",
     .function = "clEnqueueMarker",
     .gives_event = true,
     .enqueue = [](cl_command_queue queue, const Events&,
                   cl_event* event) { return clEnqueueMarker(queue, event); }},
    {.name = "barrier_for_all",
     .function = "clEnqueueBarrierWithWaitList",
     .gives_event = true,
     .holds_later_commands = true,
     .enqueue =
         [](cl_command_queue queue, const Events&, cl_event* event) {
           return clEnqueueBarrierWithWaitList(queue, 0, nullptr, event);
         }},
    {.name = "barrier_for_list",
     .function = "clEnqueueBarrierWithWaitList",
     .takes_list = true,
     .gives_event = true,
     .holds_later_commands = true,
     .enqueue =
         [](cl_command_queue queue, const Events& list, cl_event* event) {
           return clEnqueueBarrierWithWaitList(queue, list.size(), list.data(), event);
         }},
    {.name = "barrier_for_list_without_event",
     .function = "clEnqueueBarrierWithWaitList",
     .takes_list = true,
     .holds_later_commands = true,
     .enqueue =
         [](cl_command_queue queue, const Events& list, cl_event*) {
           return clEnqueueBarrierWithWaitList(queue, list.size(), list.data(), nullptr);
         }},
    {.name = "old_barrier",
     .function = "clEnqueueBarrier",
     .holds_later_commands = true,
     .enqueue = [](cl_command_queue queue, const Events&,
                   cl_event*) { return clEnqueueBarrier(queue); }},
    {.name = "old_wait_for_events",
     .function = "clEnqueueWaitForEvents",
     .takes_list = true,
     .holds_later_commands = true,
     .enqueue = [](cl_command_queue queue, const Events& list,
                   cl_event*) { return clEnqueueWaitForEvents(queue, list.size(), list.data()); }},
};

cl::Event enqueue(const Form& form, const cl::CommandQueue& queue,
                  const std::vector<cl::Event>& list) {
  cl::Event event;
  check_call(form.enqueue(queue(), handles_of(list), &event()), form.function);
  return event;
}

constexpr std::size_t parcel_count = 3;

/// Three writes, of which one is held, then the synchronisation point, then three reads.
void separate_writes_from_reads(Test& t, const Form& form, const cl::CommandQueue& queue,
                                std::size_t held) {
  const std::vector<Parcel> parcels = make_parcels(t, parcel_count);
  // A listed write has a queue of its own, so that nothing but the list can order it.
  std::vector<cl::CommandQueue> writers(parcel_count, queue);
  if (form.takes_list) {
    for (cl::CommandQueue& writer : writers)
      writer = t.device().make_queue(0);
  }
  const Drain drain({writers[0](), writers[1](), writers[2](), queue()});
  Gate gate(t.context());
  const cl::Event finished = finished_user_event(t.context());

  std::vector<cl::Event> writes;
  for (std::size_t i = 0; i < parcel_count; ++i) {
    writes.push_back(i == held ? parcels[i].write(writers[i], {gate.event()})
                               : parcels[i].write(writers[i]));
    if (form.takes_list) writers[i].flush();
  }
  const cl::Event point = enqueue(form, queue, writes);
  std::vector<cl::Event> reads;
  for (const Parcel& parcel : parcels) {
    std::vector<cl::Event> after;
    if (!form.holds_later_commands) after.push_back(point);
    // A wait list of its own must not free a command from the barrier.
    if (reads.size() == 1) after.push_back(finished);
    reads.push_back(parcel.read(queue, after));
  }

  drain.tempt();
  if (form.gives_event) expect_held(t, point, "the marker or barrier");
  for (const cl::Event& read : reads)
    expect_held(t, read, "a later command");
  gate.open();
  if (form.gives_event) {
    wait_for({point});
    for (const cl::Event& write : writes)
      expect_complete(t, write, "a command that a completed marker or barrier waited for");
  }
  wait_for(reads);
  for (const Parcel& parcel : parcels)
    parcel.expect_arrived(t);
}

void separates(Test& t, const Form& form) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    for (std::size_t held = 0; held < parcel_count; ++held)
      t.subcase("held", held, [&] { separate_writes_from_reads(t, form, queue, held); });
  });
}

const Register separating{
    {.name = "event.sync.separates",
     .rule = "A marker or barrier waits for its list, or without one for all earlier commands of "
             "its queue. A barrier holds back all later ones."},
    forms,
    separates};

void with_nothing_pending(Test& t, const Form& form) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel parcel(t);
    const Drain drain({queue()});
    // The first time the queue is new, the second time it has run dry.
    for (int round = 0; round < 2; ++round) {
      const cl::Event point = enqueue(form, queue, {finished_user_event(t.context())});
      if (form.gives_event) wait_for({point});
      const cl::Event write = parcel.write(queue);
      queue.finish();
      expect_complete(t, write, "the command after the marker or barrier");
    }
  });
}

const Register idle{
    {.name = "event.sync.nothing_pending",
     .rule = "A marker or barrier that has nothing to wait for completes, and the queue goes on."},
    forms,
    with_nothing_pending};

void after_held_barrier(Test& t, const Form& form) {
  for_each_order(t, [&](const cl::CommandQueue& queue) {
    const Parcel parcel(t);
    const Drain drain({queue()});
    Gate gate(t.context());
    check_call(clEnqueueBarrierWithWaitList(queue(), 1, gate.list(), nullptr),
               "clEnqueueBarrierWithWaitList");
    const cl::Event point = enqueue(form, queue, {finished_user_event(t.context())});
    const cl::Event write = parcel.write(queue);
    drain.tempt();
    if (form.gives_event) expect_held(t, point, "the marker or barrier after the held barrier");
    expect_held(t, write, "the command after both");
    gate.open();
    wait_for({write});
  });
}

const Register in_series{
    {.name = "event.sync.after_barrier",
     .rule = "A barrier holds back later markers and barriers, and the commands after those."},
    forms,
    after_held_barrier};

}  // namespace
}  // namespace utest::event
