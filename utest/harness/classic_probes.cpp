// The cl_check_ functions, which turn a test that returns for want of a feature into a skip.
#include "utest/harness/classic_state.hpp"
#include "utest/harness/image_format.hpp"
#include "utest_helper.hpp"

namespace utest::classic {
namespace {

/// Runs a function that throws Skip, and remembers the reason.
int probe(const std::function<void()>& require_feature) {
  try {
    require_feature();
    return 1;
  } catch (const Skip& skip) {
    running.failed_probe = skip.what();
    return 0;
  }
}

int probe_extensions(std::initializer_list<const char*> names) {
  std::vector<Requirement> requirements;
  for (const char* name : names)
    requirements.push_back(needs::extension(name));
  return cl_check(requirements);
}

/// Tests call the extension's query through a global, which a successful probe sets.
int probe_subgroups(std::initializer_list<const char*> further_extensions) {
  if (!probe_extensions({"cl_intel_subgroups"}) || !probe_extensions(further_extensions)) return 0;
  utestclGetKernelSubGroupInfoKHR = reinterpret_cast<clGetKernelSubGroupInfoKHR_cb*>(
      clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR"));
  if (utestclGetKernelSubGroupInfoKHR == nullptr) {
    fail({.subject = "a driver with cl_intel_subgroups has clGetKernelSubGroupInfoKHR"},
         Location::here());
  }
  return 1;
}

bool is_beignet(const Capabilities& device) {
  return device.version_text.find("beignet") != std::string::npos;
}

}  // namespace
}  // namespace utest::classic

using utest::classic::probe;
using utest::classic::probe_extensions;
using utest::classic::probe_subgroups;

int cl_check(const std::vector<utest::Requirement>& requirements) {
  return probe([&] { utest::require(cl_current_test().capabilities(), requirements); });
}

int cl_check_group_size(size_t size) {
  return probe(
      [&] { cl_current_test().device().require_group_size(size, cl::Kernel(kernel, true)); });
}

int cl_check_image_format(const cl_image_format& format) {
  return probe([&] { require_image_format(cl_current_test().device(), format, CL_MEM_READ_ONLY); });
}

int cl_check_double() {
  return cl_check({utest::needs::fp64()});
}

int cl_check_half() {
  return cl_check({utest::needs::fp16()});
}

int cl_check_subgroups() {
  return probe_subgroups({});
}

int cl_check_subgroups_short() {
  return probe_subgroups({"cl_intel_subgroups_short"});
}

int cl_check_reqd_subgroup() {
  return probe_subgroups({"cl_intel_required_subgroup_size"});
}

int cl_check_media_block_io() {
  return probe_subgroups({"cl_intel_media_block_io"});
}

int cl_check_motion_estimation() {
  return probe_extensions({"cl_intel_motion_estimation"});
}

int cl_check_device_side_avc_motion_estimation() {
  return probe_extensions({"cl_intel_device_side_avc_motion_estimation"});
}

int cl_check_ocl20(bool or_beignet) {
  const auto is_met = [or_beignet](const utest::Capabilities& about) {
    return about.c_versions.contains({2, 0}) || (or_beignet && utest::classic::is_beignet(about));
  };
  utest::classic::running.wants_c_2_0 =
      cl_current_test().capabilities().c_versions.contains({2, 0});
  return cl_check({utest::Requirement{"OpenCL C 2.0", is_met}});
}

int cl_check_beignet() {
  // Asked midway, this guards extra checks of Beignet's own, without which the test is complete.
  if (utest::classic::running.has_checked)
    return utest::classic::is_beignet(cl_current_test().capabilities()) ? 1 : 0;
  return cl_check({utest::Requirement{"the Beignet driver", utest::classic::is_beignet}});
}
