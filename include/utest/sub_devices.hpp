// Partitioning the device under test.
#pragma once

#include <vector>

#include "utest/test.hpp"

namespace utest {

using Partition = std::vector<cl_device_partition_property>;

Partition equally(cl_device_partition_property units);
Partition by_counts(const std::vector<cl_device_partition_property>& counts);
Partition by_affinity(cl_device_affinity_domain domain);

bool offers_scheme(cl_device_id device, cl_device_partition_property scheme);
/// Throws Skip unless the device under test can be split in two by `scheme`.
void need_scheme(Test& t, cl_device_partition_property scheme);

std::vector<cl::Device> sub_devices(cl_device_id parent, const Partition& partition);
/// Two sub-devices of the device under test, by any scheme. Throws Skip if there are none.
std::vector<cl::Device> two_sub_devices(Test& t);
/// The same, and no other test follows in this process. A driver's thread may release a queue
/// after the test has ended, and would crash the next test if its sub-device was deleted too early.
std::vector<cl::Device> two_sub_devices_for_commands(Test& t);

}  // namespace utest
