#include "utest/suites/api/platform/partition.hpp"

namespace utest::platform {
namespace {

/// A device that can share a kernel's source and its data with the one under test.
cl_device_id find_partner(Test& t) {
  for (cl_device_id device : devices_of_type(t, CL_DEVICE_TYPE_ALL)) {
    const auto is = [&](cl_device_info name) { return device_value<cl_bool>(device, name) != 0; };
    if (device != t.device().id() && is(CL_DEVICE_AVAILABLE) && is(CL_DEVICE_COMPILER_AVAILABLE) &&
        is(CL_DEVICE_ENDIAN_LITTLE) == t.capabilities().little_endian) {
      return device;
    }
  }
  return nullptr;
}

}  // namespace

cl_uint compute_units(cl_device_id device) {
  return device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

std::vector<cl::Device> two_root_devices(Test& t) {
  cl_device_id partner = find_partner(t);
  need(partner != nullptr, "a second device in the platform");
  return {cl::Device(t.device().id(), true), cl::Device(partner, true)};
}

std::vector<cl::Device> two_devices(Test& t) {
  return find_partner(t) != nullptr ? two_root_devices(t) : two_sub_devices(t);
}

cl::Kernel triple_and_add_kernel(Test& t, const cl::Context& context) {
  t.require_online_compiler();
  t.device().rely_on(Ability::launch);
  const cl::Program program(context, load_source("api/platform/platform_basics.cl").text);
  check_call(clBuildProgram(program(), 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
  t.device().note_progress();
  return {program, "triple_and_add"};
}

void triple_and_add(std::vector<cl_uint>& values, cl_uint addend) {
  for (cl_uint& value : values)
    value = 3 * value + addend;
}

void expect_working_kernel(Test& t, const cl::Context& context, const cl::CommandQueue& queue) {
  std::vector<cl_uint> values = t.random().integers<cl_uint>(launch_size);
  const std::size_t size = values.size() * sizeof(cl_uint);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, size, values.data());
  const cl_uint addend = 7;
  launch(t.device(), queue, triple_and_add_kernel(t, context), {launch_size}, {buffer, addend});
  std::vector<cl_uint> results(values.size());
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size, results.data());
  triple_and_add(values, addend);
  t.expect_equal(results, values, {"the kernel's results"});
}

}  // namespace utest::platform
