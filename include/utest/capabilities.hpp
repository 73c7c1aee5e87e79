// What a device says of itself, asked once, and the requirements that tests put on it.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace utest {

struct Version {
  int major = 0;
  int minor = 0;
  auto operator<=>(const Version&) const = default;
};

struct Capabilities {
  std::string platform_name;
  std::string platform_suffix;  ///< The vendor's short name for the ICD loader, such as "POCL".
  std::string name;
  std::string type;  ///< cpu, gpu, accelerator or custom
  std::string driver_version;
  std::string version_text;
  Version platform_version;
  Version version;
  std::set<Version> c_versions;
  std::set<std::string> extensions;
  std::set<std::string> c_features;

  bool full_profile = false;
  bool little_endian = false;
  bool compiler = false;
  bool images = false;
  bool out_of_order_queue = false;

  /// The cl_device_fp_config of each type; 0 if the device lacks it.
  std::uint64_t half_config = 0;
  std::uint64_t float_config = 0;
  std::uint64_t double_config = 0;

  std::uint64_t compute_units = 0;
  std::uint64_t max_work_group_size = 0;
  std::vector<std::uint64_t> max_work_item_sizes;
  std::uint64_t global_memory = 0;
  std::uint64_t local_memory = 0;
  std::uint64_t max_allocation = 0;
  std::uint64_t base_address_alignment = 0;  ///< In bytes.
  std::uint64_t max_image_width = 0;
  std::uint64_t max_image_height = 0;

  /// Queries that the driver refused or answered in the wrong form. Their fields stay empty.
  std::vector<std::string> failed_queries;
};

struct Requirement {
  std::string name;  ///< Completes the sentence "needs …".
  std::function<bool(const Capabilities&)> is_met;
};

bool meets(const Capabilities& capabilities, const std::vector<Requirement>& requirements);

/// Throws Skip, naming every requirement that the device does not meet.
void require(const Capabilities& capabilities, const std::vector<Requirement>& requirements);

namespace needs {

Requirement extension(const std::string& name);
Requirement c_feature(const std::string& name);
Requirement opencl(int major, int minor);
/// For a rule that this version lifted.
Requirement platform_before(int major, int minor);
Requirement device_before(int major, int minor);
Requirement compiler();
Requirement images();
Requirement out_of_order_queue();
Requirement little_endian();
Requirement int64();
Requirement fp16();
Requirement fp64();
/// Sub-groups in any form: cl_khr_subgroups, __opencl_c_subgroups or cl_intel_subgroups.
Requirement subgroups();
Requirement local_memory(std::uint64_t bytes);
Requirement work_group_size(std::uint64_t items);

}  // namespace needs

/// The -cl-std option, if any, under which the device offers its sub-group functions.
std::string subgroup_build_options(const Capabilities& capabilities);

}  // namespace utest
