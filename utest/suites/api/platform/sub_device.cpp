// Partitioning a device. Every test works with any number of compute units from two upwards.
#include <algorithm>

#include "utest/suites/api/platform/partition.hpp"

namespace utest::platform {
namespace {

using Units = std::vector<cl_device_partition_property>;

cl_uint most_sub_devices(Test& t) {
  return device_value<cl_uint>(t, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
}

Units units_of(const std::vector<cl::Device>& devices) {
  Units units;
  for (const cl::Device& device : devices)
    units.push_back(compute_units(device()));
  return units;
}

Partition partition_type(Test& t, const cl::Device& device) {
  Partition type = query_array<cl_device_partition_property>(
      t, UTEST_QUERY(clGetDeviceInfo, device(), CL_DEVICE_PARTITION_TYPE));
  // The zero that ends a list of counts may end the whole list too.
  if (std::ranges::count(type, 0) == 1 && type[0] == CL_DEVICE_PARTITION_BY_COUNTS) {
    type.push_back(0);
  }
  return type;
}

void expect_children(Test& t, cl_device_id parent, const std::vector<cl::Device>& children,
                     const Partition& partition) {
  std::set<cl_device_id> handles{parent};
  for (const cl::Device& child : children) {
    t.expect(handles.insert(child()).second, "each sub-device has a handle of its own");
    const Query parent_query = UTEST_QUERY(clGetDeviceInfo, child(), CL_DEVICE_PARENT_DEVICE);
    t.expect(query_value<cl_device_id>(t, parent_query) == parent,
             "CL_DEVICE_PARENT_DEVICE is the device that was partitioned");
    expect_list(t, partition_type(t, child), partition, "CL_DEVICE_PARTITION_TYPE");
    t.expect(device_value<cl_uint>(child(), CL_DEVICE_PARTITION_MAX_SUB_DEVICES) <=
                 compute_units(child()),
             "a sub-device has no more sub-devices than compute units");
  }
}

void check_partition(Test& t, cl_device_id parent, const Partition& partition, Units expected) {
  const std::vector<cl::Device> children = sub_devices(parent, partition);
  Units units = units_of(children);
  std::ranges::sort(units);
  std::ranges::sort(expected);
  expect_list(t, units, expected, "the compute units of the sub-devices");
  expect_children(t, parent, children, partition);
}

/// A driver may hold that a single piece is no partition.
void need_single_piece(Test& t, const Partition& partition) {
  cl_uint count = 0;
  const cl_int status = clCreateSubDevices(t.device().id(), partition.data(), 0, nullptr, &count);
  need(status != CL_DEVICE_PARTITION_FAILED, "partitions with a single sub-device");
}

void partition_equally(Test& t) {
  need_scheme(t, CL_DEVICE_PARTITION_EQUALLY);
  const cl_uint units = t.capabilities().compute_units;
  const auto check = [&](cl_uint each) {
    check_partition(t, t.device().id(), equally(each), Units(units / each, each));
  };
  const cl_uint smallest = units / (most_sub_devices(t) + 1) + 1;
  t.subcase("size", "smallest", [&] { check(smallest); });
  t.subcase("size", "half", [&] { check(std::max(units / 2, smallest)); });
  t.subcase("size", "over_half", [&] {
    need_single_piece(t, equally(units / 2 + 1));
    check(units / 2 + 1);
  });
}

const Register equally_test{
    {.name = "api.sub_device.equally",
     .rule = "CL_DEVICE_PARTITION_EQUALLY gives as many sub-devices of the size as fit. Each names "
             "its parent and the partition."},
    partition_equally};

void partition_by_counts(Test& t) {
  need_scheme(t, CL_DEVICE_PARTITION_BY_COUNTS);
  const cl_uint units = t.capabilities().compute_units;
  const auto check = [&](const Units& counts) {
    check_partition(t, t.device().id(), by_counts(counts), counts);
  };
  t.subcase("counts", "uneven", [&] { check({units - 1, 1}); });
  t.subcase("counts", "most", [&] { check(Units(std::min(units, most_sub_devices(t)), 1)); });
  t.subcase("counts", "single", [&] {
    need_single_piece(t, by_counts({1}));
    check({1});
  });
}

const Register by_counts_test{
    {.name = "api.sub_device.by_counts",
     .rule = "CL_DEVICE_PARTITION_BY_COUNTS gives a sub-device of each size. Each names its parent "
             "and the partition."},
    partition_by_counts};

struct Domain {
  const char* name;
  cl_device_affinity_domain bit;
};

/// From the outermost to the innermost.
constexpr Domain levels[] = {{"numa", CL_DEVICE_AFFINITY_DOMAIN_NUMA},
                             {"l4", CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
                             {"l3", CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE},
                             {"l2", CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
                             {"l1", CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE}};

std::vector<cl::Device> split_along(Test& t, cl_device_affinity_domain domain) {
  need((device_value<cl_bitfield>(t, CL_DEVICE_PARTITION_AFFINITY_DOMAIN) & domain) != 0,
       "that affinity domain");
  cl_uint count = 0;
  const Partition partition = by_affinity(domain);
  const cl_int status = clCreateSubDevices(t.device().id(), partition.data(), 0, nullptr, &count);
  need(status != CL_DEVICE_PARTITION_FAILED, "a device that spans several such domains");

  std::vector<cl::Device> children = sub_devices(t.device().id(), partition);
  std::uint64_t total = 0;
  for (const cl::Device& child : children) {
    t.expect(compute_units(child()) >= 1, "each sub-device has a compute unit");
    total += compute_units(child());
  }
  t.expect(total <= t.capabilities().compute_units, "the sub-devices share no compute unit");
  return children;
}

void partition_by_affinity(Test& t) {
  need_scheme(t, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  for (const Domain& level : levels) {
    t.subcase("domain", level.name, [&] {
      expect_children(t, t.device().id(), split_along(t, level.bit), by_affinity(level.bit));
    });
  }
  t.subcase("domain", "next", [&] {
    const auto children = split_along(t, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
    const Partition used = partition_type(t, children.front());
    const auto was_used = [&](const Domain& level) { return used == by_affinity(level.bit); };
    t.expect(std::ranges::any_of(levels, was_used),
             "CL_DEVICE_PARTITION_TYPE names the level that was chosen");
    expect_children(t, t.device().id(), children, used);
    const cl::Context context = new_context(t, {children.back()});
    expect_working_kernel(t, context, new_queue(context, children.back()()));
  });
}

const Register by_affinity_test{
    {.name = "api.sub_device.by_affinity_domain",
     .rule = "A partition by affinity domain gives disjoint sub-devices, which name their parent "
             "and the level that was used."},
    partition_by_affinity};

void nested(Test& t) {
  need_scheme(t, CL_DEVICE_PARTITION_BY_COUNTS);
  // Two compute units, which even the smallest device that can be partitioned has.
  need_single_piece(t, by_counts({2}));
  const cl::Device middle = sub_devices(t.device().id(), by_counts({2})).front();
  need(offers_scheme(middle(), CL_DEVICE_PARTITION_BY_COUNTS),
       "sub-devices that can be partitioned");
  check_partition(t, middle(), by_counts({1, 1}), {1, 1});

  const cl::Device leaf = sub_devices(middle(), by_counts({1, 1})).back();
  t.retire_worker();  // As two_sub_devices_for_commands does.
  const cl::Context context = new_context(t, {leaf});
  expect_working_kernel(t, context, new_queue(context, leaf()));
}

const Register nested_test{
    {.name = "api.sub_device.nested",
     .rule = "A sub-device can be partitioned again, and its own sub-devices run kernels."},
    nested};

void spare_room(Test& t) {
  need_scheme(t, CL_DEVICE_PARTITION_BY_COUNTS);
  std::vector<cl_device_id> ids(4);
  cl_uint count = 0;
  check_call(clCreateSubDevices(t.device().id(), by_counts({1, 1}).data(), 3, ids.data(), &count),
             "clCreateSubDevices");
  const auto first = created<cl::Device>(ids[0], CL_SUCCESS, "clCreateSubDevices");
  const auto second = created<cl::Device>(ids[1], CL_SUCCESS, "clCreateSubDevices");
  t.expect_equal(count, 2, {"num_devices_ret"});
  t.expect(ids[3] == nullptr, "nothing is written past num_devices");
}

const Register spare_room_test{
    {.name = "api.sub_device.spare_room",
     .rule = "clCreateSubDevices takes a list with more room than it needs, and counts what it "
             "made."},
    spare_room};

void same_abilities(Test& t) {
  const cl::Device child = two_sub_devices(t).back();
  const Parameter inherited[] = {PARAMETER(CL_DEVICE_PLATFORM),
                                 PARAMETER(CL_DEVICE_VENDOR_ID),
                                 PARAMETER(CL_DEVICE_PROFILE),
                                 PARAMETER(CL_DEVICE_VERSION),
                                 PARAMETER(CL_DEVICE_OPENCL_C_VERSION),
                                 PARAMETER(CL_DEVICE_EXTENSIONS),
                                 PARAMETER(CL_DEVICE_ADDRESS_BITS),
                                 PARAMETER(CL_DEVICE_ENDIAN_LITTLE),
                                 PARAMETER(CL_DEVICE_IMAGE_SUPPORT),
                                 PARAMETER(CL_DEVICE_COMPILER_AVAILABLE),
                                 PARAMETER(CL_DEVICE_SINGLE_FP_CONFIG),
                                 PARAMETER(CL_DEVICE_DOUBLE_FP_CONFIG),
                                 PARAMETER(CL_DEVICE_QUEUE_PROPERTIES),
                                 PARAMETER(CL_DEVICE_EXECUTION_CAPABILITIES),
                                 PARAMETER(CL_DEVICE_MEM_BASE_ADDR_ALIGN)};
  for (const Parameter& name : inherited) {
    t.subcase("query", std::string(name), [&] {
      expect_list(t, device_bytes(child(), name.code), device_bytes(t.device().id(), name.code),
                  "the sub-device's answer");
    });
  }
}

const Register same_abilities_test{
    {.name = "api.sub_device.same_abilities",
     .rule = "A sub-device can be used like its parent, and describes its abilities alike."},
    same_abilities};

void kernel_on_each(Test& t) {
  const std::vector<cl::Device> children = two_sub_devices_for_commands(t);
  for (std::size_t index = 0; index < children.size(); ++index) {
    t.subcase("sub_device", index, [&] {
      const cl::Context context = new_context(t, {children[index]});
      const cl::CommandQueue queue = new_queue(context, children[index]());
      const Query device = UTEST_QUERY(clGetCommandQueueInfo, queue(), CL_QUEUE_DEVICE);
      t.expect(query_value<cl_device_id>(t, device) == children[index](),
               "CL_QUEUE_DEVICE is the sub-device");
      expect_working_kernel(t, context, queue);
    });
  }
  t.subcase("sub_device", "parent", [&] { expect_working_kernel(t, t.context(), t.queue()); });
}

const Register kernel_test{
    {.name = "api.sub_device.kernel",
     .rule = "Each sub-device runs kernels in a context of its own, and the parent still does."},
    kernel_on_each};

void outlived_by_queue(Test& t) {
  std::vector<cl::Device> children = two_sub_devices_for_commands(t);
  cl_device_id released = children.front()();
  const cl::Context context = new_context(t, {children.front()});
  const cl::CommandQueue queue = new_queue(context, released);
  children.clear();
  // These would take over the memory of sub-devices that were deleted too early.
  children = two_sub_devices(t);
  for (const cl::Device& child : children)
    t.expect(child() != released, "no new sub-device has the handle of one that a queue holds");
  expect_working_queue(t, context, queue);
}

const Register outlived_by_queue_test{
    {.name = "api.sub_device.outlived_by_queue",
     .rule = "A released sub-device stays until the objects that are attached to it are released."},
    outlived_by_queue};

void not_a_root(Test& t) {
  const std::vector<cl_device_id> before = devices_of_type(t, CL_DEVICE_TYPE_ALL);
  const std::vector<cl::Device> children = two_sub_devices(t);
  expect_same_devices(t, devices_of_type(t, CL_DEVICE_TYPE_ALL), before,
                      "clGetDeviceIDs lists no sub-device");
  cl_int status = status_not_written;
  cl_context handle = clCreateContextFromType(platform_properties(t).data(), CL_DEVICE_TYPE_ALL,
                                              nullptr, nullptr, &status);
  const auto context = created<cl::Context>(handle, status, "clCreateContextFromType");
  for (cl_device_id member :
       query_array<cl_device_id>(t, UTEST_QUERY(clGetContextInfo, context(), CL_CONTEXT_DEVICES))) {
    t.expect(std::ranges::count(before, member) == 1, "a context from a type has no sub-device");
  }
}

const Register not_a_root_test{
    {.name = "api.sub_device.not_a_root",
     .rule = "Sub-devices appear neither in clGetDeviceIDs nor in a context made from a type."},
    not_a_root};

}  // namespace
}  // namespace utest::platform
