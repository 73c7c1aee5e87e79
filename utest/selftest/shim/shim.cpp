// For LD_PRELOAD: plants the fault that SHIM_FAULT names between the suite and a real driver. It
// also shows that a tracer of this kind sees the suite's calls.
// SHIM_PRELUDE names a file whose text goes before every program's source, where it can #define a
// built-in as something slightly wrong.
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

bool has_fault(const char* name) {
  const char* fault = std::getenv("SHIM_FAULT");
  return fault != nullptr && std::strcmp(fault, name) == 0;
}

/// The fault "wrong_errors" answers every mistake with a code that fits none.
cl_int reported(cl_int status) {
  return status != CL_SUCCESS && has_fault("wrong_errors") ? CL_INVALID_GL_OBJECT : status;
}

/// Uses the C library alone, since a C++ runtime in the process can hide a driver.
char* read_prelude() {
  const char* path = std::getenv("SHIM_PRELUDE");
  if (path == nullptr) return nullptr;
  std::FILE* file = std::fopen(path, "r");
  char* text = nullptr;
  std::size_t room = 0;
  if (file == nullptr || getdelim(&text, &room, '\0', file) < 0) {
    std::fprintf(stderr, "SHIM_PRELUDE: %s is unreadable or empty\n", path);
    std::abort();
  }
  std::fclose(file);
  return text;
}

/// The source with each SHIM_REPLACE in it changed to SHIM_WITH. The caller frees it.
char* with_replacements(const char* source) {
  const char* old_text = std::getenv("SHIM_REPLACE");
  char* changed = nullptr;
  std::size_t size = 0;
  std::FILE* stream = open_memstream(&changed, &size);
  while (const char* found = std::strstr(source, old_text)) {
    std::fwrite(source, 1, found - source, stream);
    std::fputs(std::getenv("SHIM_WITH"), stream);
    source = found + std::strlen(old_text);
  }
  std::fputs(source, stream);
  std::fclose(stream);
  return changed;
}

}  // namespace

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void* param_value,
                               size_t* param_value_size_ret) {
  const cl_int status = REAL(clGetEventProfilingInfo)(event, param_name, param_value_size,
                                                      param_value, param_value_size_ret);
  if (has_fault("early_start") && param_name == CL_PROFILING_COMMAND_START &&
      param_value != nullptr) {
    *static_cast<cl_ulong*>(param_value) = 1;
  }
  return reported(status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
  return reported(REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                               global_work_size, local_work_size,
                                               num_events_in_wait_list, event_wait_list, event));
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void* ptr, cl_uint num_events_in_wait_list,
                           const cl_event* event_wait_list, cl_event* event) {
  return reported(REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr,
                                            num_events_in_wait_list, event_wait_list, event));
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t* origin, const size_t* region, size_t row_pitch,
                          size_t slice_pitch, void* ptr, cl_uint num_events_in_wait_list,
                          const cl_event* event_wait_list, cl_event* event) {
  if (has_fault("ignored_pitch")) row_pitch = 0;
  return reported(REAL(clEnqueueReadImage)(command_queue, image, blocking_read, origin, region,
                                           row_pitch, slice_pitch, ptr, num_events_in_wait_list,
                                           event_wait_list, event));
}

cl_kernel clCreateKernel(cl_program program, const char* kernel_name, cl_int* errcode_ret) {
  cl_kernel kernel = REAL(clCreateKernel)(program, kernel_name, errcode_ret);
  if (errcode_ret != nullptr) *errcode_ret = reported(*errcode_ret);
  return kernel;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* errcode_ret) {
  if (std::getenv("SHIM_REPLACE") != nullptr && count == 1) {
    char* changed = with_replacements(strings[0]);
    const char* text = changed;
    cl_program program = REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, errcode_ret);
    std::free(changed);
    return program;
  }
  char* prelude = count == 0 || strings == nullptr ? nullptr : read_prelude();
  if (prelude == nullptr) {
    return REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
  }
  // A length of 0 stands for a string that ends with a null character.
  auto* all_lengths = static_cast<size_t*>(std::calloc(count + 2, sizeof(size_t)));
  auto* all_strings = static_cast<const char**>(std::calloc(count + 2, sizeof(char*)));
  all_strings[0] = prelude;
  all_strings[1] = "\n";
  std::memcpy(all_strings + 2, strings, count * sizeof(char*));
  if (lengths != nullptr) std::memcpy(all_lengths + 2, lengths, count * sizeof(size_t));
  cl_program program =
      REAL(clCreateProgramWithSource)(context, count + 2, all_strings, all_lengths, errcode_ret);
  std::free(all_strings);
  std::free(all_lengths);
  std::free(prelude);
  return program;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id* device_list, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* binary_status,
                                     cl_int* errcode_ret) {
  cl_program program = REAL(clCreateProgramWithBinary)(context, num_devices, device_list, lengths,
                                                       binaries, binary_status, errcode_ret);
  if (errcode_ret != nullptr) *errcode_ret = reported(*errcode_ret);
  return program;
}
