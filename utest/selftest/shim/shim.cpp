// For LD_PRELOAD: plants the fault that SHIM_FAULT names between the suite and a real driver. It
// also shows that a tracer of this kind sees the suite's calls.
#include <CL/cl.h>
#include <dlfcn.h>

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

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id* device_list, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* binary_status,
                                     cl_int* errcode_ret) {
  cl_program program = REAL(clCreateProgramWithBinary)(context, num_devices, device_list, lengths,
                                                       binaries, binary_status, errcode_ret);
  if (errcode_ret != nullptr) *errcode_ret = reported(*errcode_ret);
  return program;
}
