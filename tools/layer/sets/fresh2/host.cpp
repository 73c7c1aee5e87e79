// Faults of the runtime.
#include "tools/layer/blocks.hpp"

namespace utest::layer {
namespace {

bool has_partial_group(const size_t* global, const size_t* local, std::size_t dimension) {
  return at(local, dimension) != 0 && at(global, dimension) % at(local, dimension) != 0;
}

bool has_flag(cl_mem memory, cl_mem_flags flag) {
  return (flags_of(memory) & flag) != 0;
}

bool is_write_only_image(cl_kernel kernel, cl_uint index) {
  return ask<cl_kernel_arg_access_qualifier>(driver.clGetKernelArgInfo, kernel, index,
                                             cl_kernel_arg_info{CL_KERNEL_ARG_ACCESS_QUALIFIER}) ==
         CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
}

bool is_constant_pointer(cl_kernel kernel, cl_uint index) {
  return ask<cl_kernel_arg_address_qualifier>(
             driver.clGetKernelArgInfo, kernel, index,
             cl_kernel_arg_info{CL_KERNEL_ARG_ADDRESS_QUALIFIER}) == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

cl_ulong time_of(cl_event event, cl_profiling_info name) {
  return ask<cl_ulong>(driver.clGetEventProfilingInfo, event, name);
}

const FaultSet faults(
    "fresh2",
    {
        {"api.native_kernel.foreign_event", "an event of another context gives CL_INVALID_CONTEXT",
         WRONG_CODE(clEnqueueNativeKernel, CL_INVALID_CONTEXT, num_events_in_wait_list > 0,
                    CL_INVALID_EVENT_WAIT_LIST)},
        {"api.ndrange.third_offset_alone", "the global offset applies in every dimension",
         BEFORE(clEnqueueNDRangeKernel,
                work_dim == 3 && at(global_work_offset, 0) == 0 && at(global_work_offset, 2) != 0,
                edit(global_work_offset, 3)[2] = 0)},
        {"api.ndrange.empty_range_event", "the event of a launch has a launch's command type",
         BEFORE(clEnqueueNDRangeKernel,
                event != nullptr && work_dim == 2 && at(global_work_size, 0) != 0 &&
                    at(global_work_size, 1) == 0,
                skip())},
        {"api.device_ids.default_count", "one device is the default",
         AFTER(clGetDeviceIDs,
               device_type == CL_DEVICE_TYPE_DEFAULT && devices == nullptr &&
                   num_devices != nullptr,
               *num_devices = 0)},
        {"api.ndrange.group_too_large_in_total",
         "a group above the kernel's limit gives CL_INVALID_WORK_GROUP_SIZE",
         ON_ERROR(clEnqueueNDRangeKernel, CL_INVALID_WORK_GROUP_SIZE,
                  work_dim == 3 && at(local_work_size, 2) > 1 &&
                      at(local_work_size, 0) * at(local_work_size, 1) * at(local_work_size, 2) >
                          1024,
                  status = CL_OUT_OF_RESOURCES)},
        {"api.device_info.work_item_sizes_size", "there is one maximum size for each dimension",
         AFTER(clGetDeviceInfo,
               param_name == CL_DEVICE_MAX_WORK_ITEM_SIZES && param_value_size_ret != nullptr,
               *param_value_size_ret += sizeof(size_t))},
        {"api.device_info.execution_capabilities", "every device has CL_EXEC_KERNEL",
         ANSWER(clGetDeviceInfo, CL_DEVICE_EXECUTION_CAPABILITIES, cl_device_exec_capabilities,
                (value & CL_EXEC_NATIVE_KERNEL) != 0, value = CL_EXEC_NATIVE_KERNEL)},
        {"api.work_group_info.null_device", "the device may be null where the kernel has only one",
         AFTER(clGetKernelWorkGroupInfo,
               device == nullptr && param_name == CL_KERNEL_LOCAL_MEM_SIZE,
               status = CL_INVALID_DEVICE)},
        {"api.set_arg.read_only_image_for_writing",
         "an image against its access qualifier gives CL_INVALID_ARG_VALUE",
         MISSING_CODE(clSetKernelArg, CL_INVALID_ARG_VALUE,
                      arg_value != nullptr && is_write_only_image(kernel, arg_index)),
         "images"},
        {"api.ndrange.partial_group_third_dimension",
         "the remainder of each dimension runs as a smaller group",
         BEFORE(clEnqueueNDRangeKernel,
                work_dim == 3 && has_partial_group(global_work_size, local_work_size, 2) &&
                    at(global_work_size, 2) > at(local_work_size, 2),
                auto* sizes = edit(global_work_size, 3);
                sizes[2] -= sizes[2] % local_work_size[2])},
        {"api.context_from_type.repeated_property",
         "a bad or repeated property gives CL_INVALID_PROPERTY",
         WRONG_CODE(clCreateContextFromType, CL_INVALID_PROPERTY,
                    at(properties) != 0 && at(properties, 2) == at(properties), CL_INVALID_VALUE)},
        {"api.sub_devices.by_counts_count", "a partition by counts makes one device for each count",
         AFTER(clCreateSubDevices,
               at(properties) == CL_DEVICE_PARTITION_BY_COUNTS && out_devices == nullptr &&
                   at(num_devices_ret) > 1,
               ++*num_devices_ret)},
        {"api.device_and_host_timer.microseconds", "the host's timestamp is in nanoseconds",
         AFTER(clGetDeviceAndHostTimer, host_timestamp != nullptr, *host_timestamp /= 1000)},
        {"api.exec_info.bad_size", "a size that does not fit the parameter gives CL_INVALID_VALUE",
         MISSING_CODE(clSetKernelExecInfo, CL_INVALID_VALUE,
                      param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM &&
                          param_value != nullptr && param_value_size != sizeof(cl_bool))},

        {"memory.unmap.sub_buffer_bad_pointer",
         "a pointer that no map returned gives CL_INVALID_VALUE",
         MISSING_CODE(clEnqueueUnmapMemObject, CL_INVALID_VALUE,
                      mapped_ptr != nullptr && parent_of(memobj) != nullptr)},
        {"memory.pipe_info.size_ret", "a query gives the size of its answer",
         AFTER(clGetPipeInfo, param_name == CL_PIPE_MAX_PACKETS && param_value_size_ret != nullptr,
               *param_value_size_ret = sizeof(size_t))},
        {"memory.mem_info.sub_buffer_size", "CL_MEM_SIZE is the object's own size",
         ANSWER(clGetMemObjectInfo, CL_MEM_SIZE, size_t,
                type_of(memobj) == CL_MEM_OBJECT_BUFFER && parent_of(memobj) != nullptr &&
                    value % 4 != 0,
                value += 4 - value % 4)},
        {"memory.pipe.capacity", "a pipe holds the packets that were asked for",
         BEFORE(clCreatePipe, pipe_max_packets > 1 && pipe_packet_size > 16, --pipe_max_packets)},
        {"memory.map.second_event", "a map waits for every event in its list",
         BEFORE(clEnqueueMapBuffer,
                !blocking_map && num_events_in_wait_list > 1 && event_wait_list != nullptr,
                num_events_in_wait_list = 1)},
        {"memory.fill.pattern_128_at_offset", "a fill repeats the whole pattern",
         BEFORE(clEnqueueFillBuffer,
                pattern != nullptr && pattern_size == 128 && offset != 0 && offset % 128 == 0 &&
                    size % 128 == 0,
                pattern_size = 64)},
        {"memory.create_with_properties.unused_host_ptr",
         "a host pointer without its flag gives CL_INVALID_HOST_PTR",
         ON_ERROR(clCreateBufferWithProperties, CL_INVALID_HOST_PTR,
                  host_ptr != nullptr && (flags & CL_MEM_ALLOC_HOST_PTR) != 0, host_ptr = nullptr;
                  proceed())},
        {"memory.migrate.undefined_content_type",
         "the event of a migration has a migration's command type",
         AFTER(clEnqueueMigrateMemObjects,
               event != nullptr && (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0,
               driver.clReleaseEvent(*event);
               skip())},
        {"memory.map.zero_size", "a map of no bytes gives CL_INVALID_VALUE",
         ON_ERROR(clEnqueueMapBuffer, CL_INVALID_VALUE, size == 0 && offset < size_of(buffer),
                  size = size_of(buffer) - offset;
                  proceed())},
        {"memory.write_rect.host_read_only",
         "a host write to a host-read-only buffer gives CL_INVALID_OPERATION",
         MISSING_CODE(clEnqueueWriteBufferRect, CL_INVALID_OPERATION,
                      has_flag(buffer, CL_MEM_HOST_READ_ONLY))},

        {"image.copy_to_buffer.last_event", "a copy waits for every event in its list",
         BEFORE(clEnqueueCopyImageToBuffer,
                num_events_in_wait_list > 1 && event_wait_list != nullptr,
                --num_events_in_wait_list),
         "images"},
        {"image.create_3d.slice_pitch", "the host's slices are a slice pitch apart",
         BEFORE(clCreateImage3D,
                (flags & CL_MEM_COPY_HOST_PTR) != 0 && image_row_pitch != 0 &&
                    image_slice_pitch > image_row_pitch * image_height,
                image_slice_pitch = 0),
         "images"},
        {"image.supported_formats.short_list", "the count is that of all supported formats",
         AFTER(clGetSupportedImageFormats,
               image_formats != nullptr && at(num_image_formats) > num_entries,
               *num_image_formats = num_entries),
         "images"},
        {"image.write.array_1d_slice_pitch", "the layers of a 1D array are a slice pitch apart",
         BEFORE(clEnqueueWriteImage,
                type_of(image) == CL_MEM_OBJECT_IMAGE1D_ARRAY && at(region, 1) > 1 &&
                    input_row_pitch != 0 && input_slice_pitch > input_row_pitch,
                input_slice_pitch = input_row_pitch),
         "images"},
        {"image.fill.foreign_event", "an event of another context gives CL_INVALID_CONTEXT",
         WRONG_CODE(clEnqueueFillImage, CL_INVALID_CONTEXT, num_events_in_wait_list > 0,
                    CL_INVALID_EVENT_WAIT_LIST),
         "images"},
        {"image.copy_from_buffer.offset_3d", "a copy starts at its offset in the buffer",
         BEFORE(clEnqueueCopyBufferToImage,
                type_of(dst_image) == CL_MEM_OBJECT_IMAGE3D && pixel_size_of(dst_image) == 2 &&
                    src_offset % 4 == 2,
                src_offset -= 2),
         "images"},
        {"image.create_3d.default_flags", "flags of zero mean that kernels read and write",
         BEFORE(clCreateImage3D, flags == 0, flags = CL_MEM_READ_ONLY), "images"},
        {"image.sampler.linear_mirrored", "a sampler has the filter that was asked for",
         BEFORE(clCreateSamplerWithProperties,
                property(sampler_properties, CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR &&
                    property(sampler_properties, CL_SAMPLER_ADDRESSING_MODE) ==
                        CL_ADDRESS_MIRRORED_REPEAT,
                auto* list = edit(sampler_properties, length_of(sampler_properties));
                for (; *list != 0; list += 2) if (*list == CL_SAMPLER_FILTER_MODE)
                    list[1] = CL_FILTER_NEAREST),
         "images"},

        {"event.wait_for_events.only_first", "later commands wait for every listed event",
         BEFORE(clEnqueueWaitForEvents, num_events > 1 && event_list != nullptr, num_events = 1)},
        {"event.barrier.null_queue", "a bad queue gives CL_INVALID_COMMAND_QUEUE",
         WRONG_CODE(clEnqueueBarrierWithWaitList, CL_INVALID_COMMAND_QUEUE,
                    command_queue == nullptr, CL_INVALID_VALUE)},
        {"event.marker.empty_list_out_of_order",
         "a marker without a list waits for all earlier commands",
         AFTER(clEnqueueMarkerWithWaitList,
               event != nullptr && num_events_in_wait_list == 0 && is_out_of_order(command_queue),
               auto* context = ask<cl_context>(driver.clGetEventInfo, *event,
                                               cl_event_info{CL_EVENT_CONTEXT});
               cl_event done = driver.clCreateUserEvent(context, nullptr);
               driver.clSetUserEventStatus(done, CL_COMPLETE); driver.clReleaseEvent(*event);
               status = driver.clEnqueueMarkerWithWaitList(command_queue, 1, &done, event);
               driver.clReleaseEvent(done))},
        {"event.marker.list_without_count",
         "a list with a count of zero gives CL_INVALID_EVENT_WAIT_LIST",
         BEFORE(clEnqueueMarkerWithWaitList,
                num_events_in_wait_list == 0 && event_wait_list != nullptr,
                event_wait_list = nullptr)},
        {"event.info.user_event_context", "an event knows its context",
         ANSWER(clGetEventInfo, CL_EVENT_CONTEXT, cl_context,
                type_of(event) == CL_COMMAND_USER && status_of(event) <= CL_COMPLETE,
                value = nullptr)},
        {"event.profiling.complete_of_copy", "a command is not complete before it ends",
         ANSWER(clGetEventProfilingInfo, CL_PROFILING_COMMAND_COMPLETE, cl_ulong,
                type_of(event) == CL_COMMAND_COPY_BUFFER,
                value = time_of(event, CL_PROFILING_COMMAND_START))},
        {"event.callback.running_after_end",
         "a callback for a state already passed is still called",
         BEFORE(
             clSetEventCallback,
             pfn_notify != nullptr && command_exec_callback_type == CL_RUNNING &&
                 event != nullptr && status_of(event) == CL_COMPLETE,
             pfn_notify = [](auto...) {})},

        {"program.build.kernels_attached",
         "a build with kernels attached gives CL_INVALID_OPERATION",
         MISSING_CODE(clBuildProgram, CL_INVALID_OPERATION,
                      options == nullptr || at(options) == '\0')},
        {"program.info.kernel_names_size", "the size of a string includes its zero",
         AFTER(clGetProgramInfo,
               param_name == CL_PROGRAM_KERNEL_NAMES && param_value != nullptr &&
                   at(param_value_size_ret) > 1,
               --*param_value_size_ret)},
        {"program.info.num_devices_size", "the number of devices is a cl_uint",
         AFTER(clGetProgramInfo,
               param_name == CL_PROGRAM_NUM_DEVICES && param_value_size_ret != nullptr,
               *param_value_size_ret = sizeof(size_t))},
        {"program.compile.data_without_callback",
         "user data without a callback gives CL_INVALID_VALUE",
         BEFORE(clCompileProgram, pfn_notify == nullptr && user_data != nullptr,
                user_data = nullptr)},
        {"program.arg_info.constant_is_const", "a pointer to constant memory is reported as const",
         ANSWER(clGetKernelArgInfo, CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier,
                is_constant_pointer(kernel, arg_index),
                value &= ~cl_kernel_arg_type_qualifier{CL_KERNEL_ARG_TYPE_CONST})},
        {"program.link.second_input_invalid", "a bad input gives CL_INVALID_PROGRAM",
         WRONG_CODE(clLinkProgram, CL_INVALID_PROGRAM,
                    num_input_programs > 1 && at(input_programs) != nullptr, CL_INVALID_VALUE)},
        {"program.compile.names_without_headers",
         "header names with a count of zero give CL_INVALID_VALUE",
         BEFORE(clCompileProgram,
                num_input_headers == 0 && input_headers == nullptr &&
                    header_include_names != nullptr,
                header_include_names = nullptr)},
        {"program.build_info.library_type", "a linked library has the binary type of a library",
         ANSWER(clGetProgramBuildInfo, CL_PROGRAM_BINARY_TYPE, cl_program_binary_type,
                value == CL_PROGRAM_BINARY_TYPE_LIBRARY,
                value = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)},

        {"svm.free.last_pointer", "the callback gets every pointer",
         BEFORE(clEnqueueSVMFree, pfn_free_func != nullptr && num_svm_pointers > 2,
                --num_svm_pointers)},
        {"svm.memcpy.unaligned_source_tail", "a copy gives every byte",
         BEFORE(clEnqueueSVMMemcpy,
                size > 64 && size % 4 != 0 && reinterpret_cast<std::size_t>(src_ptr) % 4 != 0,
                size -= size % 4)},
        {"svm.migrate.count_without_list",
         "a count without a list gives CL_INVALID_EVENT_WAIT_LIST",
         BEFORE(clEnqueueSVMMigrateMem, num_events_in_wait_list > 0 && event_wait_list == nullptr,
                num_events_in_wait_list = 0)},

        {"ext.usm.base_of_inner_pointer", "the base of an inner pointer is that of its allocation",
         ANSWER(clGetMemAllocInfoINTEL, 0x419B /* CL_MEM_ALLOC_BASE_PTR_INTEL */, const void*,
                value != nullptr && value != ptr, value = ptr)},
        {"ext.command_buffer.copy_rect_third_origin", "a recorded copy begins at its origin",
         BEFORE(clCommandCopyBufferRectKHR, at(dst_origin, 2) != 0, edit(dst_origin, 3)[2] = 0)},
    });

}  // namespace
}  // namespace utest::layer
