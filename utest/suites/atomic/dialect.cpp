#include "utest/suites/atomic/dialect.hpp"

#include <fmt/format.h>

#include "utest/features.hpp"

namespace utest::atomic {
namespace {

bool has_opencl_c_2(const Capabilities& device) {
  return device.c_versions.contains({2, 0});
}

Requirement optional_since_3(const std::string& feature) {
  return {feature, [feature](const Capabilities& device) {
            return has_opencl_c_3(device) ? device.c_features.contains(feature)
                                          : has_opencl_c_2(device);
          }};
}

}  // namespace

Requirement c11_atomics() {
  return {"OpenCL C 2.0 or 3.0", [](const Capabilities& device) {
            return has_opencl_c_2(device) || has_opencl_c_3(device);
          }};
}

Requirement acquire_and_release() {
  return optional_since_3("__opencl_c_atomic_order_acq_rel");
}

Requirement sequential_consistency() {
  return optional_since_3("__opencl_c_atomic_order_seq_cst");
}

Requirement device_scope() {
  return optional_since_3("__opencl_c_atomic_scope_device");
}

Requirement all_devices_scope() {
  return optional_since_3("__opencl_c_atomic_scope_all_devices");
}

Requirement generic_pointers() {
  return optional_since_3("__opencl_c_generic_address_space");
}

Requirement program_scope_variables() {
  return optional_since_3("__opencl_c_program_scope_global_variables");
}

Requirement sub_group_scope() {
  return {"cl_khr_subgroups or __opencl_c_subgroups", [](const Capabilities& device) {
            return device.extensions.contains("cl_khr_subgroups") ||
                   device.c_features.contains("__opencl_c_subgroups");
          }};
}

std::vector<Requirement> wide_atomics() {
  return {needs::extension("cl_khr_int64_base_atomics"),
          needs::extension("cl_khr_int64_extended_atomics")};
}

bool has(Test& t, const Requirement& requirement) {
  return requirement.is_met(t.capabilities());
}

bool has_opencl_c_3(const Capabilities& device) {
  return device.c_versions.contains({3, 0});
}

std::string c11_option(Test& t) {
  return language_option(has_opencl_c_3(t.capabilities()) ? Version{3, 0} : Version{2, 0});
}

std::string extension_pragmas(Test& t) {
  std::string text;
  for (const char* extension :
       {"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
        "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
        "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_fp16", "cl_khr_fp64",
        "cl_khr_subgroups"}) {
    if (t.capabilities().extensions.contains(extension)) {
      text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension);
    }
  }
  return text;
}

}  // namespace utest::atomic
