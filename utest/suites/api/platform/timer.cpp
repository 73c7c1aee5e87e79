// The host's and the device's timers. Each reading lies between two others that bound it, so a
// busy machine widens the bounds and changes no verdict.
#include <thread>

#include "utest/features.hpp"
#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {
namespace {

constexpr cl_ulong time_not_written = 0x0BAD'C0DE'0BAD'C0DE;

struct Times {
  cl_ulong device = time_not_written;
  cl_ulong host = time_not_written;
};

Times both_timers(Test& t) {
  Times times;
  check_call(clGetDeviceAndHostTimer(t.device().id(), &times.device, &times.host),
             "clGetDeviceAndHostTimer");
  t.expect(times.device != time_not_written && times.host != time_not_written,
           "both times are written");
  return times;
}

cl_ulong host_timer(Test& t) {
  cl_ulong time = time_not_written;
  check_call(clGetHostTimer(t.device().id(), &time), "clGetHostTimer");
  t.expect(time != time_not_written, "the time is written");
  return time;
}

/// The timers' steps, and a millisecond for clocks that are only "reasonably" in step.
cl_ulong slack(Test& t) {
  cl_ulong host_step = 0;
  check_call(clGetPlatformInfo(t.device().platform(), CL_PLATFORM_HOST_TIMER_RESOLUTION,
                               sizeof host_step, &host_step, nullptr),
             "clGetPlatformInfo");
  const auto device_step = device_value<std::size_t>(t, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  return 2 * (host_step + device_step) + 1'000'000;
}

void expect_between(Test& t, cl_ulong low, cl_ulong time, cl_ulong high, std::string_view claim) {
  const cl_ulong margin = slack(t);
  t.expect(low <= time + margin && time <= high + margin, claim,
           {{"at least", Value::of(low)},
            {"nanoseconds", Value::of(time)},
            {"at most", Value::of(high)}});
}

cl_ulong own_clock() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct Timer {
  const char* name;
  cl_ulong (*read)(Test&);
};

void rate(Test& t, const Timer& timer) {
  need(t, features::timers);
  const cl_ulong before_first = own_clock();
  const cl_ulong first = timer.read(t);
  const cl_ulong after_first = own_clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  const cl_ulong before_second = own_clock();
  const cl_ulong second = timer.read(t);
  const cl_ulong after_second = own_clock();

  // A tenth is more than clocks drift, and less than a wrong unit does.
  const cl_ulong shortest = before_second - after_first;
  const cl_ulong longest = after_second - before_first;
  expect_between(t, shortest - shortest / 10, second - first, longest + longest / 10,
                 "the timer advances by the time that passes");
}

const Register rate_tests{
    {.name = "api.timer.rate", .rule = "The timers count nanoseconds."},
    {Timer{"host", host_timer}, Timer{"paired_host", [](Test& t) { return both_timers(t).host; }},
     Timer{"device", [](Test& t) { return both_timers(t).device; }}},
    rate};

void host_timebase(Test& t) {
  need(t, features::timers);
  const cl_ulong before = host_timer(t);
  const Times times = both_timers(t);
  const cl_ulong after = host_timer(t);
  expect_between(t, before, times.host, after,
                 "the paired host time lies between the readings of clGetHostTimer around it");
}

const Register host_timebase_test{
    {.name = "api.timer.host_timebase",
     .rule = "clGetHostTimer and clGetDeviceAndHostTimer give host times in one timebase."},
    host_timebase};

void device_timebase(Test& t) {
  need(t, features::timers);
  const cl::CommandQueue queue = t.device().make_queue(CL_QUEUE_PROFILING_ENABLE);
  const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, 4096);
  const Times before = both_timers(t);
  cl::Event event;
  queue.enqueueFillBuffer(buffer, cl_uint{1}, 0, 4096, nullptr, &event);
  wait_for({event});
  const Times after = both_timers(t);

  const Profile profile = profile_of(event);
  for (const cl_ulong time : {profile.queued, profile.submit, profile.start, profile.end}) {
    expect_between(t, before.device, time, after.device,
                   "a command's times lie between the device times around it");
  }
}

const Register device_timebase_test{
    {.name = "api.timer.device_timebase",
     .rule = "The device timer and the profiling times of the device's events have one timebase."},
    device_timebase};

// Errors

struct TimerCall : Call {
  explicit TimerCall(Test& test) : Call(test) { need(t, features::timers); }

  Times times;
  cl_device_id device = t.device().id();
  cl_ulong* device_time = &times.device;
  cl_ulong* host_time = &times.host;
};

struct GetHostTimer : TimerCall {
  using TimerCall::TimerCall;
  Answer make() override { return {clGetHostTimer(device, host_time)}; }
};

struct GetDeviceAndHostTimer : TimerCall {
  using TimerCall::TimerCall;
  Answer make() override { return {clGetDeviceAndHostTimer(device, device_time, host_time)}; }
};

template <class SomeCall>
Mistake<SomeCall> null_device() {
  return {.name = "null_device",
          .allowed = {CL_INVALID_DEVICE},
          .rule = "The device must be valid.",
          .make = [](TimerCall& c) { c.device = nullptr; }};
}

template <class SomeCall>
Mistake<SomeCall> null_output(const char* name, cl_ulong* TimerCall::*output) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "No output can be NULL.",
          .make = [output](TimerCall& c) { c.*output = nullptr; }};
}

const RegisterMistakes<GetHostTimer> host_mistakes{
    {.name = "api.get_host_timer", .function = "clGetHostTimer"},
    {null_device<GetHostTimer>(),
     null_output<GetHostTimer>("null_host_time", &TimerCall::host_time)}};

const RegisterMistakes<GetDeviceAndHostTimer> pair_mistakes{
    {.name = "api.get_device_and_host_timer", .function = "clGetDeviceAndHostTimer"},
    {null_device<GetDeviceAndHostTimer>(),
     null_output<GetDeviceAndHostTimer>("null_host_time", &TimerCall::host_time),
     null_output<GetDeviceAndHostTimer>("null_device_time", &TimerCall::device_time)}};

}  // namespace
}  // namespace utest::platform
