#include <fmt/format.h>

#include <algorithm>

#include "utest/features.hpp"
#include "utest/query.hpp"

namespace utest {
namespace {

/// For a feature that was required from version `since` until OpenCL 3.0 made it optional.
template <class T>
bool reports(Test& t, cl_device_info name, Version since, T bits = static_cast<T>(-1)) {
  if (version_of(t) < Version{3, 0}) return version_of(t) >= since;
  return (device_value<T>(t, name) & bits) != 0;
}

bool lists(Test& t, const char* extension) {
  return t.capabilities().extensions.contains(extension);
}

bool has_il_programs(Test& t) {
  if (version_of(t) < Version{2, 1}) return lists(t, "cl_khr_il_program");
  return !device_text(t.device().id(), CL_DEVICE_IL_VERSION).empty();
}

bool has_timers(Test& t) {
  const Version version = t.capabilities().platform_version;
  if (version < Version{3, 0}) return version >= Version{2, 1};
  cl_ulong resolution = 0;
  check_call(clGetPlatformInfo(t.device().platform(), CL_PLATFORM_HOST_TIMER_RESOLUTION,
                               sizeof resolution, &resolution, nullptr),
             "clGetPlatformInfo");
  return resolution != 0;
}

}  // namespace

void need(bool is_met, const std::string& what) {
  if (!is_met) throw Skip("needs " + what);
}

Version version_of(Test& t) {
  return std::min(t.capabilities().version, t.capabilities().platform_version);
}

std::size_t largest_type_size(Test& t) {
  return needs::int64().is_met(t.capabilities()) ? sizeof(cl_long16) : sizeof(cl_int16);
}

std::string language_option(Version version) {
  return fmt::format("-cl-std=CL{}.{}", version.major, version.minor);
}

void need(Test& t, const Feature& feature) {
  need(feature.is_present(t), feature.name);
}

void need_absent(Test& t, const Feature& feature) {
  need(!feature.is_present(t), std::string("a device without ") + feature.name);
}

std::string modern_language_option(Test& t) {
  return version_of(t) >= Version{3, 0} ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

namespace features {

constinit const Feature images{"image support", [](Test& t) { return t.capabilities().images; }};

constinit const Feature read_write_images{
    "read-write images", [](Test& t) {
      if (version_of(t) < Version{3, 0} && !t.capabilities().images) return false;
      return reports<cl_uint>(t, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, {2, 0});
    }};

constinit const Feature image_from_buffer{
    "2D images from buffers", [](Test& t) {
      if (version_of(t) < Version{3, 0} && !t.capabilities().images) return false;
      return reports<cl_uint>(t, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, {2, 0});
    }};

constinit const Feature depth_images{"depth images",
                                     [](Test& t) { return lists(t, "cl_khr_depth_images"); }};

constinit const Feature image_3d_writes{"writes to 3D images",
                                        [](Test& t) { return lists(t, "cl_khr_3d_image_writes"); }};

constinit const Feature fp16{"cl_khr_fp16", [](Test& t) { return lists(t, "cl_khr_fp16"); }};

constinit const Feature fp64{
    "double precision",
    [](Test& t) { return device_value<cl_device_fp_config>(t, CL_DEVICE_DOUBLE_FP_CONFIG) != 0; }};

constinit const Feature int64{"64-bit integers",
                              [](Test& t) { return needs::int64().is_met(t.capabilities()); }};

constinit const Feature svm{"shared virtual memory", [](Test& t) {
                              return reports<cl_bitfield>(t, CL_DEVICE_SVM_CAPABILITIES, {2, 0});
                            }};

constinit const Feature pipes{"pipes", [](Test& t) {
                                return reports<cl_bool>(t, CL_DEVICE_PIPE_SUPPORT, {2, 0});
                              }};

constinit const Feature device_queues{"on-device queues", [](Test& t) {
                                        return reports<cl_bitfield>(
                                            t, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, {2, 0},
                                            CL_DEVICE_QUEUE_SUPPORTED);
                                      }};

constinit const Feature replaceable_default_queue{
    "a replaceable default on-device queue", [](Test& t) {
      return reports<cl_bitfield>(t, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, {2, 1},
                                  CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    }};

constinit const Feature global_variables{
    "program scope global variables", [](Test& t) {
      return reports<std::size_t>(t, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, {2, 0});
    }};

constinit const Feature non_uniform_groups{
    "non-uniform work-groups", [](Test& t) {
      return reports<cl_bool>(t, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, {2, 0});
    }};

constinit const Feature collective_functions{
    "work-group collective functions", [](Test& t) {
      return reports<cl_bool>(t, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, {2, 0});
    }};

constinit const Feature generic_address_space{
    "the generic address space", [](Test& t) {
      return reports<cl_bool>(t, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, {2, 0});
    }};

constinit const Feature sub_groups{
    "sub-groups", [](Test& t) {
      return reports<cl_uint>(t, CL_DEVICE_MAX_NUM_SUB_GROUPS, {2, 1});
    }};

constinit const Feature il_programs{"programs in an intermediate language", has_il_programs};

// No query tells. OpenCL C cannot express such kernels, so only a device with no other language
// surely lacks them.
constinit const Feature program_initializers{
    "a language for program initialization kernels",
    [](Test& t) { return has_il_programs(t) || lists(t, "cl_ext_cxx_for_opencl"); }};

constinit const Feature timers{"device and host timer synchronization", has_timers};

}  // namespace features
}  // namespace utest
