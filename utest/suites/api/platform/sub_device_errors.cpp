// What clCreateSubDevices must refuse.
#include <algorithm>

#include "utest/suites/api/platform/partition.hpp"

namespace utest::platform {
namespace {

/// The list always has room for whatever a driver may make, whatever `room` says.
Answer try_partition(Test& t, cl_device_id device, const Partition& partition, cl_uint room) {
  std::vector<cl_device_id> ids(t.capabilities().compute_units + 2);
  const cl_int status = clCreateSubDevices(device, partition.data(), room, ids.data(), nullptr);
  std::erase(ids, nullptr);
  if (status == CL_SUCCESS) std::ranges::for_each(ids, clReleaseDevice);
  return {.status = status, .has_result = !ids.empty()};
}

struct CreateSubDevices : Call {
  using Call::Call;
  Answer make() override { return try_partition(t, device, partition, room); }

  cl_device_id device = t.device().id();
  const cl_uint units = t.capabilities().compute_units;
  Partition partition;
  cl_uint room = units + 2;
};

void halve_equally(CreateSubDevices& c) {
  need_scheme(c.t, CL_DEVICE_PARTITION_EQUALLY);
  c.partition = equally(c.units / 2);
}

void halve_by_counts(CreateSubDevices& c) {
  need_scheme(c.t, CL_DEVICE_PARTITION_BY_COUNTS);
  c.partition = by_counts({c.units / 2, c.units / 2});
}

void halve_either_way(CreateSubDevices& c) {
  halve_by_counts(c);
  halve_equally(c);
}

void ask_for_one_too_many(CreateSubDevices& c) {
  const auto most = device_value<cl_uint>(c.t, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  c.partition = by_counts(Partition(most + 1, 1));
}

const RegisterMistakes<CreateSubDevices> mistakes{
    {.name = "api.create_sub_devices", .function = "clCreateSubDevices"},
    {{.name = "null_device",
      .allowed = {CL_INVALID_DEVICE},
      .rule = "The device must be valid.",
      .make = [](CreateSubDevices& c) { c.device = nullptr; },
      .prepare = halve_equally},
     {.name = "no_scheme",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The properties must name a partition scheme.",
      .make = [](CreateSubDevices& c) { c.partition.assign(3, 0); },
      .prepare = halve_equally},
     {.name = "unknown_scheme",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The properties must name a partition scheme.",
      .make = [](CreateSubDevices& c) { c.partition[0] = unassigned_name; },
      .prepare = halve_equally},
     {.name = "two_schemes",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The properties can name only one partition scheme.",
      .make =
          [](CreateSubDevices& c) {
            const Partition second = by_counts({1, 1});
            c.partition.insert(c.partition.end() - 1, second.begin(), second.end() - 1);
          },
      .prepare = halve_either_way},
     {.name = "equally_zero",
      .allowed = {CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT},
      .rule = "A sub-device has at least one compute unit.",
      .make = [](CreateSubDevices& c) { c.partition = equally(0); },
      .prepare = halve_equally},
     {.name = "equally_too_large",
      .allowed = {CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT},
      .rule = "A sub-device has no more compute units than its parent.",
      .make = [](CreateSubDevices& c) { c.partition = equally(c.units + 1); },
      .prepare = halve_equally},
     {.name = "equally_too_little_room",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The list must have room for all the sub-devices.",
      .make = [](CreateSubDevices& c) { c.room = 1; },
      .prepare = halve_equally},
     {.name = "counts_too_little_room",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The list must have room for all the sub-devices.",
      .make = [](CreateSubDevices& c) { c.room = 1; },
      .prepare = halve_by_counts},
     {.name = "list_without_room",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The list must have room for all the sub-devices.",
      .make = [](CreateSubDevices& c) { c.room = 0; },
      .prepare = halve_by_counts},
     {.name = "too_many_sub_devices",
      .allowed = {CL_INVALID_DEVICE_PARTITION_COUNT},
      .rule = "There can be no more counts than CL_DEVICE_PARTITION_MAX_SUB_DEVICES.",
      .make = ask_for_one_too_many,
      .prepare = halve_by_counts},
     {.name = "total_too_large",
      .allowed = {CL_INVALID_DEVICE_PARTITION_COUNT},
      .rule = "The counts cannot add up to more than the parent's compute units.",
      .make = [](CreateSubDevices& c) { c.partition[2] = c.units - c.units / 2 + 1; },
      .prepare = halve_by_counts},
     {.name = "count_too_large",
      .allowed = {CL_INVALID_DEVICE_PARTITION_COUNT},
      .rule = "A sub-device has no more compute units than its parent.",
      .make = [](CreateSubDevices& c) { c.partition = by_counts({c.units + 1}); },
      .prepare = halve_by_counts},
     {.name = "negative_count",
      .allowed = {CL_INVALID_DEVICE_PARTITION_COUNT},
      .rule = "No count can be negative, even if the sum is in range.",
      .make =
          [](CreateSubDevices& c) {
            c.partition = by_counts({2, -1});
          },
      .prepare = halve_by_counts}}};

void unsupported_scheme(Test& t) {
  const std::pair<const char*, Partition> schemes[] = {
      {"equally", equally(1)},
      {"by_counts", by_counts({1})},
      {"by_affinity_domain", by_affinity(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)}};
  for (const auto& scheme : schemes) {
    t.subcase("scheme", scheme.first, [&] {
      cl_device_id device = t.device().id();
      need(!offers_scheme(device, scheme.second[0]), "a device without that scheme");
      // The implementation may know the scheme, and only this device be indivisible. And a device
      // that takes no sub-devices is asked for too many.
      std::vector<cl_int> allowed{CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED};
      if (scheme.second[0] == CL_DEVICE_PARTITION_BY_COUNTS) {
        allowed.push_back(CL_INVALID_DEVICE_PARTITION_COUNT);
      }
      expect_refusal(t, try_partition(t, device, scheme.second, t.capabilities().compute_units),
                     allowed, "clCreateSubDevices");
    });
  }
}

const Register unsupported_scheme_test{
    {.name = "api.create_sub_devices.error.unsupported_scheme",
     .rule = "A scheme that CL_DEVICE_PARTITION_PROPERTIES does not list is refused."},
    unsupported_scheme};

void unknown_domain(Test& t) {
  need_scheme(t, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  const Answer answer =
      try_partition(t, t.device().id(), by_affinity(1 << 20), t.capabilities().compute_units);
  expect_refusal(t, answer, {CL_INVALID_VALUE}, "clCreateSubDevices");
}

const Register unknown_domain_test{{.name = "api.create_sub_devices.error.unknown_domain",
                                    .rule = "The affinity domain must be one of the defined ones."},
                                   unknown_domain};

void beyond_sub_device(Test& t) {
  need_scheme(t, CL_DEVICE_PARTITION_BY_COUNTS);
  const cl::Device child = sub_devices(t.device().id(), by_counts({1, 1})).front();
  expect_refusal(t, try_partition(t, child(), by_counts({1, 1}), 2),
                 {CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT},
                 "clCreateSubDevices");
}

const Register beyond_sub_device_test{
    {.name = "api.create_sub_devices.error.beyond_sub_device",
     .rule = "A sub-device can hand out only its own compute units, not its parent's."},
    beyond_sub_device};

}  // namespace
}  // namespace utest::platform
