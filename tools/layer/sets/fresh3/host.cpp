// Faults in the API.
#include "tools/layer/blocks.hpp"

namespace utest::layer {
namespace {

bool is_user_event(cl_event event) {
  return event != nullptr && type_of(event) == CL_COMMAND_USER;
}

const FaultSet faults(
    "fresh3",
    {
        {"api.platform_info.short_by_one", "a string's room includes its terminator",
         MISSING_CODE(clGetPlatformInfo, CL_INVALID_VALUE,
                      param_name == CL_PLATFORM_VERSION && param_value != nullptr &&
                          param_value_size ==
                              ask_text(driver.clGetPlatformInfo, platform, param_name).size())},
        {"api.device_info.image3d_height", "3D images may be at least 2048 high",
         ANSWER(clGetDeviceInfo, CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, value >= 2048, value = 2047),
         "images"},
        {"api.device_info.built_in_kernels_size", "a string's size counts its terminator",
         AFTER(clGetDeviceInfo,
               param_name == CL_DEVICE_BUILT_IN_KERNELS && at(param_value_size_ret) > 0,
               --*param_value_size_ret)},
        {"api.retain_device.sub_device", "a retain raises the count of a sub-device",
         AFTER(clGetDeviceInfo,
               param_name == CL_DEVICE_REFERENCE_COUNT &&
                   at(static_cast<const cl_uint*>(param_value)) > 1 &&
                   ask<cl_device_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE) !=
                       nullptr,
               *static_cast<cl_uint*>(param_value) = 1)},
        {"api.retain_queue.invalid_code", "a bad queue gives CL_INVALID_COMMAND_QUEUE",
         WRONG_CODE(clRetainCommandQueue, CL_INVALID_COMMAND_QUEUE, true, CL_INVALID_VALUE)},
        {"api.queue_info.device_of_sub_device", "a queue reports the device that it was made for",
         ANSWER(clGetCommandQueueInfo, CL_QUEUE_DEVICE, cl_device_id,
                ask<cl_device_id>(driver.clGetDeviceInfo, value, CL_DEVICE_PARENT_DEVICE) !=
                    nullptr,
                value = ask<cl_device_id>(driver.clGetDeviceInfo, value, CL_DEVICE_PARENT_DEVICE))},
        {"api.sampler_info.normalized_clamp", "a sampler reports its normalization",
         ANSWER(clGetSamplerInfo, CL_SAMPLER_NORMALIZED_COORDS, cl_bool,
                value&& ask<cl_addressing_mode>(driver.clGetSamplerInfo, sampler,
                                                CL_SAMPLER_ADDRESSING_MODE) == CL_ADDRESS_NONE,
                value = CL_FALSE),
         "images"},
        {"api.sampler_info.properties_terminator", "a sampler's properties come back whole",
         AFTER(clGetSamplerInfo,
               param_name == CL_SAMPLER_PROPERTIES &&
                   at(param_value_size_ret) == 7 * sizeof(cl_ulong),
               *param_value_size_ret -= sizeof(cl_ulong)),
         "images"},
        {"api.set_kernel_arg.oversized_scalar", "an argument's size equals that of its type",
         ON_ERROR(clSetKernelArg, CL_INVALID_ARG_SIZE, arg_size == 8 && arg_value != nullptr,
                  arg_size = 4;
                  proceed())},
        {"api.kernel_arg_info.constant_qualifier", "a constant pointer is reported as such",
         ANSWER(clGetKernelArgInfo, CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint,
                value == CL_KERNEL_ARG_ADDRESS_CONSTANT && arg_index > 0,
                value = CL_KERNEL_ARG_ADDRESS_GLOBAL)},
        {"api.kernel_arg_info.index_at_count",
         "the index after the last gives CL_INVALID_ARG_INDEX",
         WRONG_CODE(clGetKernelArgInfo, CL_INVALID_ARG_INDEX,
                    arg_index == ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS),
                    CL_INVALID_VALUE)},
        {"api.kernel_info.attributes_first_only", "all of a kernel's attributes are reported",
         AFTER(clGetKernelInfo,
               param_name == CL_KERNEL_ATTRIBUTES &&
                   contains(static_cast<const char*>(param_value), ") "),
               std::strstr(static_cast<char*>(param_value), ") ")[1] = 0)},
        {"api.sub_group_info.third_dimension", "the count of sub-groups takes all dimensions",
         BEFORE(clGetKernelSubGroupInfo,
                param_name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE &&
                    input_value_size == 3 * sizeof(size_t) &&
                    at(static_cast<const size_t*>(input_value), 2) > 1,
                input_value_size = 2 * sizeof(size_t))},
        {"api.enqueue_task.required_size", "a task whose kernel requires a larger group is refused",
         MISSING_CODE(clEnqueueTask, CL_INVALID_WORK_GROUP_SIZE, true)},

        {"memory.create_buffer.copy_tail", "every byte of host_ptr is copied",
         BEFORE(clCreateBufferWithProperties,
                (flags & CL_MEM_COPY_HOST_PTR) && (flags & CL_MEM_ALLOC_HOST_PTR) &&
                    host_ptr != nullptr && size > 0 && size < (1U << 26),
                host_ptr = copy_of(host_ptr, size);
                spoil(host_ptr, size - 1))},
        {"memory.sub_buffer.host_access_widened",
         "a sub-buffer may not allow host writes that its buffer forbids",
         ON_ERROR(clCreateSubBuffer, CL_INVALID_VALUE,
                  (flags & CL_MEM_HOST_WRITE_ONLY) && (flags_of(buffer) & CL_MEM_HOST_NO_ACCESS),
                  flags &= ~cl_mem_flags{CL_MEM_HOST_WRITE_ONLY};
                  proceed())},
        {"memory.read_buffer.last_wait_event", "a read waits for every event of its list",
         BEFORE(clEnqueueReadBuffer,
                !blocking_read && num_events_in_wait_list > 1 && event_wait_list != nullptr,
                --num_events_in_wait_list)},
        {"memory.write_rect.host_slice_origin", "the host origin has three dimensions",
         BEFORE(clEnqueueWriteBufferRect, at(host_origin, 2) > 0 && host_slice_pitch == 0,
                edit(host_origin, 3)[2] = 0)},
        {"memory.copy_rect.same_buffer_slices", "a copy within one buffer moves every slice",
         BEFORE(clEnqueueCopyBufferRect, src_buffer == dst_buffer && at(region, 2) > 1, proceed();
                if (status == CL_SUCCESS && dst_slice_pitch != 0 && dst_row_pitch != 0)
                    spoil(command_queue, dst_buffer,
                          (dst_origin[2] + region[2] - 1) * dst_slice_pitch +
                              dst_origin[1] * dst_row_pitch + dst_origin[0]))},
        {"memory.copy_rect.sibling_overlap", "overlapping sub-buffers give CL_MEM_COPY_OVERLAP",
         MISSING_CODE(clEnqueueCopyBufferRect, CL_MEM_COPY_OVERLAP, src_buffer != dst_buffer)},
        {"memory.map_buffer.read_of_write_only",
         "a host-write-only buffer is not mapped for reading",
         ON_ERROR(clEnqueueMapBuffer, CL_INVALID_OPERATION,
                  map_flags == (CL_MAP_READ | CL_MAP_WRITE) &&
                      (flags_of(buffer) & CL_MEM_HOST_WRITE_ONLY),
                  map_flags = CL_MAP_WRITE;
                  proceed())},
        {"memory.unmap.foreign_pointer_while_mapped", "only a pointer from a map is unmapped",
         MISSING_CODE(clEnqueueUnmapMemObject, CL_INVALID_VALUE,
                      mapped_ptr != nullptr &&
                          ask<cl_uint>(driver.clGetMemObjectInfo, memobj, CL_MEM_MAP_COUNT) > 0)},
        {"memory.destructor_callback.sub_buffer", "a sub-buffer's destructor callback is called",
         BEFORE(
             clSetMemObjectDestructorCallback,
             pfn_notify != nullptr && type_of(memobj) == CL_MEM_OBJECT_BUFFER &&
                 parent_of(memobj) != nullptr,
             pfn_notify = [](auto...) {})},
        {"memory.pipe.zero_packets_code", "a pipe without packets gives CL_INVALID_PIPE_SIZE",
         WRONG_CODE(clCreatePipe, CL_INVALID_PIPE_SIZE,
                    pipe_max_packets == 0 && pipe_packet_size != 0, CL_INVALID_VALUE)},

        {"image.copy_image.same_size_formats", "a copy needs equal formats",
         MISSING_CODE(clEnqueueCopyImage, CL_IMAGE_FORMAT_MISMATCH,
                      format_of(src_image).image_channel_order !=
                              format_of(dst_image).image_channel_order &&
                          pixel_size_of(src_image) == pixel_size_of(dst_image)),
         "images"},
        {"image.copy_to_buffer.host_flags", "a copy ignores usage flags",
         BEFORE(clEnqueueCopyImageToBuffer, (flags_of(src_image) & CL_MEM_HOST_NO_ACCESS) != 0,
                refuse(CL_INVALID_OPERATION)),
         "images"},
        {"image.copy_from_buffer.offset_rounded", "the source offset counts bytes",
         BEFORE(clEnqueueCopyBufferToImage,
                type_of(dst_image) == CL_MEM_OBJECT_IMAGE1D_ARRAY && src_offset % 16 != 0,
                src_offset -= src_offset % 16),
         "images"},
        {"image.map_image.slice_pitch_2d", "a 2D image's mapped slice pitch is zero",
         AFTER(clEnqueueMapImage,
               type_of(image) == CL_MEM_OBJECT_IMAGE2D && image_slice_pitch != nullptr &&
                   (flags_of(image) & CL_MEM_USE_HOST_PTR),
               *image_slice_pitch = at(image_row_pitch) * at(region, 1)),
         "images"},
        {"image.image_info.height_of_1d_array", "a 1D array's height is zero",
         ANSWER(clGetImageInfo, CL_IMAGE_HEIGHT, size_t,
                type_of(image) == CL_MEM_OBJECT_IMAGE1D_ARRAY, value = 1),
         "images"},
        {"image.read_imagef.snorm16_minimum", "the lowest SNORM value reads as -1",
         overload("float4 read_imagef(read_only image3d_t image, int4 coord)",
                  "if (get_image_channel_data_type(image) == CLK_SNORM_INT16 && r.x == -1.0f) r.x "
                  "= -32768.0f / 32767.0f;"),
         "images"},
        {"image.read_imagei.array1d_sign", "signed channels keep their sign",
         overload("int4 read_imagei(read_only image1d_array_t image, int2 coord)",
                  "if (get_image_channel_data_type(image) == CLK_SIGNED_INT16) r.w &= 0xffff;"),
         "images"},
        {"image.read_imageui.rg_alpha", "a missing alpha reads as 1",
         overload("uint4 read_imageui(read_only image1d_buffer_t image, int coord)",
                  "if (get_image_channel_order(image) == CLK_RG) r.w = 0;"),
         "images"},
        {"image.read_imagef.layer_tie", "a layer is chosen by rounding to nearest even",
         overload(
             "float4 read_imagef(read_only image1d_array_t image, sampler_t sampler, float2 coord)",
             "return real(image, sampler, (float2)(coord.x, round(coord.y)));"),
         "images"},
        {"image.write_imagef.unorm16_truncates", "a normalized write is within 0.6",
         overload("void write_imagef(write_only image1d_t image, int coord, float4 color)",
                  "if (get_image_channel_data_type(image) == CLK_UNORM_INT16) color.z = "
                  "floor(color.z * 65535.0f) / 65535.0f; real(image, coord, color);"),
         "images"},
        {"image.write_imageui.array_wraps", "an integer write saturates",
         overload("void write_imageui(write_only image2d_array_t image, int4 coord, uint4 color)",
                  "if (get_image_channel_data_type(image) == CLK_UNSIGNED_INT16) color &= "
                  "(uint4)(0xffff); real(image, coord, color);"),
         "images"},

        {"event.user_status.second_error", "a user event's status is set once",
         MISSING_CODE(clSetUserEventStatus, CL_INVALID_OPERATION, execution_status < 0)},
        {"event.user_status.code_lost", "a user event holds the status that it was given",
         BEFORE(clSetUserEventStatus, execution_status < -1, execution_status = -1)},
        {"event.wait.later_failure", "a wait reports a failure of any event",
         MISSING_CODE(clWaitForEvents, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                      num_events > 1 && status_of(at(event_list)) == CL_COMPLETE)},
        {"event.marker.third_event", "a marker waits for its whole list",
         BEFORE(clEnqueueMarkerWithWaitList,
                num_events_in_wait_list > 2 && event_wait_list != nullptr,
                num_events_in_wait_list = 2)},
        {"event.profiling.submit_of_copy", "submission does not precede queueing",
         ANSWER(clGetEventProfilingInfo, CL_PROFILING_COMMAND_SUBMIT, cl_ulong,
                type_of(event) == CL_COMMAND_COPY_BUFFER_RECT, value = 0)},
        {"event.callback.submitted_user_event", "a callback for CL_SUBMITTED is called",
         BEFORE(
             clSetEventCallback,
             pfn_notify != nullptr && command_exec_callback_type == CL_SUBMITTED &&
                 is_user_event(event),
             pfn_notify = [](auto...) {})},
        {"event.info.type_of_svm_unmap", "an event reports its command's type",
         ANSWER(clGetEventInfo, CL_EVENT_COMMAND_TYPE, cl_command_type,
                value == CL_COMMAND_SVM_UNMAP, value = CL_COMMAND_UNMAP_MEM_OBJECT)},

        {"program.source.null_later_string", "a null string gives CL_INVALID_VALUE",
         ON_ERROR(clCreateProgramWithSource, CL_INVALID_VALUE, count > 1 && at(strings) != nullptr,
                  count = 1;
                  proceed())},
        {"program.binary.status_not_written", "each loaded binary gets its status",
         BEFORE(clCreateProgramWithBinary, binary_status != nullptr, binary_status = nullptr)},
        {"program.compile.header_in_folder", "an embedded header's name may have a folder",
         BEFORE(clCompileProgram,
                num_input_headers > 1 &&
                    contains(at(header_include_names, num_input_headers - 1), "/"),
                --num_input_headers)},
        {"program.link.library_callback", "a link's callback is called",
         BEFORE(
             clLinkProgram, pfn_notify != nullptr && contains(options, "-create-library"),
             pfn_notify = [](auto...) {})},
        {"program.link.enable_options_alone", "-enable-link-options needs -create-library",
         ON_ERROR(clLinkProgram, CL_INVALID_LINKER_OPTIONS,
                  contains(options, "-enable-link-options") &&
                      !contains(options, "-create-library"),
                  options = "";
                  proceed())},
        {"program.build_info.loaded_library", "a library loaded from a binary is a library",
         ANSWER(clGetProgramBuildInfo, CL_PROGRAM_BINARY_TYPE, cl_program_binary_type,
                value == CL_PROGRAM_BINARY_TYPE_LIBRARY &&
                    !contains(ask_text(driver.clGetProgramBuildInfo, program, device,
                                       CL_PROGRAM_BUILD_OPTIONS)
                                  .c_str(),
                              "-create-library"),
                value = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)},
        {"program.compile.werror_dropped", "-Werror turns warnings into errors",
         BEFORE(clCompileProgram, contains(options, "-Werror"),
                options = replaced(options, "-Werror", ""))},
        {"program.create_kernels.count_is_capacity", "the number of kernels is that of the program",
         AFTER(clCreateKernelsInProgram,
               kernels != nullptr && num_kernels_ret != nullptr &&
                   num_kernels > at(num_kernels_ret),
               *num_kernels_ret = num_kernels)},

        {"svm.alloc.atomics_without_fine_grain", "atomics need a fine-grained allocation",
         BEFORE(clSVMAlloc, (flags & CL_MEM_SVM_ATOMICS) && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER),
                flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER)},
        {"svm.memcpy.overlap_backwards", "overlapping ranges give CL_MEM_COPY_OVERLAP",
         MISSING_CODE(clEnqueueSVMMemcpy, CL_MEM_COPY_OVERLAP, dst_ptr < src_ptr)},
        {"svm.map.second_event", "a map waits for every event of its list",
         BEFORE(clEnqueueSVMMap, num_events_in_wait_list > 1 && event_wait_list != nullptr,
                num_events_in_wait_list = 1)},

        {"ext.command_buffer.fill_wide_pattern", "a recorded fill repeats its whole pattern",
         BEFORE(clCommandFillBufferKHR, pattern_size == 128 && size % 128 == 0 && offset % 128 == 0,
                pattern_size = 64)},
    });

}  // namespace
}  // namespace utest::layer
