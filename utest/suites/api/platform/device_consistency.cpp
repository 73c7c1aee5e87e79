// A device names a feature in up to three places: a query, an extension and a feature macro.
#include "utest/features.hpp"
#include "utest/suites/api/platform/description.hpp"

namespace utest::platform {
namespace {

const Requirement conformant_device{"a device that is not custom", [](const Capabilities& device) {
                                      return device.type != "custom";
                                    }};
const Requirement c_compiler{"a compiler for OpenCL C",
                             [](const Capabilities& device) { return !device.c_versions.empty(); }};

void expect_agreement(Test& t, const Feature& feature, const std::string& name, bool is_listed) {
  const bool is_present = feature.is_present(t);
  t.expect(is_listed == is_present, name + " is listed exactly if the device has " + feature.name,
           {{"listed", Value::of(is_listed ? "yes" : "no")},
            {"by its query", Value::of(is_present ? "yes" : "no")}});
}

// Extensions

struct RequiredExtensions {
  const char* name;
  std::set<std::string> extensions;
  std::vector<Requirement> needs;
};

const Requirement version_2_x{"OpenCL 2.0, 2.1 or 2.2",
                              [](const Capabilities& device) { return device.version.major == 2; }};

const std::vector<RequiredExtensions> required_extensions{
    {.name = "opencl_1_1",
     .extensions = {"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
                    "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
                    "cl_khr_local_int32_extended_atomics"},
     .needs = {needs::opencl(1, 1)}},
    {.name = "opencl_2_x",
     .extensions = {"cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"},
     .needs = {version_2_x, needs::images()}},
    {.name = "opencl_3_1",
     .extensions = {"cl_khr_device_uuid", "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product",
                    "cl_khr_spirv_queries", "cl_khr_subgroup_extended_types",
                    "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle",
                    "cl_khr_subgroup_shuffle_relative", "cl_khr_suggested_local_work_size"},
     .needs = {needs::opencl(3, 1)}},
};

const Register required_extension_tests{
    {.name = "api.device.required_extensions",
     .rule = "A device lists the extensions that its version of OpenCL took in.",
     .needs = {conformant_device}},
    required_extensions,
    [](Test& t, const RequiredExtensions& row) {
      expect_includes(t, t.capabilities().extensions, row.extensions,
                      "CL_DEVICE_EXTENSIONS has the required names");
    }};

struct FeatureName {
  std::string name;  ///< Without "cl_khr_" or "__opencl_c_".
  const Feature* feature;
  std::vector<Requirement> needs{};
};

const std::vector<FeatureName> feature_extensions{
    {"fp64", &features::fp64, {needs::opencl(1, 2)}},
    {"image2d_from_buffer", &features::image_from_buffer, {needs::opencl(3, 0)}},
};

const Register feature_extension_tests{
    {.name = "api.device.extension_matches_query",
     .rule = "The extension of an optional feature is listed exactly if the device has it."},
    feature_extensions,
    [](Test& t, const FeatureName& row) {
      const std::string name = "cl_khr_" + row.name;
      expect_agreement(t, *row.feature, name, t.capabilities().extensions.contains(name));
    }};

// Feature macros

/// The macro of an order or a scope speaks for both atomic operations and fences.
template <cl_bitfield bit>
constexpr Feature atomic_bit{
    "its bit in the capabilities of both atomics and fences", [](Test& t) {
      return (device_value<cl_bitfield>(t, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) &
              device_value<cl_bitfield>(t, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES) & bit) != 0;
    }};

const std::vector<FeatureName> feature_macros{
    {"3d_image_writes", &features::image_3d_writes},
    {"atomic_order_acq_rel", &atomic_bit<CL_DEVICE_ATOMIC_ORDER_ACQ_REL>},
    {"atomic_order_seq_cst", &atomic_bit<CL_DEVICE_ATOMIC_ORDER_SEQ_CST>},
    {"atomic_scope_device", &atomic_bit<CL_DEVICE_ATOMIC_SCOPE_DEVICE>},
    {"atomic_scope_all_devices", &atomic_bit<CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES>},
    {"device_enqueue", &features::device_queues},
    {"fp64", &features::fp64},
    {"generic_address_space", &features::generic_address_space},
    {"images", &features::images},
    {"int64", &features::int64},
    {"pipes", &features::pipes},
    {"program_scope_global_variables", &features::global_variables},
    {"read_write_images", &features::read_write_images},
    {"subgroups", &features::sub_groups},
    {"work_group_collective_functions", &features::collective_functions},
};

const Register feature_macro_tests{
    {.name = "api.device.macro_matches_query",
     .rule = "CL_DEVICE_OPENCL_C_FEATURES lists a feature exactly if the device has it.",
     .needs = {needs::opencl(3, 0), c_compiler}},
    feature_macros,
    [](Test& t, const FeatureName& row) {
      const std::string name = "__opencl_c_" + row.name;
      expect_agreement(t, *row.feature, name, t.capabilities().c_features.contains(name));
    }};

void newest_language(Test& t) {
  const std::string text = device_text(t.device().id(), CL_DEVICE_OPENCL_C_VERSION);
  need(parse_version(t, text, "OpenCL C ") > Version{1, 2}, "a default language after 1.2");
  // What OpenCL C 2.0 had, and a backwards compatible language must therefore keep.
  std::set<std::string> required{"__opencl_c_atomic_order_acq_rel",
                                 "__opencl_c_atomic_order_seq_cst",
                                 "__opencl_c_atomic_scope_device",
                                 "__opencl_c_atomic_scope_all_devices",
                                 "__opencl_c_device_enqueue",
                                 "__opencl_c_generic_address_space",
                                 "__opencl_c_pipes",
                                 "__opencl_c_program_scope_global_variables",
                                 "__opencl_c_work_group_collective_functions"};
  if (t.capabilities().images) {
    required.insert({"__opencl_c_3d_image_writes", "__opencl_c_read_write_images"});
  }
  expect_includes(t, t.capabilities().c_features, required, "the optional features are there");
}

const Register newest_language_test{
    {.name = "api.device.newest_language",
     .rule = "CL_DEVICE_OPENCL_C_VERSION is newer than 1.2 only with all the optional features.",
     .needs = {needs::opencl(3, 0), c_compiler}},
    newest_language};

void kernel_view(Test& t) {
  Buffer<cl_uchar> facts = t.output<cl_uchar>(2);
  t.run(t.kernel("api/platform/platform_basics.cl", "describe_device"), {1}, {facts});
  const Bytes seen = facts.read();
  t.expect_equal(device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS), seen[0],
                 {"CL_DEVICE_ADDRESS_BITS"});
  t.expect_equal(device_value<cl_bool>(t, CL_DEVICE_ENDIAN_LITTLE), seen[1],
                 {"CL_DEVICE_ENDIAN_LITTLE"});
}

const Register kernel_view_test{
    {.name = "api.device.kernel_view",
     .rule = "The width of addresses and the byte order that a device reports are its kernels'."},
    kernel_view};

// Features that build on others

constexpr Feature sub_group_extension{
    "cl_khr_subgroups",
    [](Test& t) { return t.capabilities().extensions.contains("cl_khr_subgroups"); }};
constexpr Feature wide_pointers{"64-bit pointers", [](Test& t) {
                                  return device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS) == 64;
                                }};

struct Dependency {
  const char* name;
  const Feature* feature;
  const Feature* basis;
  std::vector<Requirement> needs{needs::opencl(3, 0)};
};

const std::vector<Dependency> dependencies{
    {"fp64_needs_int64", &features::fp64, &features::int64, {}},
    {"wide_pointers_need_int64", &wide_pointers, &features::int64},
    {"device_queues_need_global_variables", &features::device_queues, &features::global_variables},
    {"read_write_images_need_images", &features::read_write_images, &features::images},
    {"3d_writes_need_images", &features::image_3d_writes, &features::images},
    {"image_from_buffer_needs_images", &features::image_from_buffer, &features::images},
    {"depth_images_need_images", &features::depth_images, &features::images},
    {"extension_needs_sub_groups", &sub_group_extension, &features::sub_groups},
};

void check_dependency(Test& t, const Dependency& row) {
  t.expect(!row.feature->is_present(t) || row.basis->is_present(t),
           std::string("a device with ") + row.feature->name + " has " + row.basis->name);
}

const Register dependency_tests{
    {.name = "api.device.dependency",
     .rule = "A device that reports a feature also reports the one that it builds on."},
    dependencies,
    check_dependency};

}  // namespace
}  // namespace utest::platform
