// OpenCL C: the predefined macros, and those of features and extensions, under each -cl-std.
#include <fmt/format.h>

#include <map>
#include <optional>

#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

constexpr cl_int undefined = -1;

struct Language {
  std::string name;
  std::optional<Version> version;  ///< Without one, there is no -cl-std.
};

const std::vector<Language> languages{{"default", std::nullopt}, {"cl1_1", Version{1, 1}},
                                      {"cl1_2", Version{1, 2}},  {"cl2_0", Version{2, 0}},
                                      {"cl3_0", Version{3, 0}},  {"cl3_1", Version{3, 1}}};
const std::vector<Language> languages_with_features(languages.end() - 2, languages.end());
const std::vector<Language> optional_languages(languages.end() - 3, languages.end());

const std::vector<Version> numbered_versions{{1, 0}, {1, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 1}};

const std::set<std::string> standard_features{
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_device_enqueue",
    "__opencl_c_ext_image_unorm_int_2_101010",
    "__opencl_c_ext_image_unsigned_10x6_12x4_14x2",
    "__opencl_c_fp64",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_kernel_clock_scope_device",
    "__opencl_c_kernel_clock_scope_sub_group",
    "__opencl_c_kernel_clock_scope_work_group",
    "__opencl_c_pipes",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
};

/// The extensions that change the language, each with the oldest version that must announce it.
const std::map<std::string, Version> language_extensions{
    {"cl_khr_3d_image_writes", {1, 1}},
    {"cl_khr_async_work_group_copy_fence", {1, 2}},
    {"cl_khr_byte_addressable_store", {1, 1}},
    {"cl_khr_depth_images", {1, 2}},
    {"cl_khr_extended_async_copies", {1, 2}},
    {"cl_khr_extended_bit_ops", {1, 2}},
    {"cl_khr_fp16", {1, 1}},
    {"cl_khr_fp64", {1, 1}},
    {"cl_khr_gl_msaa_sharing", {1, 2}},
    {"cl_khr_global_int32_base_atomics", {1, 1}},
    {"cl_khr_global_int32_extended_atomics", {1, 1}},
    {"cl_khr_int64_base_atomics", {1, 1}},
    {"cl_khr_int64_extended_atomics", {1, 1}},
    {"cl_khr_integer_dot_product", {3, 0}},
    {"cl_khr_kernel_clock", {3, 0}},
    {"cl_khr_local_int32_base_atomics", {1, 1}},
    {"cl_khr_local_int32_extended_atomics", {1, 1}},
    {"cl_khr_mipmap_image", {2, 0}},
    {"cl_khr_mipmap_image_writes", {2, 0}},
    {"cl_khr_subgroup_ballot", {2, 0}},
    {"cl_khr_subgroup_clustered_reduce", {2, 0}},
    {"cl_khr_subgroup_extended_types", {2, 0}},
    {"cl_khr_subgroup_non_uniform_arithmetic", {2, 0}},
    {"cl_khr_subgroup_non_uniform_vote", {2, 0}},
    {"cl_khr_subgroup_rotate", {2, 0}},
    {"cl_khr_subgroup_shuffle", {2, 0}},
    {"cl_khr_subgroup_shuffle_relative", {2, 0}},
    {"cl_khr_subgroups", {2, 0}},
    {"cl_khr_work_group_uniform_arithmetic", {2, 0}},
};

std::string macro_of(Version version) {
  return fmt::format("CL_VERSION_{}_{}", version.major, version.minor);
}

cl_int number_of(Version version) {
  return 100 * version.major + 10 * version.minor;
}

/// What the compiler defines under one version of the language. One program serves every test.
class Macros {
 public:
  Macros(Test& t, const Language& language) : t_(t), version_(listed_version(t, language)) {
    t.require_online_compiler();
    std::map<std::string, std::string> expressions;
    for (const char* name :
         {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__", "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__"})
      expressions[name] = name;
    for (const Version version : numbered_versions)
      expressions[macro_of(version)] = macro_of(version);
    for (const std::string& feature : standard_features)
      expressions[feature] = feature + " + 0";
    for (const auto& [extension, since] : language_extensions)
      expressions[extension] = "1";  // Its value is not specified.
    expressions["NULL"] = "(global int *)0 == NULL";
    if (version_ < Version{2, 0}) expressions.erase("NULL");

    std::string text = "kernel void report(global int *out) {\n";
    for (const auto& [name, expression] : expressions) {
      text += fmt::format("#ifdef {}\n  *out++ = {};\n#else\n  *out++ = {};\n#endif\n", name,
                          expression, undefined);
    }
    const std::string options = language.version ? language_option(version_) : "";
    const cl::Program program = t.device().build({"the macros", text + "}\n", options});
    const std::vector<cl_int> report = report_of(t.device(), program, expressions.size());
    auto value = report.begin();
    for (const auto& [name, expression] : expressions)
      values_[name] = *value++;
  }

  [[nodiscard]] Version version() const { return version_; }
  [[nodiscard]] cl_int value(const std::string& name) const { return values_.at(name); }

  void expect(const std::string& name, cl_int expected, Location where = Location::here()) const {
    t_.subcase("macro", name, [&] {
      t_.expect_equal(value(name), expected, {name + ", or -1 if it is undefined"}, where);
    });
  }
  void expect_flag(const std::string& name, bool is_set, Location where = Location::here()) const {
    expect(name, is_set ? 1 : undefined, where);
  }

 private:
  static Version listed_version(Test& t, const Language& language) {
    const std::set<Version>& listed = t.capabilities().c_versions;
    const Version version = language.version.value_or(Version{1, listed.contains({1, 2}) ? 2 : 1});
    if (listed.contains(version)) return version;
    throw Skip(fmt::format("needs OpenCL C {}.{}", version.major, version.minor));
  }

  Test& t_;
  Version version_;
  std::map<std::string, cl_int> values_;
};

void predefined(Test& t, const Language& language) {
  const Macros macros(t, language);
  const Capabilities& device = t.capabilities();
  if (device.version <= Version{2, 0}) {
    macros.expect("__OPENCL_VERSION__", number_of(device.version));
  } else {
    const cl_int value = macros.value("__OPENCL_VERSION__");
    t.subcase("macro", "__OPENCL_VERSION__", [&] {
      t.expect(value > 200, "__OPENCL_VERSION__ is above 200", {{"value", Value::of(value)}});
    });
  }
  for (const Version version : numbered_versions) {
    if (version <= macros.version()) macros.expect(macro_of(version), number_of(version));
  }
  if (macros.version() >= Version{1, 2}) {
    macros.expect("__OPENCL_C_VERSION__", number_of(macros.version()));
  }
  if (macros.version() >= Version{2, 0}) macros.expect_flag("NULL", true);
  macros.expect_flag("__ENDIAN_LITTLE__", device.little_endian);
  macros.expect_flag("__IMAGE_SUPPORT__", device.images);
}

const Register predefined_tests{
    {.name = "program.macros.predefined",
     .rule = "The predefined macros agree with the device and with -cl-std, whose default is the "
             "newest OpenCL C 1.x.",
     .batch = "program.macros"},
    languages,
    predefined};

void feature_macros(Test& t, const Language& language) {
  const Macros macros(t, language);
  for (const std::string& feature : standard_features)
    macros.expect_flag(feature, t.capabilities().c_features.contains(feature));
}

const Register feature_tests{
    {.name = "program.macros.features",
     .rule = "A feature's macro is 1 if CL_DEVICE_OPENCL_C_FEATURES lists it, and else undefined.",
     .batch = "program.macros"},
    languages_with_features,
    feature_macros};

void extensions(Test& t, const Language& language) {
  const Macros macros(t, language);
  for (const auto& [extension, since] : language_extensions) {
    const bool is_listed = t.capabilities().extensions.contains(extension);
    if (!is_listed || macros.version() >= since) macros.expect_flag(extension, is_listed);
  }
}

const Register extension_tests{
    {.name = "program.macros.extensions",
     .rule = "An extension of the language has a macro if and only if the device supports it.",
     .batch = "program.macros"},
    languages,
    extensions};

void unlisted_language(Test& t, const Language& language) {
  const Version version = *language.version;
  if (t.capabilities().c_versions.contains(version)) {
    throw Skip(fmt::format("needs a device without OpenCL C {}.{}", version.major, version.minor));
  }
  t.expect_status(try_build(created(t, value_source()), language_option(version).c_str()),
                  {CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS}, "clBuildProgram");
}

const Register unlisted_language_tests{
    {.name = "program.option.unlisted_language",
     .rule = "A build fails if -cl-std names a version that the device does not list."},
    optional_languages,
    unlisted_language};

void enable_extensions(Test& t) {
  std::string pragmas;
  for (const auto& [extension, since] : language_extensions) {
    if (since > Version{1, 2} || !t.capabilities().extensions.contains(extension)) continue;
    for (const char* behaviour : {"enable", "disable", "enable"})
      pragmas += fmt::format("#pragma OPENCL EXTENSION {} : {}\n", extension, behaviour);
  }
  pragmas += "#pragma OPENCL EXTENSION all : disable\n";
  expect_report(t, built(t, pragmas + value_source()), {default_value});
}

const Register enable_extensions_test{
    {.name = "program.directive.extension",
     .rule = "Each supported extension can be enabled and disabled, and all can be disabled."},
    enable_extensions};

}  // namespace
}  // namespace utest::programs
