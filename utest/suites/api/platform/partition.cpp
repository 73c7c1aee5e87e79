#include "utest/suites/api/platform/partition.hpp"

#include <algorithm>

namespace utest::platform {
namespace {

bool can_split(Test& t, cl_device_partition_property scheme) {
  return t.capabilities().compute_units >= 2 && offers(t.device().id(), scheme) &&
         device_value<cl_uint>(t, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2;
}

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

Partition equally(cl_device_partition_property units) {
  return {CL_DEVICE_PARTITION_EQUALLY, units, 0};
}

Partition by_counts(const std::vector<cl_device_partition_property>& counts) {
  Partition partition{CL_DEVICE_PARTITION_BY_COUNTS};
  partition.insert(partition.end(), counts.begin(), counts.end());
  partition.insert(partition.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
  return partition;
}

Partition by_affinity(cl_device_affinity_domain domain) {
  return {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, static_cast<cl_device_partition_property>(domain),
          0};
}

cl_uint compute_units(cl_device_id device) {
  return device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

bool offers(cl_device_id device, cl_device_partition_property scheme) {
  const Partition schemes = cl::Device(device, true).getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
  return std::ranges::count(schemes, scheme) != 0;
}

void need_scheme(Test& t, cl_device_partition_property scheme) {
  need(can_split(t, scheme), "a device that can be partitioned in that way");
}

std::vector<cl::Device> sub_devices(cl_device_id parent, const Partition& partition) {
  cl_uint count = 0;
  check_call(clCreateSubDevices(parent, partition.data(), 0, nullptr, &count),
             "clCreateSubDevices");
  if (count == 0) throw Failure({.subject = "a partition has at least one sub-device"});
  std::vector<cl_device_id> ids(count);
  check_call(clCreateSubDevices(parent, partition.data(), count, ids.data(), nullptr),
             "clCreateSubDevices");
  std::vector<cl::Device> devices;
  for (cl_device_id id : ids)
    devices.push_back(created<cl::Device>(id, CL_SUCCESS, "clCreateSubDevices"));
  return devices;
}

std::vector<cl::Device> two_sub_devices(Test& t) {
  const cl_uint half = t.capabilities().compute_units / 2;
  const bool can_count = can_split(t, CL_DEVICE_PARTITION_BY_COUNTS);
  need(can_count || can_split(t, CL_DEVICE_PARTITION_EQUALLY), "sub-devices");
  std::vector<cl::Device> devices =
      sub_devices(t.device().id(), can_count ? by_counts({half, half}) : equally(half));
  if (devices.size() < 2) throw Failure({.subject = "halving a device gives two sub-devices"});
  devices.resize(2);
  return devices;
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
