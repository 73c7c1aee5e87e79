// What the tests of arguments and launches share.
#pragma once

#include <functional>
#include <string>

#include "utest/features.hpp"
#include "utest/query.hpp"
#include "utest/test.hpp"
#include "utest/waiting.hpp"

namespace utest::launching {

using Words = std::vector<cl_uint>;

/// Throws Skip unless the arguments of a kernel may take that many bytes.
void require_parameter_size(Test& t, std::size_t bytes);

/// The largest value of size_t that both the host and the device have.
std::size_t largest_size(Test& t);

/// One work-item in one group, the only launch shape of many kernels.
Range single_item();

/// Enqueues on the test's queue, behind `awaited` if that is given, and does not wait.
void enqueue(Test& t, const cl::Kernel& kernel, const Range& range, const cl::Event& awaited = {});

/// Holds back the commands that follow it in the test's queue. Once started, it delays them for a
/// while longer but involves no user event, so that their objects may be released.
class Backlog {
 public:
  explicit Backlog(Test& t);
  void start() { gate_.open(); }

 private:
  cl::Buffer scratch_;
  Gate gate_;
};

/// In a format that every device with images has: a pixel is four cl_uint.
cl::Image2D make_image(const cl::Context& context, cl_mem_flags flags, Words row);
Words first_pixel(const cl::CommandQueue& queue, const cl::Image2D& image);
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
