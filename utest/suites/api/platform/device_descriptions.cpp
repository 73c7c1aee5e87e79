// The queries of clGetDeviceInfo that give a string, a list or a handle.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "utest/features.hpp"
#include "utest/suites/api/platform/description.hpp"

// OpenCL 3.1 and cl_khr_spirv_queries are newer than some headers.
#ifndef CL_DEVICE_SPIRV_CAPABILITIES
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES 0x12BB
#endif

namespace utest::platform {
namespace {

void owning_platform(Test& t, const Query& query) {
  t.expect(query_value<cl_platform_id>(t, query) == t.device().platform(),
           "it is the platform that lists the device");
}

void no_parent(Test& t, const Query& query) {
  t.expect(query_value<cl_device_id>(t, query) == nullptr, "a root device has no parent");
}

void work_item_sizes(Test& t, const Query& query) {
  const std::vector<std::size_t> sizes = query_array<std::size_t>(t, query);
  t.expect_equal(sizes.size(), device_value<cl_uint>(t, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS),
                 {"the number of sizes"});
  t.expect(std::ranges::count(sizes, 0) == 0, "each dimension takes at least one work-item");
  // The first answer was written over poison, and this one over zeros.
  expect_list(t, sizes, cl::Device(t.device().id(), true).getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>(),
              "the sizes of a second answer");
}

void partition_properties(Test& t, const Query& query) {
  const auto schemes = query_array<cl_device_partition_property>(t, query);
  t.expect(!schemes.empty(), "a device that cannot be partitioned answers with the value 0");
  for (const cl_device_partition_property scheme : schemes) {
    const bool is_core = scheme == CL_DEVICE_PARTITION_EQUALLY ||
                         scheme == CL_DEVICE_PARTITION_BY_COUNTS ||
                         scheme == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    const bool is_from_extension = scheme >= 0x4000 && scheme <= 0xFFFF;
    t.expect(scheme == 0 || is_core || is_from_extension, "each entry is a partition scheme",
             {{"entry", Value::of(scheme)}});
  }
}

void no_partition_type(Test& t, const Query& query) {
  const auto type = query_array<cl_device_partition_property>(t, query);
  t.expect(type.empty() || type.front() == 0, "a root device answers with nothing or with 0");
}

void device_numeric_version(Test& t, const Query& query) {
  t.expect_text(text_of(unpacked(query_value<cl_version>(t, query))),
                text_of(t.capabilities().version), "the numeric version");
}

void device_extension_array(Test& t, const Query& query) {
  expect_same_names(t, names_of(query_descriptions(t, query)),
                    names_in(device_text(t.device().id(), CL_DEVICE_EXTENSIONS)));
}

void built_in_kernel_array(Test& t, const Query& query) {
  expect_same_names(t, names_of(query_descriptions(t, query)),
                    names_in(device_text(t.device().id(), CL_DEVICE_BUILT_IN_KERNELS), ';'));
}

void language_string(Test& t, const Query& query) {
  const std::string text = query_text(t, query);
  if (text.empty() && (!t.capabilities().compiler || t.capabilities().type == "custom")) return;
  const Version device = t.capabilities().version;
  const Version least = device.major == 2 ? Version{2, 0} : std::min(device, Version{1, 2});
  t.expect(parse_version(t, text, "OpenCL C ") >= least, "the language is new enough",
           {{"string", Value::of(text)}, {"minimum", Value::of(text_of(least))}});
}

void language_array(Test& t, const Query& query) {
  std::set<std::string> versions;
  for (const Described& entry : query_descriptions(t, query)) {
    t.expect_text(entry.name, "OpenCL C", "the name of the language");
    versions.insert(text_of(entry.version));
  }
  const std::string newest = device_text(t.device().id(), CL_DEVICE_OPENCL_C_VERSION);
  if (!t.capabilities().compiler || newest.empty()) return;
  std::set<std::string> required{"1.0", "1.1", "1.2", "3.0"};
  if (version_of(t) >= Version{3, 1}) required.insert("3.1");
  expect_includes(t, versions, required, "the list has the versions that the device's requires");
  expect_includes(t, versions, {text_of(parse_version(t, newest, "OpenCL C "))},
                  "the list has the version of CL_DEVICE_OPENCL_C_VERSION");
}

void feature_array(Test& t, const Query& query) {
  const Names core = names_in(
      "3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device "
      "atomic_scope_all_devices device_enqueue generic_address_space fp64 images int64 pipes "
      "program_scope_global_variables read_write_images subgroups work_group_collective_functions");
  const std::string prefix = "__opencl_c_";
  for (const Described& entry : query_descriptions(t, query)) {
    if (!entry.name.starts_with(prefix)) continue;
    if (!core.contains(entry.name.substr(prefix.size()))) continue;
    t.expect_text(text_of(entry.version), "3.0", "the version that introduced " + entry.name);
  }
}

void il_string(Test& t, const Query& query) {
  const Names languages = names_in(query_text(t, query));
  for (const std::string& language : languages) {
    const std::size_t mark = language.rfind('_');
    Version version;
    std::sscanf(language.c_str() + mark + 1, "%2d.%2d", &version.major, &version.minor);
    t.expect(mark != 0 && language.ends_with("_" + text_of(version)),
             "each entry is <name>_<major>.<minor>", {{"entry", Value::of(language)}});
  }
  if (t.capabilities().type == "custom") return;
  const Version version = version_of(t);
  int newest_minor = -1;
  if (version == Version{2, 1} || t.capabilities().extensions.contains("cl_khr_il_program")) {
    newest_minor = 0;
  }
  if (version == Version{2, 2}) newest_minor = 2;
  if (version >= Version{3, 1}) newest_minor = 4;
  for (int minor = 0; minor <= newest_minor; ++minor) {
    expect_includes(t, unique(languages), {fmt::format("SPIR-V_1.{}", minor)},
                    "the device takes the SPIR-V that its version requires");
  }
}

void il_array(Test& t, const Query& query) {
  Names languages;
  for (const Described& entry : query_descriptions(t, query))
    languages.insert(entry.name + "_" + text_of(entry.version));
  expect_same_names(t, languages, names_in(device_text(t.device().id(), CL_DEVICE_IL_VERSION)));
}

void luid(Test& t, const Query& query) {
  query_bytes(t, query, CL_LUID_SIZE_KHR, true);
}

void uuid(Test& t, const Query& query) {
  Bytes again(CL_UUID_SIZE_KHR, poison_patterns[0]);
  check_call(query.ask(again.size(), again.data(), nullptr), "clGetDeviceInfo");
  t.expect_equal(query_bytes(t, query, CL_UUID_SIZE_KHR, true), again, {"a second answer"});
}

template <std::size_t count>
void booleans(Test& t, const Query& query) {
  for (const cl_bool value : query_value<std::array<cl_bool, count>>(t, query)) {
    t.expect(value == CL_TRUE || value == CL_FALSE, "the answer is CL_TRUE or CL_FALSE",
             {{"value", Value::of(value)}});
  }
}

void node_mask(Test& t, const Query& query) {
  const auto mask = query_value<cl_uint>(t, query);
  if (device_value<cl_bool>(t, CL_DEVICE_LUID_VALID_KHR) == CL_FALSE) return;
  t.expect(std::has_single_bit(mask), "the mask has one bit", {{"mask", Value::of(mask)}});
}

void dot_product_capabilities(Test& t, const Query& query) {
  constexpr cl_bitfield packed = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR;
  constexpr cl_bitfield vectors = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR;
  const auto value = query_value<cl_bitfield>(t, query);
  t.expect_equal(value & ~vectors, packed, {"the capabilities besides the one for vectors"});
  if (t.capabilities().c_features.empty()) return;
  const std::string macro = "__opencl_c_integer_dot_product_input_4x8bit";
  std::set<std::string> macros{macro + "_packed"};
  if ((value & vectors) != 0) macros.insert(macro);
  expect_includes(t, t.capabilities().c_features, macros, "each capability has its feature macro");
}

std::set<std::string> query_strings(Test& t, const Query& query) {
  std::set<std::string> strings;
  for (const char* string : query_array<const char*>(t, query)) {
    if (t.expect(string != nullptr && *string != 0, "each entry points to a name")) {
      strings.insert(string);
    }
  }
  return strings;
}

bool takes_spirv(Test& t) {
  return features::il_programs.is_present(t) &&
         device_text(t.device().id(), CL_DEVICE_IL_VERSION).find("SPIR-V") != std::string::npos;
}

void spirv_instruction_sets(Test& t, const Query& query) {
  const std::set<std::string> sets = query_strings(t, query);
  if (takes_spirv(t)) expect_includes(t, sets, {"OpenCL.std"}, "the required set is listed");
}

void spirv_extensions(Test& t, const Query& query) {
  query_strings(t, query);
}

void spirv_capabilities(Test& t, const Query& query) {
  constexpr cl_uint addresses = 4;
  constexpr cl_uint kernel = 6;
  const std::vector<cl_uint> capabilities = query_array<cl_uint>(t, query);
  if (!takes_spirv(t)) return;
  for (const cl_uint required : {addresses, kernel}) {
    t.expect(std::ranges::count(capabilities, required) != 0, "a required capability is listed",
             {{"capability", Value::of(required)}});
  }
}

/// For a query that an extension had before a version of OpenCL took it in.
Requirement promoted(const std::string& extension, Version version) {
  return {fmt::format("OpenCL {} or {}", text_of(version), extension),
          [=](const Capabilities& device) {
            return device.extensions.contains(extension) ||
                   std::min(device.version, device.platform_version) >= version;
          }};
}

const Requirement from_3_0 = needs::opencl(3, 0);
const Requirement from_3_1 = needs::opencl(3, 1);
const Requirement with_uuid = promoted("cl_khr_device_uuid", {3, 1});
const Requirement with_spirv_queries = promoted("cl_khr_spirv_queries", {3, 1});

const std::vector<Description> device_descriptions{
    {PARAMETER(CL_DEVICE_NAME), any_text},
    {PARAMETER(CL_DEVICE_VENDOR), any_text},
    {PARAMETER(CL_DRIVER_VERSION), any_text},
    {PARAMETER(CL_DEVICE_BUILT_IN_KERNELS), any_text},
    {PARAMETER(CL_DEVICE_PROFILE), profile},
    {PARAMETER(CL_DEVICE_VERSION), version_string},
    {PARAMETER(CL_DEVICE_OPENCL_C_VERSION), language_string},
    {PARAMETER(CL_DEVICE_EXTENSIONS), extension_string},
    {PARAMETER(CL_DEVICE_PLATFORM), owning_platform},
    {PARAMETER(CL_DEVICE_PARENT_DEVICE), no_parent},
    // CL_DEVICE_MAX_WORK_GROUP_SIZES is the same query.
    {PARAMETER(CL_DEVICE_MAX_WORK_ITEM_SIZES), work_item_sizes},
    {PARAMETER(CL_DEVICE_PARTITION_PROPERTIES), partition_properties},
    {PARAMETER(CL_DEVICE_PARTITION_TYPE), no_partition_type},
    {PARAMETER(CL_DEVICE_IL_VERSION), il_string, {promoted("cl_khr_il_program", {2, 1})}},
    {PARAMETER(CL_DEVICE_ILS_WITH_VERSION), il_array, {from_3_0}},
    {PARAMETER(CL_DEVICE_NUMERIC_VERSION), device_numeric_version, {from_3_0}},
    {PARAMETER(CL_DEVICE_EXTENSIONS_WITH_VERSION), device_extension_array, {from_3_0}},
    {PARAMETER(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION), built_in_kernel_array, {from_3_0}},
    {PARAMETER(CL_DEVICE_OPENCL_C_ALL_VERSIONS), language_array, {from_3_0}},
    {PARAMETER(CL_DEVICE_OPENCL_C_FEATURES), feature_array, {from_3_0}},
    {PARAMETER(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED), any_text, {from_3_0}},
    {PARAMETER(CL_DEVICE_UUID_KHR), uuid, {with_uuid}},
    {PARAMETER(CL_DRIVER_UUID_KHR), uuid, {with_uuid}},
    {PARAMETER(CL_DEVICE_LUID_VALID_KHR), booleans<1>, {with_uuid}},
    {PARAMETER(CL_DEVICE_LUID_KHR), luid, {with_uuid}},
    {PARAMETER(CL_DEVICE_NODE_MASK_KHR), node_mask, {with_uuid}},
    {PARAMETER(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR),
     dot_product_capabilities,
     {promoted("cl_khr_integer_dot_product", {3, 1})}},
    {PARAMETER(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR),
     booleans<6>,
     {from_3_1}},
    {PARAMETER(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR),
     booleans<6>,
     {from_3_1}},
    {PARAMETER(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS),
     spirv_instruction_sets,
     {with_spirv_queries}},
    {PARAMETER(CL_DEVICE_SPIRV_EXTENSIONS), spirv_extensions, {with_spirv_queries}},
    {PARAMETER(CL_DEVICE_SPIRV_CAPABILITIES), spirv_capabilities, {with_spirv_queries}},
};

const Register device_tests{
    {.name = "api.device.info",
     .rule = "The answer has the form and content that the table of device queries gives for the "
             "device's version, and agrees with the other queries that say the same."},
    device_descriptions,
    [](Test& t, const Description& row) {
      row.check(t, UTEST_QUERY(clGetDeviceInfo, t.device().id(), row.name.code));
    }};

}  // namespace
}  // namespace utest::platform
