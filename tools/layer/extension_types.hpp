// The types of the extensions' functions. Installed headers lack some, or have them as they were in
// a provisional version, so handles are plain pointers here, and properties plain numbers.
#pragma once

#include "tools/layer/fault.hpp"

namespace utest::layer::extension_types {

using clCreateCommandBufferKHR = void* (*)(cl_uint, const cl_command_queue*, const cl_ulong*,
                                           cl_int*);
using clFinalizeCommandBufferKHR = cl_int (*)(void*);
using clRetainCommandBufferKHR = cl_int (*)(void*);
using clReleaseCommandBufferKHR = cl_int (*)(void*);
using clEnqueueCommandBufferKHR = cl_int (*)(cl_uint, cl_command_queue*, void*, cl_uint,
                                             const cl_event*, cl_event*);
using clGetCommandBufferInfoKHR = cl_int (*)(void*, cl_uint, size_t, void*, size_t*);
using clCommandBarrierWithWaitListKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*,
                                                   cl_uint, const cl_uint*, cl_uint*, void**);
using clCommandCopyBufferKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_mem, cl_mem,
                                          size_t, size_t, size_t, cl_uint, const cl_uint*, cl_uint*,
                                          void**);
using clCommandCopyBufferRectKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_mem,
                                              cl_mem, const size_t*, const size_t*, const size_t*,
                                              size_t, size_t, size_t, size_t, cl_uint,
                                              const cl_uint*, cl_uint*, void**);
using clCommandCopyBufferToImageKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_mem,
                                                 cl_mem, size_t, const size_t*, const size_t*,
                                                 cl_uint, const cl_uint*, cl_uint*, void**);
using clCommandCopyImageKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_mem, cl_mem,
                                         const size_t*, const size_t*, const size_t*, cl_uint,
                                         const cl_uint*, cl_uint*, void**);
using clCommandCopyImageToBufferKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_mem,
                                                 cl_mem, const size_t*, const size_t*, size_t,
                                                 cl_uint, const cl_uint*, cl_uint*, void**);
using clCommandFillBufferKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_mem,
                                          const void*, size_t, size_t, size_t, cl_uint,
                                          const cl_uint*, cl_uint*, void**);
using clCommandFillImageKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_mem,
                                         const void*, const size_t*, const size_t*, cl_uint,
                                         const cl_uint*, cl_uint*, void**);
using clCommandNDRangeKernelKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, cl_kernel,
                                             cl_uint, const size_t*, const size_t*, const size_t*,
                                             cl_uint, const cl_uint*, cl_uint*, void**);
using clCommandSVMMemcpyKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, void*,
                                         const void*, size_t, cl_uint, const cl_uint*, cl_uint*,
                                         void**);
using clCommandSVMMemFillKHR = cl_int (*)(void*, cl_command_queue, const cl_ulong*, void*,
                                          const void*, size_t, size_t, cl_uint, const cl_uint*,
                                          cl_uint*, void**);
using clUpdateMutableCommandsKHR = cl_int (*)(void*, cl_uint, const cl_uint*, const void**);
using clGetMutableCommandInfoKHR = cl_int (*)(void*, cl_uint, size_t, void*, size_t*);
using clGetKernelSuggestedLocalWorkSizeKHR = cl_int (*)(cl_command_queue, cl_kernel, cl_uint,
                                                        const size_t*, const size_t*, size_t*);
using clCreateProgramWithILKHR = cl_program (*)(cl_context, const void*, size_t, cl_int*);
using clHostMemAllocINTEL = void* (*)(cl_context, const cl_ulong*, size_t, cl_uint, cl_int*);
using clDeviceMemAllocINTEL = void* (*)(cl_context, cl_device_id, const cl_ulong*, size_t, cl_uint,
                                        cl_int*);
using clSharedMemAllocINTEL = void* (*)(cl_context, cl_device_id, const cl_ulong*, size_t, cl_uint,
                                        cl_int*);
using clMemFreeINTEL = cl_int (*)(cl_context, void*);
using clMemBlockingFreeINTEL = cl_int (*)(cl_context, void*);
using clGetMemAllocInfoINTEL = cl_int (*)(cl_context, const void*, cl_uint, size_t, void*, size_t*);
using clSetKernelArgMemPointerINTEL = cl_int (*)(cl_kernel, cl_uint, const void*);
using clEnqueueMemFillINTEL = cl_int (*)(cl_command_queue, void*, const void*, size_t, size_t,
                                         cl_uint, const cl_event*, cl_event*);
using clEnqueueMemcpyINTEL = cl_int (*)(cl_command_queue, cl_bool, void*, const void*, size_t,
                                        cl_uint, const cl_event*, cl_event*);

}  // namespace utest::layer::extension_types
