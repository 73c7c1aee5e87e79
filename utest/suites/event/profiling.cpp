// Profiling Operations on Memory Objects and Kernels.
#include "utest/harness/evidence.hpp"
#include "utest/query.hpp"
#include "utest/suites/event/commands.hpp"

namespace utest::event {
namespace {

struct Stamp {
  const char* name;
  cl_profiling_info query;
};

/// In the order of the states that they mark.
std::vector<Stamp> stamps_of(const Capabilities& capabilities) {
  std::vector<Stamp> stamps{{"queued", CL_PROFILING_COMMAND_QUEUED},
                            {"submit", CL_PROFILING_COMMAND_SUBMIT},
                            {"start", CL_PROFILING_COMMAND_START},
                            {"end", CL_PROFILING_COMMAND_END}};
  if (capabilities.version >= Version{2, 0})
    stamps.push_back({"complete", CL_PROFILING_COMMAND_COMPLETE});
  return stamps;
}

Query stamp_query(const cl::Event& event, cl_profiling_info name) {
  return UTEST_QUERY(clGetEventProfilingInfo, event(), name);
}

/// A time stamp of a command.
struct Moment {
  std::string name;
  const cl::Event& event;
  cl_profiling_info query;

  [[nodiscard]] cl_ulong time(Test& t) const {
    return query_value<cl_ulong>(t, stamp_query(event, query));
  }
  /// With one call, so that a recording can tell equal stamps apart.
  void ask_again() const {
    cl_ulong time = 0;
    event.getProfilingInfo(query, &time);
  }
};

void expect_no_later(Test& t, const Moment& first, const Moment& second,
                     Location where = Location::here()) {
  const Value first_time = Value::of(first.time(t));
  const Value second_time = Value::of(second.time(t));
  const bool holds = first_time.bits <= second_time.bits;
  if (!holds && evidence::listener != nullptr) {
    first.ask_again();
    second.ask_again();
    evidence::listener->wrong_order(first_time, second_time);
  }
  t.expect(holds, first.name + " is no later than " + second.name,
           {{first.name, first_time}, {second.name, second_time}}, where);
}

void expect_ordered_stamps(Test& t, const cl::Event& event) {
  const std::vector<Stamp> stamps = stamps_of(t.capabilities());
  for (std::size_t i = 1; i < stamps.size(); ++i) {
    expect_no_later(t, {stamps[i - 1].name, event, stamps[i - 1].query},
                    {stamps[i].name, event, stamps[i].query});
  }
}

void profile_command(Test& t, const CommandKind& kind) {
  for (const QueueOrder& order : queue_orders()) {
    t.subcase("queue", order.name, [&] {
      require(t.capabilities(), order.needs);
      const cl::CommandQueue queue =
          t.device().make_queue(order.properties | CL_QUEUE_PROFILING_ENABLE);
      Transfer transfer(t, kind);
      const Parcel parcel(t);
      const Drain drain({queue()});
      Gate gate(t.context());
      const cl::Event before = transfer.enqueue_producer(queue, gate);
      const cl::Event event = transfer.enqueue(queue, {before});
      const cl::Event after = parcel.write(queue, {event});
      gate.open();
      wait_for({before, event, after});
      transfer.expect_result(t);

      expect_ordered_stamps(t, event);
      expect_no_later(t, {"the prerequisite's end", before, CL_PROFILING_COMMAND_END},
                      {"start", event, CL_PROFILING_COMMAND_START});
      expect_no_later(t, {"end", event, CL_PROFILING_COMMAND_END},
                      {"the dependent command's start", after, CL_PROFILING_COMMAND_START});
    });
  }
}

const Register commands{{.name = "event.profile",
                         .rule = "A command's time stamps follow the order of its states, and it "
                                 "runs between the commands before and after it.",
                         .batch = "event"},
                        all_commands(),
                        profile_command};

void complete_is_end(Test& t) {
  need_absent(t, features::device_queues);
  const cl::CommandQueue queue = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
  for (const char* name : {"copy_buffer", "kernel", "marker"}) {
    t.subcase("command", name, [&] {
      Transfer transfer(t, command_named(name));
      const cl::Event event = transfer.enqueue(queue);
      wait_for({event});
      t.expect_equal(query_value<cl_ulong>(t, stamp_query(event, CL_PROFILING_COMMAND_COMPLETE)),
                     profile_of(event).end, {"CL_PROFILING_COMMAND_COMPLETE"});
    });
  }
}

const Register complete{{.name = "event.profiling.complete_is_end",
                         .rule = "Without device-side enqueue, CL_PROFILING_COMMAND_COMPLETE "
                                 "equals CL_PROFILING_COMMAND_END.",
                         .needs = {needs::opencl(3, 0)},
                         .batch = "event"},
                        complete_is_end};

void expect_no_stamps(Test& t, const cl::Event& event) {
  for (const Stamp& stamp : stamps_of(t.capabilities()))
    expect_refused(t, stamp_query(event, stamp.query), {CL_PROFILING_INFO_NOT_AVAILABLE});
}

void stamps_are_unavailable(Test& t) {
  const cl::CommandQueue queue = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
  const Parcel plain(t);
  const Parcel profiled(t);
  const cl::Event unprofiled = plain.write(t.queue());
  wait_for({unprofiled});
  t.subcase("event", "without_profiling", [&] { expect_no_stamps(t, unprofiled); });

  const Drain drain({queue()});
  Gate gate(t.context());
  const cl::Event held = profiled.write(queue, {gate.event()});
  queue.flush();
  t.subcase("event", "held", [&] { expect_no_stamps(t, held); });
  t.subcase("event", "unset_user", [&] { expect_no_stamps(t, gate.event()); });
  gate.open();
  t.subcase("event", "set_user", [&] { expect_no_stamps(t, gate.event()); });
}

const Register unavailable{
    {.name = "event.profiling.not_available",
     .rule = "Every stamp is CL_PROFILING_INFO_NOT_AVAILABLE for a user event, a command that has "
             "not completed, and a queue without profiling."},
    stamps_are_unavailable};

void stamps_last(Test& t) {
  const Parcel parcel(t);
  cl::Event event;
  Profile first;
  {
    const cl::CommandQueue queue = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
    event = parcel.write(queue);
    wait_for({event});
    first = profile_of(event);
    wait_for({parcel.read(queue, {event})});
  }
  const Profile later = profile_of(event);
  t.expect_equal(std::array{later.queued, later.submit, later.start, later.end},
                 std::array{first.queued, first.submit, first.start, first.end},
                 {"the stamps queued, submit, start and end"});
}

const Register lasting{
    {.name = "event.profiling.outlives_queue",
     .rule = "An event keeps its stamps through later commands and the release of its queue."},
    stamps_last};

void one_clock_for_all_queues(Test& t) {
  const Parcel parcel(t);
  const cl::CommandQueue older = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
  pause_briefly();  // A clock that starts with its queue would be behind in the newer one.
  const cl::CommandQueue newer = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
  const Drain drain({older(), newer()});
  const cl::Event write = parcel.write(older);
  older.flush();
  const cl::Event read = parcel.read(newer, {write});
  wait_for({write, read});
  expect_no_later(t, {"the write's end", write, CL_PROFILING_COMMAND_END},
                  {"the read's start", read, CL_PROFILING_COMMAND_START});
}

const Register across_queues{
    {.name = "event.profiling.across_queues",
     .rule = "All queues of a device stamp their commands with the device's one time counter."},
    one_clock_for_all_queues};

// The host measures a span inside the device's and one around it, so load cannot change the
// verdict. A factor of two leaves room for clocks that disagree.
void counts_nanoseconds(Test& t) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::nanoseconds hold = std::chrono::milliseconds(40);
  const auto tick =
      static_cast<std::int64_t>(device_value<std::size_t>(t, CL_DEVICE_PROFILING_TIMER_RESOLUTION));
  const cl::CommandQueue queue = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
  const Parcel parcel(t);
  const Drain drain({queue()});
  Gate gate(t.context());

  const Clock::time_point begin = Clock::now();
  const cl::Event write = parcel.write(queue);
  wait_for({write});
  const cl::Event read = parcel.read(queue, {gate.event()});
  queue.flush();
  std::this_thread::sleep_for(hold);
  gate.open();
  wait_for({read});
  const std::chrono::nanoseconds whole = Clock::now() - begin;

  const auto expect_span = [&](cl_ulong from, cl_ulong to) {
    const auto span = static_cast<std::int64_t>(to - from);
    t.expect(hold.count() / 2 - tick <= span && span <= 2 * whole.count() + tick,
             "the stamps are as far apart as the host measured",
             {{"nanoseconds between the stamps", Value::of(span)},
              {"at least", Value::of(hold.count())},
              {"at most", Value::of(whole.count())}});
  };
  const Profile held = profile_of(read);
  t.subcase("since", "previous_end", [&] { expect_span(profile_of(write).end, held.start); });
  t.subcase("since", "queued", [&] { expect_span(held.queued, held.start); });
}

const Register nanoseconds{{.name = "event.profiling.nanoseconds",
                            .rule = "Stamps count nanoseconds: the time for which a command is "
                                    "held lies between its enqueuing and its start."},
                           counts_nanoseconds};

}  // namespace
}  // namespace utest::event
