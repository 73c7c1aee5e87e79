// The queries of clGetPlatformInfo.
#include "utest/suites/api/platform/description.hpp"

namespace utest::platform {
namespace {

void platform_profile(Test& t, const Query& query) {
  profile(t, query);
  if (!t.capabilities().full_profile) return;
  t.expect_text(query_text(t, query), "FULL_PROFILE", "the profile of a full device's platform");
}

void platform_numeric_version(Test& t, const Query& query) {
  t.expect_text(text_of(unpacked(query_value<cl_version>(t, query))),
                text_of(t.capabilities().platform_version), "the numeric version");
}

void platform_extension_array(Test& t, const Query& query) {
  expect_same_names(t, names_of(query_descriptions(t, query)),
                    names_in(platform_text(t.device().platform(), CL_PLATFORM_EXTENSIONS)));
}

void host_timer_resolution(Test& t, const Query& query) {
  const auto resolution = query_value<cl_ulong>(t, query);
  t.expect(resolution >> 32 == 0, "the resolution is a number of nanoseconds that a timer can have",
           {{"resolution", Value::of(resolution)}});
  if (t.capabilities().platform_version < Version{3, 0}) {
    t.expect(resolution != 0, "OpenCL 2.1 and 2.2 have timers");
  }
}

void icd_suffix(Test& t, const Query& query) {
  const Names extensions = names_in(platform_text(t.device().platform(), CL_PLATFORM_EXTENSIONS));
  need(extensions.contains("cl_khr_icd"), "cl_khr_icd");
  any_text(t, query);
}

Requirement platform_from(Version version) {
  return {"OpenCL " + text_of(version),
          [=](const Capabilities& device) { return device.platform_version >= version; }};
}

const std::vector<Description> platform_descriptions{
    {PARAMETER(CL_PLATFORM_PROFILE), platform_profile},
    {PARAMETER(CL_PLATFORM_VERSION), version_string},
    {PARAMETER(CL_PLATFORM_NAME), any_text},
    {PARAMETER(CL_PLATFORM_VENDOR), any_text},
    {PARAMETER(CL_PLATFORM_EXTENSIONS), extension_string},
    {PARAMETER(CL_PLATFORM_ICD_SUFFIX_KHR), icd_suffix},
    {PARAMETER(CL_PLATFORM_HOST_TIMER_RESOLUTION), host_timer_resolution, {platform_from({2, 1})}},
    {PARAMETER(CL_PLATFORM_NUMERIC_VERSION), platform_numeric_version, {platform_from({3, 0})}},
    {PARAMETER(CL_PLATFORM_EXTENSIONS_WITH_VERSION),
     platform_extension_array,
     {platform_from({3, 0})}},
};

const Register platform_tests{
    {.name = "api.platform.info",
     .rule = "The answer has the form that the table of platform queries gives, and agrees with "
             "the other queries that say the same.",
     .covers = {"cl_khr_icd"}},
    platform_descriptions,
    [](Test& t, const Description& row) {
      row.check(t, UTEST_QUERY(clGetPlatformInfo, t.device().platform(), row.name.code));
    }};

struct GetPlatformInfo : Call {
  using Call::Call;
  Answer make() override {
    std::array<char, 64> text{};
    return {clGetPlatformInfo(t.device().platform(), name, text.size(), text.data(), nullptr)};
  }

  cl_platform_info name = CL_PLATFORM_PROFILE;
};

// What a NULL platform means is up to the implementation.
const RegisterMistakes<GetPlatformInfo> mistakes{
    {.name = "api.get_platform_info", .function = "clGetPlatformInfo"},
    {{.name = "unknown_name",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The name must be one of the function's queries.",
      .make = [](GetPlatformInfo& c) { c.name = unassigned_name; }},
     {.name = "name_of_other_object",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The name must be one of the function's queries.",
      .make = [](GetPlatformInfo& c) { c.name = CL_DEVICE_PROFILE; }}}};

void shared_extensions(Test& t) {
  std::set<std::string> shared = t.capabilities().extensions;
  for (cl_device_id device : devices_of_type(t, CL_DEVICE_TYPE_ALL)) {
    const Names own = names_in(device_text(device, CL_DEVICE_EXTENSIONS));
    std::erase_if(shared, [&](const std::string& name) { return !own.contains(name); });
  }
  expect_includes(t, unique(names_in(platform_text(t.device().platform(), CL_PLATFORM_EXTENSIONS))),
                  shared, "the platform lists what all its devices support");
}

const Register shared_extensions_test{
    {.name = "api.platform.shared_extensions",
     .rule = "CL_PLATFORM_EXTENSIONS includes each extension that all the devices support.",
     .needs = {platform_from({3, 0})}},
    shared_extensions};

}  // namespace
}  // namespace utest::platform
