// Sub-devices, and other ways to get more than one device.
#pragma once

#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {

using Partition = std::vector<cl_device_partition_property>;

Partition equally(cl_device_partition_property units);
Partition by_counts(const std::vector<cl_device_partition_property>& counts);
Partition by_affinity(cl_device_affinity_domain domain);

cl_uint compute_units(cl_device_id device);
bool offers(cl_device_id device, cl_device_partition_property scheme);
/// Throws Skip unless the device under test can be split in two by `scheme`.
void need_scheme(Test& t, cl_device_partition_property scheme);

std::vector<cl::Device> sub_devices(cl_device_id parent, const Partition& partition);
/// Two sub-devices of the device under test, by any scheme. Throws Skip if there are none.
std::vector<cl::Device> two_sub_devices(Test& t);
/// The device under test and another of its platform. Throws Skip if there is none.
std::vector<cl::Device> two_root_devices(Test& t);
/// Root devices if there are two, else sub-devices.
std::vector<cl::Device> two_devices(Test& t);

/// The kernel triple_and_add, built for every device of `context`.
cl::Kernel triple_and_add_kernel(Test& t, const cl::Context& context);
/// What that kernel does.
void triple_and_add(std::vector<cl_uint>& values, cl_uint addend);
/// The number of values in every launch of it, since some drivers compile for each.
inline constexpr std::size_t launch_size = 64;
/// Runs that kernel on `queue`.
void expect_working_kernel(Test& t, const cl::Context& context, const cl::CommandQueue& queue);

}  // namespace utest::platform
