// What an extension's name promises: functions, a macro, versions and identifiers.
// api.extension_function and program.macros.extensions hold the common extensions of Khronos.
#include <algorithm>

#include "utest/suites/ext/extension.hpp"

namespace utest::ext {
namespace {

bool platform_lists(Test& t, const std::string& extension) {
  return names_in(platform_text(t.device().platform(), CL_PLATFORM_EXTENSIONS)).contains(extension);
}

// Functions that no other test calls. These tests have no `needs`, since an address alone does not
// cover an extension.

struct Functions {
  std::string name;
  std::string functions;
  cl_version since = 0;
};

const Functions extension_functions[] = {
    {"cl_khr_external_semaphore_sync_fd", "clReImportSemaphoreSyncFdKHR", CL_MAKE_VERSION(1, 0, 0)},
    {"cl_khr_unified_svm",
     "clSVMAllocWithPropertiesKHR clSVMFreeWithPropertiesKHR clGetSVMPointerInfoKHR "
     "clGetSVMSuggestedTypeIndexKHR",
     CL_MAKE_VERSION(0, 9, 0)},
    {"cl_arm_import_memory", "clImportMemoryARM"},
    {"cl_arm_shared_virtual_memory",
     "clSVMAllocARM clSVMFreeARM clEnqueueSVMFreeARM clEnqueueSVMMemcpyARM clEnqueueSVMMemFillARM "
     "clEnqueueSVMMapARM clEnqueueSVMUnmapARM clSetKernelArgSVMPointerARM clSetKernelExecInfoARM"},
    {"cl_img_cancel_command", "clCancelCommandsIMG"},
    {"cl_img_generate_mipmap", "clEnqueueGenerateMipmapIMG"},
    {"cl_img_use_gralloc_ptr",
     "clEnqueueAcquireGrallocObjectsIMG clEnqueueReleaseGrallocObjectsIMG"},
    {"cl_intel_accelerator",
     "clCreateAcceleratorINTEL clGetAcceleratorInfoINTEL clRetainAcceleratorINTEL "
     "clReleaseAcceleratorINTEL"},
    {"cl_intel_create_buffer_with_properties", "clCreateBufferWithPropertiesINTEL"},
    {"cl_intel_program_scope_host_pipe", "clEnqueueReadHostPipeINTEL clEnqueueWriteHostPipeINTEL"},
    {"cl_intel_va_api_media_sharing",
     "clGetDeviceIDsFromVA_APIMediaAdapterINTEL clCreateFromVA_APIMediaSurfaceINTEL "
     "clEnqueueAcquireVA_APIMediaSurfacesINTEL clEnqueueReleaseVA_APIMediaSurfacesINTEL"},
    {"cl_pocl_content_size", "clSetContentSizeBufferPoCL"},
    {"cl_qcom_ext_host_ptr", "clGetDeviceImageInfoQCOM"},
    {"cl_qcom_perf_hint", "clSetPerfHintQCOM"},
};

void addresses(Test& t, const Functions& row) {
  need(t.capabilities().extensions.contains(row.name) || platform_lists(t, row.name), row.name);
  need(extension_version(t, row.name) >= row.since, "a later version of " + row.name);
  for (const std::string& function : names_in(row.functions)) {
    t.expect(clGetExtensionFunctionAddressForPlatform(t.device().platform(), function.c_str()) !=
                 nullptr,
             function + " has an address");
  }
}

// Macros

const std::vector<std::string> language_extensions{
    "cl_ext_float_atomics",
    "cl_intel_bfloat16_conversions",
    "cl_intel_required_subgroup_size",
    "cl_intel_split_work_group_barrier",
    "cl_intel_subgroup_2d_block_io",
    "cl_intel_subgroup_buffer_prefetch",
    "cl_intel_subgroup_local_block_io",
    "cl_intel_subgroup_matrix_multiply_accumulate",
    "cl_intel_subgroup_matrix_multiply_accumulate_tf32",
    "cl_intel_subgroup_split_matrix_multiply_accumulate",
    "cl_intel_subgroups",
    "cl_intel_subgroups_char",
    "cl_intel_subgroups_long",
    "cl_intel_subgroups_short",
    "cl_img_bitwise_ops",
    "cl_img_matrix_multiply",
    "cl_img_swap_ops",
    "cl_khr_device_enqueue_local_arg_types",
    "cl_khr_srgb_image_writes",
};

void macros(Test& t) {
  t.require_online_compiler();
  std::string text = "kernel void report(global int *out) {\n";
  for (const std::string& extension : language_extensions)
    text += "#ifdef " + extension + "\n  *out++ = 1;\n#else\n  *out++ = 0;\n#endif\n";
  const Source source{"the macros", text + "}\n", newest_language_option(t)};
  Buffer<cl_int> out = t.output<cl_int>(language_extensions.size());
  t.run(cl::Kernel(t.device().build(source), "report"), {1}, {out});
  const std::vector<cl_int> is_defined = out.read();
  for (std::size_t i = 0; i < is_defined.size(); ++i) {
    const std::string& extension = language_extensions[i];
    t.subcase("macro", extension, [&] {
      t.expect_equal(is_defined[i], t.capabilities().extensions.contains(extension),
                     {"whether the macro is defined"});
    });
  }
}

// cl_khr_extended_versioning. Where its queries are core, the api group asks them.

std::string text_of(cl_version version) {
  return std::to_string(CL_VERSION_MAJOR(version)) + "." +
         std::to_string(CL_VERSION_MINOR(version));
}

void expect_version(Test& t, const Query& query, const std::string& prefix,
                    const std::string& string) {
  const std::string start = prefix + text_of(query_value<cl_version>(t, query));
  t.expect((string + " ").starts_with(start + " "), "the number is that of the string",
           {{"number", Value::of(start)}, {"string", Value::of(string)}});
}

void expect_names(Test& t, const Query& query, const Names& string, bool has_suffix = false) {
  Names array;
  for (const cl_name_version& entry : query_array<cl_name_version>(t, query)) {
    const std::string name(entry.name, strnlen(entry.name, sizeof entry.name));
    array.insert(has_suffix ? name + "_" + text_of(entry.version) : name);
  }
  Names all = array;
  all.insert(string.begin(), string.end());
  for (const std::string& name : all) {
    t.expect(array.count(name) == 1 && string.contains(name),
             "a name is in the string, and once in the array", {{"name", Value::of(name)}});
  }
}

void device_versions(Test& t) {
  cl_device_id id = t.device().id();
  const auto query = [&](cl_device_info name) { return UTEST_QUERY(clGetDeviceInfo, id, name); };
  t.subcase("query", "language", [&] {
    t.require(needs::compiler());
    expect_version(t, query(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR), "OpenCL C ",
                   device_text(id, CL_DEVICE_OPENCL_C_VERSION));
  });
  if (version_of(t) >= Version{3, 0}) return;
  t.subcase("query", "version", [&] {
    expect_version(t, query(CL_DEVICE_NUMERIC_VERSION_KHR), "OpenCL ",
                   device_text(id, CL_DEVICE_VERSION));
  });
  t.subcase("query", "extensions", [&] {
    expect_names(t, query(CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR),
                 names_in(device_text(id, CL_DEVICE_EXTENSIONS)));
  });
  t.subcase("query", "built_in_kernels", [&] {
    expect_names(t, query(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR),
                 names_in(device_text(id, CL_DEVICE_BUILT_IN_KERNELS), ';'));
  });
  t.subcase("query", "intermediate_languages", [&] {
    const bool has_any = features::il_programs.is_present(t);
    expect_names(t, query(CL_DEVICE_ILS_WITH_VERSION_KHR),
                 has_any ? names_in(device_text(id, CL_DEVICE_IL_VERSION)) : Names(), true);
  });
}

void platform_versions(Test& t) {
  need(platform_lists(t, "cl_khr_extended_versioning"), "cl_khr_extended_versioning");
  need(t.capabilities().platform_version < Version{3, 0}, "a platform before OpenCL 3.0");
  cl_platform_id id = t.device().platform();
  t.subcase("query", "version", [&] {
    expect_version(t, UTEST_QUERY(clGetPlatformInfo, id, CL_PLATFORM_NUMERIC_VERSION_KHR),
                   "OpenCL ", platform_text(id, CL_PLATFORM_VERSION));
  });
  t.subcase("query", "extensions", [&] {
    expect_names(t, UTEST_QUERY(clGetPlatformInfo, id, CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR),
                 names_in(platform_text(id, CL_PLATFORM_EXTENSIONS)));
  });
}

// cl_khr_device_uuid. The api group checks the form of its answers, and that they stay the same.

void uuid(Test& t) {
  // Devices of one type could be views of the same hardware.
  std::vector<cl::Device> devices;
  cl::Platform(t.device().platform()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  const auto type = [](cl_device_id device) {
    return device_value<cl_device_type>(device, CL_DEVICE_TYPE) & ~CL_DEVICE_TYPE_DEFAULT;
  };
  std::erase_if(devices, [&](const cl::Device& other) {
    return type(other()) == type(t.device().id()) ||
           !names_in(device_text(other(), CL_DEVICE_EXTENSIONS)).contains("cl_khr_device_uuid");
  });
  need(!devices.empty(), "a device of another type with a UUID");
  const Bytes own = device_bytes(t.device().id(), CL_DEVICE_UUID_KHR);
  for (const cl::Device& other : devices)
    t.expect(device_bytes(other(), CL_DEVICE_UUID_KHR) != own, "the UUIDs differ");
}

const Register tests[] = {
    {{.name = "ext.functions", .rule = "Each function of a supported extension has an address."},
     extension_functions,
     addresses},
    {{.name = "ext.macros",
      .rule = "An extension of the language has a macro if and only if the device supports it."},
     macros},
    {{.name = "ext.extended_versioning.device",
      .rule = "A device's numeric versions and arrays of names agree with its strings.",
      .needs = {needs::extension("cl_khr_extended_versioning")}},
     device_versions},
    {{.name = "ext.extended_versioning.platform",
      .rule = "A platform's numeric version and array of extensions agree with its strings."},
     platform_versions},
    {{.name = "ext.device_uuid",
      .rule = "Devices of different types have different UUIDs.",
      .needs = {needs::extension("cl_khr_device_uuid")}},
     uuid},
};

}  // namespace
}  // namespace utest::ext
