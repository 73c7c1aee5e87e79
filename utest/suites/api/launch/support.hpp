// What the tests of arguments and launches share.
#pragma once

#include <functional>
#include <string>

#include "utest/test.hpp"

namespace utest::launching {

template <class T>
T device_value(Test& t, cl_device_info name) {
  T value{};
  check_call(clGetDeviceInfo(t.device().id(), name, sizeof value, &value, nullptr),
             "clGetDeviceInfo");
  return value;
}

template <class T>
T by_level(Test& t, T minimal, T quick, T full) {
  if (t.level() == Level::minimal) return minimal;
  return t.level() == Level::quick ? quick : full;
}

/// For a rule that the given version of OpenCL lifted.
Requirement platform_before(int major, int minor);
Requirement device_before(int major, int minor);

/// The option for OpenCL C 3.0 or 2.0. Throws Skip if the device has neither.
std::string modern_c_option(Test& t);

/// Throws Skip unless the arguments of a kernel may take that many bytes.
void require_parameter_size(Test& t, std::size_t bytes);

/// The largest value of size_t that both the host and the device have.
std::size_t largest_size(Test& t);

/// One work-item in one group, the only launch shape of many kernels.
Range single_item();

/// Enqueues on the test's queue, behind `awaited` if that is given, and does not wait.
void enqueue(Test& t, const cl::Kernel& kernel, const Range& range, const cl::Event& awaited = {});

/// In a format that every device with images has: a pixel is four cl_uint.
cl::Image2D make_image(const cl::Context& context, cl_mem_flags flags, std::vector<cl_uint> row);
cl::Sampler make_sampler(const cl::Context& context, cl_addressing_mode addressing,
                         cl_bool is_normalized = CL_FALSE);

/// Enqueues a command on the test's queue, with the given last three arguments.
using Enqueue = std::function<cl_int(cl_uint wait_count, const cl_event* wait_list, cl_event*)>;

/// Enqueues the command without an event, then behind each of two events in turn, and checks what
/// its event reports. Returns how often the command has run.
cl_uint expect_event_rules(Test& t, cl_command_type type, const Enqueue& enqueue_command);

inline constexpr cl_uint thread_count = 4;

/// Runs `body` on `thread_count` threads that start together, and throws again what one threw.
/// The threads must leave the Test alone.
void on_threads(const std::function<void(cl_uint thread)>& body);

}  // namespace utest::launching
