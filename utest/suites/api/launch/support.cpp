#include "utest/suites/api/launch/support.hpp"

#include <fmt/format.h>

#include <future>
#include <latch>
#include <limits>
#include <thread>

namespace utest::launching {

void require_parameter_size(Test& t, std::size_t bytes) {
  need(device_value<std::size_t>(t, CL_DEVICE_MAX_PARAMETER_SIZE) >= bytes,
       fmt::format("{} bytes of kernel arguments", bytes));
}

std::size_t largest_size(Test& t) {
  if (device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS) == 32) return CL_UINT_MAX;
  return std::numeric_limits<std::size_t>::max();
}

Range single_item() {
  return {.global = {1}, .local = {1}};
}

void enqueue(Test& t, const cl::Kernel& kernel, const Range& range, const cl::Event& awaited) {
  std::vector<cl::Event> wait_list;
  if (awaited() != nullptr) wait_list.push_back(awaited);
  t.queue().enqueueNDRangeKernel(kernel, range.offset, range.global, range.local, &wait_list);
}

Backlog::Backlog(Test& t) : gate_(t) {
  const std::size_t size = t.by_level(1 << 10, 8 << 20, 8 << 20);
  scratch_ = cl::Buffer(t.context(), CL_MEM_READ_WRITE, size);
  const std::vector<cl::Event> held{gate_.event()};
  for (int round = 0; round < 4; ++round)
    t.queue().enqueueFillBuffer(scratch_, cl_uint16{}, 0, size, &held);
}

cl::Image2D make_image(const cl::Context& context, cl_mem_flags flags, Words row) {
  const cl::ImageFormat format(CL_RGBA, CL_UNSIGNED_INT32);
  return {context, flags | CL_MEM_COPY_HOST_PTR, format, row.size() / 4, 1, 0, row.data()};
}

Words first_pixel(const cl::CommandQueue& queue, const cl::Image2D& image) {
  Words pixel(4);
  queue.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, {1, 1, 1}, 0, 0, pixel.data());
  return pixel;
}

cl::Sampler make_sampler(const cl::Context& context, cl_addressing_mode addressing,
                         cl_bool is_normalized) {
  cl_int status = status_not_written;
  cl_sampler sampler =
      clCreateSampler(context(), is_normalized, addressing, CL_FILTER_NEAREST, &status);
  check_call(status, "clCreateSampler");
  return cl::Sampler(sampler);
}

cl_uint expect_event_rules(Test& t, cl_command_type type, const Enqueue& enqueue_command) {
  check_call(enqueue_command(0, nullptr, nullptr), "enqueuing without an event");
  t.queue().finish();
  cl_uint runs = 1;

  for (const bool is_first_late : {true, false}) {
    Gate late(t);
    Gate early(t.context());
    std::array<cl_event, 2> wait_list{early.event()(), late.event()()};
    if (is_first_late) std::swap(wait_list[0], wait_list[1]);
    cl::Event event;
    check_call(enqueue_command(2, wait_list.data(), &event()), "enqueuing with an event");
    wait_list = {};
    ++runs;

    early.open();
    t.queue().flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));  // Time to start too early.
    const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    t.expect(status == CL_QUEUED || status == CL_SUBMITTED,
             "a command waits for every event of its list", {{"status", Value::of(status)}});
    late.open();
    wait_for({event});
    t.expect_equal(event.getInfo<CL_EVENT_COMMAND_TYPE>(), type, {"CL_EVENT_COMMAND_TYPE"});
  }
  return runs;
}

void on_threads(const std::function<void(cl_uint thread)>& body) {
  std::latch start(thread_count);
  std::vector<std::future<void>> threads;
  for (cl_uint thread = 0; thread < thread_count; ++thread) {
    threads.push_back(std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      body(thread);
    }));
  }
  for (std::future<void>& thread : threads)
    thread.get();
}

}  // namespace utest::launching
