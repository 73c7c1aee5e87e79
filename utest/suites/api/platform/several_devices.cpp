// One context with two devices, which share its buffers, programs and events.
#include "utest/suites/api/platform/partition.hpp"
#include "utest/waiting.hpp"

namespace utest::platform {
namespace {

struct Pairing {
  const char* name;
  std::vector<cl::Device> (*devices)(Test&);
};

std::vector<cl::Device> parent_and_child(Test& t) {
  return {cl::Device(t.device().id(), true), two_sub_devices_for_commands(t).back()};
}

const std::vector<Pairing> pairings{{"root_devices", two_root_devices},
                                    {"sub_devices", two_sub_devices_for_commands},
                                    {"parent_and_child", parent_and_child}};

struct Pair {
  Pair(Test& t, const Pairing& pairing)
      : devices(pairing.devices(t)),
        context(new_context(t, devices)),
        queues{new_queue(context, devices[0]()), new_queue(context, devices[1]())} {}

  std::vector<cl::Device> devices;
  cl::Context context;
  std::array<cl::CommandQueue, 2> queues;
};

constexpr std::size_t buffer_size = launch_size * sizeof(cl_uint);

std::vector<cl_uint> read(const cl::CommandQueue& queue, const cl::Buffer& buffer) {
  std::vector<cl_uint> values(launch_size);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, buffer_size, values.data());
  return values;
}

void membership(Test& t, const Pairing& pairing) {
  const std::vector<cl::Device> devices = pairing.devices(t);
  const auto check = [&](const std::vector<cl::Device>& listed) {
    const cl::Context context = new_context(t, listed);
    const Query count = UTEST_QUERY(clGetContextInfo, context(), CL_CONTEXT_NUM_DEVICES);
    t.expect_equal(query_value<cl_uint>(t, count), 2, {"CL_CONTEXT_NUM_DEVICES"});
    const Query members = UTEST_QUERY(clGetContextInfo, context(), CL_CONTEXT_DEVICES);
    expect_same_devices(t, query_array<cl_device_id>(t, members), {devices[0](), devices[1]()},
                        "CL_CONTEXT_DEVICES has each device once");
    for (const cl::Device& device : devices) {
      const cl::CommandQueue queue = new_queue(context, device());
      const Query owner = UTEST_QUERY(clGetCommandQueueInfo, queue(), CL_QUEUE_DEVICE);
      t.expect(query_value<cl_device_id>(t, owner) == device(), "a queue names its own device");
    }
  };
  t.subcase("list", "plain", [&] { check(devices); });
  t.subcase("list", "duplicates", [&] { check({devices[1], devices[0], devices[1]}); });
}

const Register membership_tests{
    {.name = "api.several_devices.membership",
     .rule = "A context holds the devices and sub-devices that it was given, each once."},
    pairings,
    membership};

void shared_buffer(Test& t, const Pairing& pairing) {
  const Pair pair(t, pairing);
  std::vector<cl_uint> values = t.random().integers<cl_uint>(launch_size);
  const cl::Buffer buffer(pair.context, CL_MEM_COPY_HOST_PTR, buffer_size, values.data());
  // Each turn changes a part, so a device that keeps a stale copy of the rest is found out.
  constexpr std::size_t turns = 4;
  constexpr std::size_t part = launch_size / turns;
  for (std::size_t turn = 0; turn < turns; ++turn) {
    const cl::CommandQueue& writer = pair.queues[turn % 2];
    const std::vector<cl_uint> news = t.random().integers<cl_uint>(part);
    std::ranges::copy(news, values.begin() + turn * part);
    writer.enqueueWriteBuffer(buffer, CL_TRUE, turn * buffer_size / turns, buffer_size / turns,
                              news.data());
    writer.finish();
    t.expect_equal(read(pair.queues[1 - turn % 2], buffer), values,
                   {"the buffer as the other device reads it"});
  }
}

const Register shared_buffer_tests{
    {.name = "api.several_devices.shared_buffer",
     .rule = "What one device's finished commands wrote to a buffer, the other device sees."},
    pairings,
    shared_buffer};

void shared_program(Test& t, const Pairing& pairing) {
  const Pair pair(t, pairing);
  cl::Kernel kernel = triple_and_add_kernel(t, pair.context);
  std::vector<cl_uint> values = t.random().integers<cl_uint>(launch_size);
  const cl::Buffer buffer(pair.context, CL_MEM_COPY_HOST_PTR, buffer_size, values.data());

  // The gate holds the whole chain back, so only the events can put it in order.
  Gate gate(pair.context);
  std::vector<cl::Event> previous{gate.event()};
  for (cl_uint turn = 0; turn < 6; ++turn) {
    const cl::CommandQueue& queue = pair.queues[turn % 2];
    set_arguments(kernel, {buffer, turn});
    cl::Event event;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, launch_size, cl::NullRange, &previous,
                               &event);
    queue.flush();
    previous = {event};
    triple_and_add(values, turn);
  }
  gate.open();
  wait_for(previous);
  for (const cl::CommandQueue& queue : pair.queues)
    t.expect_equal(read(queue, buffer), values, {"the buffer after the devices took turns"});
}

const Register shared_program_tests{
    {.name = "api.several_devices.shared_program",
     .rule = "A program built for a context runs on each of its devices, and events order the "
             "commands of different devices."},
    pairings,
    shared_program};

}  // namespace
}  // namespace utest::platform
