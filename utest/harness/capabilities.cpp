#include "utest/capabilities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/finding.hpp"
#include "utest/harness/features.hpp"
#include "utest/harness/text.hpp"

namespace utest {

bool meets(const Capabilities& capabilities, const std::vector<Requirement>& requirements) {
  const auto is_met = [&](const Requirement& requirement) {
    return requirement.is_met(capabilities);
  };
  return std::ranges::all_of(requirements, is_met);
}

void require(const Capabilities& capabilities, const std::vector<Requirement>& requirements) {
  std::vector<std::string> missing;
  for (const Requirement& requirement : requirements) {
    if (!requirement.is_met(capabilities)) missing.push_back(requirement.name);
  }
  if (!missing.empty()) throw Skip(fmt::format("needs {}", fmt::join(missing, " and ")));
}

namespace needs {

Requirement extension(const std::string& name) {
  return {name, [name](const Capabilities& device) { return device.extensions.contains(name); }};
}

Requirement c_feature(const std::string& name) {
  return {name, [name](const Capabilities& device) { return device.c_features.contains(name); }};
}

Requirement opencl(int major, int minor) {
  return {fmt::format("OpenCL {}.{}", major, minor), [=](const Capabilities& device) {
            return std::min(device.version, device.platform_version) >= Version{major, minor};
          }};
}

Requirement platform_before(int major, int minor) {
  const Version version{major, minor};
  return {fmt::format("a platform older than OpenCL {}.{}", major, minor),
          [=](const Capabilities& device) { return device.platform_version < version; }};
}

Requirement device_before(int major, int minor) {
  const Version version{major, minor};
  return {fmt::format("a device older than OpenCL {}.{}", major, minor),
          [=](const Capabilities& device) { return device.version < version; }};
}

Requirement compiler() {
  return {"an online compiler", &Capabilities::compiler};
}

Requirement images() {
  return {"image support", &Capabilities::images};
}

Requirement out_of_order_queue() {
  return {"out-of-order queues", &Capabilities::out_of_order_queue};
}

Requirement little_endian() {
  return {"a little-endian device", &Capabilities::little_endian};
}

Requirement int64() {
  return {"64-bit integers", [](const Capabilities& device) {
            return device.full_profile || device.extensions.contains("cles_khr_int64");
          }};
}

Requirement fp16() {
  return extension("cl_khr_fp16");
}

Requirement fp64() {
  return extension("cl_khr_fp64");
}

Requirement subgroups() {
  return {"cl_khr_subgroups, __opencl_c_subgroups or cl_intel_subgroups",
          [](const Capabilities& device) {
            return device.extensions.contains("cl_khr_subgroups") ||
                   device.c_features.contains("__opencl_c_subgroups") ||
                   device.extensions.contains("cl_intel_subgroups");
          }};
}

Requirement local_memory(std::uint64_t bytes) {
  return {fmt::format("{} bytes of local memory", bytes),
          [=](const Capabilities& device) { return device.local_memory >= bytes; }};
}

Requirement work_group_size(std::uint64_t items) {
  return {fmt::format("work-groups of {} items", items), [=](const Capabilities& device) {
            return device.max_work_group_size >= items && device.max_work_item_sizes.at(0) >= items;
          }};
}

}  // namespace needs

std::string subgroup_build_options(const Capabilities& capabilities) {
  if (capabilities.c_features.contains("__opencl_c_subgroups")) return "-cl-std=CL3.0";
  if (capabilities.extensions.contains("cl_khr_subgroups")) {
    if (capabilities.c_versions.contains({2, 0})) return "-cl-std=CL2.0";
    if (capabilities.c_versions.contains({3, 0})) return "-cl-std=CL3.0";
  }
  return "";  // Intel's extension works in OpenCL C 1.2.
}

std::set<std::string> short_features(const Capabilities& capabilities) {
  const std::vector<std::pair<const char*, Requirement>> known = {
      {"compiler", needs::compiler()},   {"fp16", needs::fp16()},
      {"fp64", needs::fp64()},           {"images", needs::images()},
      {"int64", needs::int64()},         {"out_of_order_queue", needs::out_of_order_queue()},
      {"subgroups", needs::subgroups()},
  };
  std::set<std::string> present;
  for (const auto& [name, requirement] : known) {
    if (requirement.is_met(capabilities)) present.insert(name);
  }
  return present;
}

bool has_feature(const Capabilities& capabilities, const std::string& name) {
  const std::string lower = lower_case(name);
  return capabilities.extensions.contains(name) || capabilities.extensions.contains(lower) ||
         capabilities.c_features.contains(lower) || short_features(capabilities).contains(lower);
}

}  // namespace utest
