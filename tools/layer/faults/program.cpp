#include <algorithm>
#include <cstring>

#include "tools/layer/fault.hpp"

namespace utest::layer {
namespace {

/// Makes clBuildProgram pass on `replacement` wherever it is given `option`.
void replace_build_option(cl_icd_dispatch& table, const char* option, const char* replacement) {
  static const std::string from = option;
  static const std::string to = replacement;
  table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                            const char* options, auto... rest) {
    std::string text = options == nullptr ? "" : options;
    const std::size_t start = text.find(from);
    if (start != std::string::npos) options = text.replace(start, from.size(), to).c_str();
    return driver.clBuildProgram(program, count, devices, options, rest...);
  };
}

/// The answer that a clGet*Info function wrote, if it wrote one and is the fault's target.
template <class T>
T* answer(cl_int status, bool is_target, void* value) {
  return status == CL_SUCCESS && is_target ? static_cast<T*>(value) : nullptr;
}

const RegisterFaults entry_points{
    UTEST_WITHOUT_EFFECT(clCreateProgramWithSource, "program.source.without_error_code"),
    UTEST_WITHOUT_EFFECT(clCreateProgramWithBinary, "program.binary.executable"),
    UTEST_WITHOUT_EFFECT(clCreateProgramWithIL, "program.il.binary"),
    UTEST_WITHOUT_EFFECT(clCreateProgramWithBuiltInKernels, "program.built_in.each"),
    UTEST_WITHOUT_EFFECT(clRetainProgram, "program.reference_count"),
    UTEST_WITHOUT_EFFECT(clReleaseProgram, "program.reference_count"),
    UTEST_WITHOUT_EFFECT(clSetProgramReleaseCallback, "program.release_callback"),
    UTEST_WITHOUT_EFFECT(clSetProgramSpecializationConstant, "program.il.constant.int"),
    UTEST_WITHOUT_EFFECT(clBuildProgram, "program.directive.error"),
    UTEST_WITHOUT_EFFECT(clCompileProgram, "program.compile.headers.nested"),
    UTEST_WITHOUT_EFFECT(clLinkProgram, "program.compile.headers.nested"),
    UTEST_ALWAYS_FAILS(clUnloadCompiler, "program.unload_compiler.deprecated"),
    UTEST_ALWAYS_FAILS(clUnloadPlatformCompiler, "program.unload_compiler.of_platform"),
    UTEST_WITHOUT_EFFECT(clGetProgramInfo, "program.kernel.listed"),
    UTEST_WITHOUT_EFFECT(clGetProgramBuildInfo, "program.state.built"),
    UTEST_WITHOUT_EFFECT(clCreateKernel, "program.kernel.by_name"),
    UTEST_WITHOUT_EFFECT(clCreateKernelsInProgram, "program.kernel.all_in_program"),
    UTEST_WITHOUT_EFFECT(clRetainKernel, "program.kernel.reference_count"),
    UTEST_WITHOUT_EFFECT(clReleaseKernel, "program.kernel.reference_count"),
    UTEST_WITHOUT_EFFECT(clCloneKernel, "program.kernel.clone.arguments"),
    UTEST_WITHOUT_EFFECT(clGetKernelInfo, "program.kernel.info"),
    UTEST_WITHOUT_EFFECT(clGetKernelWorkGroupInfo, "program.kernel.work_group.limits"),
    UTEST_WITHOUT_EFFECT(clGetKernelSubGroupInfo, "program.kernel.sub_group.limits"),
    UTEST_WITHOUT_EFFECT(clGetKernelArgInfo, "program.argument_info.pointers"),
};

const RegisterFaults faults{
    {"source_ignores_lengths", "program.source.pieces.mixed_lengths",
     [](cl_icd_dispatch& table) {
       table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** strings,
                                            const std::size_t*, cl_int* status) {
         return driver.clCreateProgramWithSource(context, count, strings, nullptr, status);
       };
     }},
    {"build_ignores_single_precision_constant", "program.option.single_precision_constant",
     [](cl_icd_dispatch& table) {
       replace_build_option(table, "-cl-single-precision-constant", "");
     }},
    {"build_ignores_language_version", "program.macros.predefined.cl3_0",
     [](cl_icd_dispatch& table) { replace_build_option(table, "CL3.0", "CL1.2"); }},
    {"failed_build_loses_callback", "program.callback.failed_build",
     [](cl_icd_dispatch& table) {
       table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                                 const char* options, auto callback, void* user_data) {
         const cl_int status =
             driver.clBuildProgram(program, count, devices, options, nullptr, nullptr);
         if (status == CL_SUCCESS && callback != nullptr) callback(program, user_data);
         return status;
       };
     }},
    {"compile_loses_last_header", "program.compile.headers.several",
     [](cl_icd_dispatch& table) {
       table.clCompileProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                                   const char* options, cl_uint headers, auto... rest) {
         const cl_uint fewer = headers > 2 ? headers - 1 : headers;
         return driver.clCompileProgram(program, count, devices, options, fewer, rest...);
       };
     }},
    {"link_loses_third_input", "program.link.objects",
     [](cl_icd_dispatch& table) {
       table.clLinkProgram = [](cl_context context, cl_uint count, const cl_device_id* devices,
                                const char* options, cl_uint inputs, auto... rest) {
         return driver.clLinkProgram(context, count, devices, options, inputs == 3 ? 2 : inputs,
                                     rest...);
       };
     }},
    {"library_is_called_an_object", "program.state.library",
     [](cl_icd_dispatch& table) {
       table.clGetProgramBuildInfo = [](cl_program program, cl_device_id device, cl_uint name,
                                        std::size_t room, void* value, std::size_t* size) {
         const cl_int status =
             driver.clGetProgramBuildInfo(program, device, name, room, value, size);
         auto* type = answer<cl_program_binary_type>(status, name == CL_PROGRAM_BINARY_TYPE, value);
         if (type != nullptr && *type == CL_PROGRAM_BINARY_TYPE_LIBRARY) {
           *type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
         }
         return status;
       };
     }},
    {"binary_is_a_byte_longer_than_its_size", "program.binary.fetch",
     [](cl_icd_dispatch& table) {
       table.clGetProgramInfo = [](cl_program program, cl_uint name, std::size_t room, void* value,
                                   std::size_t* size) {
         const cl_int status = driver.clGetProgramInfo(program, name, room, value, size);
         if (auto* sizes = answer<std::size_t>(status, name == CL_PROGRAM_BINARY_SIZES, value)) {
           --sizes[0];
         }
         return status;
       };
     }},
    {"required_size_loses_third_dimension", "program.attribute.required_size",
     [](cl_icd_dispatch& table) {
       table.clGetKernelWorkGroupInfo = [](cl_kernel kernel, cl_device_id device, cl_uint name,
                                           std::size_t room, void* value, std::size_t* size) {
         const cl_int status =
             driver.clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
         auto* sizes =
             answer<std::size_t>(status, name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE, value);
         if (sizes != nullptr && sizes[2] > 1) sizes[2] = 1;
         return status;
       };
     }},
    {"argument_is_never_restrict", "program.argument_info.pointers",
     [](cl_icd_dispatch& table) {
       table.clGetKernelArgInfo = [](cl_kernel kernel, cl_uint index, cl_uint name,
                                     std::size_t room, void* value, std::size_t* size) {
         const cl_int status = driver.clGetKernelArgInfo(kernel, index, name, room, value, size);
         if (auto* bits =
                 answer<cl_bitfield>(status, name == CL_KERNEL_ARG_TYPE_QUALIFIER, value)) {
           *bits &= ~cl_bitfield{CL_KERNEL_ARG_TYPE_RESTRICT};
         }
         return status;
       };
     }},
    {"unknown_kernel_is_an_invalid_value", "program.create_kernel.error.shorter_name",
     [](cl_icd_dispatch& table) {
       table.clCreateKernel = [](cl_program program, const char* name, cl_int* status) {
         cl_kernel kernel = driver.clCreateKernel(program, name, status);
         if (status != nullptr && *status == CL_INVALID_KERNEL_NAME) *status = CL_INVALID_VALUE;
         return kernel;
       };
     }},
    {"clone_is_its_original", "program.kernel.clone.arguments",
     [](cl_icd_dispatch& table) {
       table.clCloneKernel = [](cl_kernel kernel, cl_int* status) {
         const cl_int retained = driver.clRetainKernel(kernel);
         if (status != nullptr) *status = retained;
         return kernel;
       };
     }},
    {"constant_loses_its_upper_half", "program.il.constant.long",
     [](cl_icd_dispatch& table) {
       table.clSetProgramSpecializationConstant = [](cl_program program, cl_uint id,
                                                     std::size_t size, const void* value) {
         cl_ulong lower_half = 0;
         if (size == sizeof lower_half && value != nullptr) {
           value = std::memcpy(&lower_half, value, size / 2);
         }
         return driver.clSetProgramSpecializationConstant(program, id, size, value);
       };
     }},
    {"sub_group_query_ignores_third_dimension", "program.kernel.sub_group.for_range",
     [](cl_icd_dispatch& table) {
       table.clGetKernelSubGroupInfo = [](cl_kernel kernel, cl_device_id device, cl_uint name,
                                          std::size_t input_size, auto... rest) {
         return driver.clGetKernelSubGroupInfo(
             kernel, device, name, std::min(input_size, 2 * sizeof(std::size_t)), rest...);
       };
     }},
};

}  // namespace
}  // namespace utest::layer
