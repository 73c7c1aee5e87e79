#include "utest/sub_devices.hpp"

#include <algorithm>

#include "utest/features.hpp"
#include "utest/mistakes.hpp"
#include "utest/query.hpp"

namespace utest {
namespace {

bool can_split(Test& t, cl_device_partition_property scheme) {
  return t.capabilities().compute_units >= 2 && offers_scheme(t.device().id(), scheme) &&
         device_value<cl_uint>(t, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2;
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

bool offers_scheme(cl_device_id device, cl_device_partition_property scheme) {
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

std::vector<cl::Device> two_sub_devices_for_commands(Test& t) {
  std::vector<cl::Device> devices = two_sub_devices(t);
  t.retire_worker();
  return devices;
}

}  // namespace utest
