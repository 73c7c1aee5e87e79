// Faults in the runtime's calls.
#include "tools/layer/blocks.hpp"

namespace utest::layer {
namespace {

const FaultSet faults(
    "fresh1",
    {
        {"api.get_device_ids.absent_accelerator", "no matching device gives CL_DEVICE_NOT_FOUND",
         WRONG_CODE(clGetDeviceIDs, CL_DEVICE_NOT_FOUND, device_type == CL_DEVICE_TYPE_ACCELERATOR,
                    CL_INVALID_DEVICE_TYPE)},
        {"api.device_info.max_samplers", "a device with images has at least 16 samplers",
         ANSWER(clGetDeviceInfo, CL_DEVICE_MAX_SAMPLERS, cl_uint, value >= 16, value = 15),
         "images"},
        {"api.device_info.interop_user_sync_size", "the answer has the size of a cl_bool",
         AFTER(clGetDeviceInfo,
               param_name == CL_DEVICE_PREFERRED_INTEROP_USER_SYNC &&
                   param_value_size_ret != nullptr,
               *param_value_size_ret = 1)},
        {"api.create_sub_devices.second_count",
         "each sub-device has the compute units that were asked for",
         BEFORE(clCreateSubDevices,
                at(properties) == CL_DEVICE_PARTITION_BY_COUNTS && at(properties, 1) > 0 &&
                    at(properties, 2) > 0 && at(properties, 2) != at(properties, 1) &&
                    at(properties, 3) == 0,
                auto* list = edit(properties, 5);
                list[1] = list[2] = std::min(list[1], list[2]))},
        {"api.create_context.user_data_alone", "user_data without a callback is an invalid value",
         ON_ERROR(clCreateContext, CL_INVALID_VALUE, pfn_notify == nullptr && user_data != nullptr,
                  user_data = nullptr;
                  proceed())},
        {"api.queue_info.out_of_order_hides_profiling", "a queue reports all of its properties",
         ANSWER(clGetCommandQueueInfo, CL_QUEUE_PROPERTIES, cl_command_queue_properties,
                value == (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
                value = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)},
        {"api.create_command_queue.unknown_bit", "unknown property bits are an invalid value",
         ON_ERROR(clCreateCommandQueue, CL_INVALID_VALUE, properties > 15, properties &= 3;
                  proceed())},
        {"api.set_kernel_arg.short_sampler", "a sampler's argument has the size of a cl_sampler",
         MISSING_CODE(clSetKernelArg, CL_INVALID_ARG_SIZE,
                      arg_size < sizeof(cl_sampler) &&
                          ask_text(driver.clGetKernelArgInfo, kernel, arg_index,
                                   CL_KERNEL_ARG_TYPE_NAME) == "sampler_t"),
         "images"},
        {"api.kernel_info.name_without_room",
         "a name that does not fit with its terminator is an invalid value",
         MISSING_CODE(
             clGetKernelInfo, CL_INVALID_VALUE,
             param_name == CL_KERNEL_FUNCTION_NAME &&
                 param_value_size ==
                     ask_text(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME).size())},
        {"api.kernel_arg_info.const_volatile",
         "a pointer to const volatile reports both qualifiers",
         ANSWER(clGetKernelArgInfo, CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier,
                (value & CL_KERNEL_ARG_TYPE_CONST) && (value & CL_KERNEL_ARG_TYPE_VOLATILE),
                value ^= CL_KERNEL_ARG_TYPE_VOLATILE)},
        {"api.sub_group_info.count_ignores_depth",
         "the count of sub-groups is for the whole local size",
         BEFORE(clGetKernelSubGroupInfo,
                param_name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE &&
                    input_value_size == 3 * sizeof(size_t) &&
                    at(static_cast<const size_t*>(input_value), 2) > 1,
                input_value_size = 2 * sizeof(size_t))},
        {"api.enqueue_task.null_wait_list",
         "a count of events without a list is an invalid wait list",
         WRONG_CODE(clEnqueueTask, CL_INVALID_EVENT_WAIT_LIST, event_wait_list == nullptr,
                    CL_INVALID_VALUE)},
        {"api.native_kernel.empty_args", "args with a size of zero is an invalid value",
         MISSING_CODE(clEnqueueNativeKernel, CL_INVALID_VALUE,
                      user_func != nullptr && args != nullptr && cb_args == 0)},
        {"api.ndrange.third_offset_without_local_size",
         "global IDs begin at the offset in every dimension",
         BEFORE(clEnqueueNDRangeKernel,
                work_dim == 3 && local_work_size == nullptr && at(global_work_offset, 2) != 0,
                edit(global_work_offset, 3)[2] = 0)},

        {"memory.buffer_with_properties.empty_list",
         "a list of only the terminator is given back by CL_MEM_PROPERTIES",
         BEFORE(clCreateBufferWithProperties, properties != nullptr && at(properties) == 0,
                properties = nullptr)},
        {"memory.sub_buffer.inherits_alloc_host_ptr", "a sub-buffer inherits CL_MEM_ALLOC_HOST_PTR",
         ANSWER(clGetMemObjectInfo, CL_MEM_FLAGS, cl_mem_flags,
                (value & CL_MEM_ALLOC_HOST_PTR) && type_of(memobj) == CL_MEM_OBJECT_BUFFER &&
                    parent_of(memobj) != nullptr,
                value ^= CL_MEM_ALLOC_HOST_PTR)},
        {"memory.copy_buffer_rect.foreign_destination",
         "a destination of another context is an invalid context",
         WRONG_CODE(clEnqueueCopyBufferRect, CL_INVALID_CONTEXT,
                    dst_buffer != nullptr &&
                        ask<cl_context>(driver.clGetMemObjectInfo, dst_buffer, CL_MEM_CONTEXT) !=
                            ask<cl_context>(driver.clGetCommandQueueInfo, command_queue,
                                            CL_QUEUE_CONTEXT),
                    CL_INVALID_MEM_OBJECT)},
        {"memory.fill_buffer.wide_pattern_overrun", "a fill changes nothing past its region",
         AFTER(clEnqueueFillBuffer,
               pattern_size == 64 && offset != 0 && offset + size < size_of(buffer),
               spoil(command_queue, buffer, offset + size))},
        {"memory.map_buffer.write_with_invalidate",
         "CL_MAP_WRITE excludes CL_MAP_WRITE_INVALIDATE_REGION",
         ON_ERROR(clEnqueueMapBuffer, CL_INVALID_VALUE,
                  map_flags == (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION),
                  map_flags = CL_MAP_WRITE;
                  proceed())},
        {"memory.map_buffer.offset_not_in_bounds_check",
         "a region that ends past the buffer is an invalid value",
         ON_ERROR(
             clEnqueueMapBuffer, CL_INVALID_VALUE,
             offset<size_of(buffer) && size <= size_of(buffer) && offset + size> size_of(buffer),
             size = size_of(buffer) - offset;
             proceed())},
        {"memory.destructor_callback.sub_buffer", "a sub-buffer's destructor callback is called",
         BEFORE(
             clSetMemObjectDestructorCallback,
             pfn_notify != nullptr && type_of(memobj) == CL_MEM_OBJECT_BUFFER &&
                 parent_of(memobj) != nullptr,
             pfn_notify = [](auto...) {})},
        {"memory.unmap.list_without_count", "a wait list with a count of zero is invalid",
         ON_ERROR(clEnqueueUnmapMemObject, CL_INVALID_EVENT_WAIT_LIST, num_events_in_wait_list == 0,
                  event_wait_list = nullptr;
                  proceed())},
        {"memory.migrate.both_flags", "the two migration flags may be combined",
         BEFORE(clEnqueueMigrateMemObjects,
                flags == (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
                refuse(CL_INVALID_VALUE))},
        {"memory.write_buffer_rect.default_slice_pitch",
         "the host row pitch holds when the slice pitch is zero",
         BEFORE(clEnqueueWriteBufferRect,
                host_slice_pitch == 0 && host_row_pitch > at(region) && at(region, 2) > 1,
                host_row_pitch = 0)},

        {"image.create_image.1d_buffer_too_wide", "a 1D image must fit in its buffer",
         BEFORE(
             clCreateImage,
             at(image_desc).image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
                 at(image_format).image_channel_order == CL_RGBA &&
                 size_of(at(image_desc).buffer) >= 16 &&
                 at(image_desc).image_width > size_of(at(image_desc).buffer) / 16,
             proceed();
             if (status != CL_SUCCESS) {
               auto* desc = edit(image_desc);
               desc->image_width = size_of(desc->buffer) / 16;
               proceed();
             }),
         "images"},
        {"image.supported_formats.1d_array_last_entry",
         "the list has as many formats as its count says",
         AFTER(clGetSupportedImageFormats,
               image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY && image_formats != nullptr &&
                   num_entries > 1,
               cl_uint count = 0;
               driver.clGetSupportedImageFormats(context, flags, image_type, 0, nullptr, &count);
               if (count > 0) image_formats[std::min(count, num_entries) - 1] = cl_image_format{}),
         "images"},
        {"image.write_image.host_no_access",
         "the host may not write an image with CL_MEM_HOST_NO_ACCESS",
         MISSING_CODE(clEnqueueWriteImage, CL_INVALID_OPERATION,
                      (flags_of(image) & CL_MEM_HOST_NO_ACCESS) != 0),
         "images"},
        {"image.copy_image.array_to_3d_last_layer", "a copy covers every layer of its region",
         BEFORE(clEnqueueCopyImage,
                type_of(src_image) == CL_MEM_OBJECT_IMAGE2D_ARRAY &&
                    type_of(dst_image) == CL_MEM_OBJECT_IMAGE3D && at(region, 2) > 1,
                --edit(region, 3)[2]),
         "images"},
        {"image.fill_image.read_only", "a fill ignores how kernels may access the image",
         BEFORE(clEnqueueFillImage, (flags_of(image) & CL_MEM_READ_ONLY) != 0,
                refuse(CL_INVALID_OPERATION)),
         "images"},
        {"image.copy_image_to_buffer.1d_array_first_layer",
         "a region of a 1D array begins at the origin's layer",
         BEFORE(clEnqueueCopyImageToBuffer,
                type_of(src_image) == CL_MEM_OBJECT_IMAGE1D_ARRAY && at(src_origin, 1) != 0 &&
                    at(region, 1) > 1,
                edit(src_origin, 3)[1] = 0),
         "images"},
        {"image.copy_buffer_to_image.offset_rounded", "the source begins at its offset, in bytes",
         BEFORE(clEnqueueCopyBufferToImage, pixel_size_of(dst_image) == 2 && src_offset % 4 == 2,
                src_offset -= 2),
         "images"},
        {"image.image_info.1d_buffer_height", "a 1D image buffer has a height of zero",
         ANSWER(clGetImageInfo, CL_IMAGE_HEIGHT, size_t,
                type_of(image) == CL_MEM_OBJECT_IMAGE1D_BUFFER, value = 1),
         "images"},

        {"event.fill_buffer.last_of_several", "a fill waits for every event in its list",
         BEFORE(clEnqueueFillBuffer, num_events_in_wait_list > 1 && event_wait_list != nullptr,
                --num_events_in_wait_list)},
        {"event.map_buffer.first_of_several", "a map waits for every event in its list",
         BEFORE(clEnqueueMapBuffer,
                !blocking_map && num_events_in_wait_list > 1 && event_wait_list != nullptr,
                ++event_wait_list;
                --num_events_in_wait_list)},
        {"event.event_info.migrate_type", "an event names the type of its command",
         ANSWER(clGetEventInfo, CL_EVENT_COMMAND_TYPE, cl_command_type,
                value == CL_COMMAND_MIGRATE_MEM_OBJECTS, value = CL_COMMAND_MARKER)},
        {"event.event_info.short_context", "too little room for the answer is an invalid value",
         MISSING_CODE(clGetEventInfo, CL_INVALID_VALUE,
                      param_name == CL_EVENT_CONTEXT && param_value_size < sizeof(cl_context))},
        {"event.marker.foreign_event", "an event of another context is an invalid context",
         WRONG_CODE(clEnqueueMarkerWithWaitList, CL_INVALID_CONTEXT, num_events_in_wait_list > 0,
                    CL_INVALID_EVENT_WAIT_LIST)},
        {"event.profiling.complete_of_copy", "a command without children is complete when it ends",
         ANSWER(clGetEventProfilingInfo, CL_PROFILING_COMMAND_COMPLETE, cl_ulong,
                type_of(event) == CL_COMMAND_COPY_BUFFER, value = 0)},
        {"event.callback.running_after_completion",
         "a callback for a status that has been passed is still called",
         BEFORE(
             clSetEventCallback,
             pfn_notify != nullptr && command_exec_callback_type == CL_RUNNING &&
                 status_of(event) == CL_COMPLETE,
             pfn_notify = [](auto...) {})},

        {"program.create_with_il.zero_length", "a length of zero is an invalid value",
         WRONG_CODE(clCreateProgramWithIL, CL_INVALID_VALUE, il != nullptr && length == 0,
                    CL_INVALID_BINARY)},
        {"program.spec_constant.wrong_size_long",
         "a size unlike the constant's is an invalid value",
         MISSING_CODE(clSetProgramSpecializationConstant, CL_INVALID_VALUE,
                      spec_value != nullptr && spec_size == 8)},
        {"program.build.no_callback_on_failure", "the callback is called for a failed build too",
         BEFORE(
             clBuildProgram, pfn_notify != nullptr, auto* notify = pfn_notify;
             pfn_notify = [](auto...) {}; proceed();
             if (status == CL_SUCCESS) notify(program, user_data))},
        {"program.compile.headers_without_count",
         "header names with a count of zero are an invalid value",
         ON_ERROR(clCompileProgram, CL_INVALID_VALUE,
                  num_input_headers == 0 && header_include_names != nullptr,
                  header_include_names = nullptr;
                  input_headers = nullptr; proceed())},
        {"program.link.third_input", "every input program is linked",
         BEFORE(clLinkProgram, num_input_programs > 2 && contains(options, "-create-library"),
                --num_input_programs)},
        {"program.build_info.library_type", "a library reports its binary type",
         ANSWER(clGetProgramBuildInfo, CL_PROGRAM_BINARY_TYPE, cl_program_binary_type,
                value == CL_PROGRAM_BINARY_TYPE_LIBRARY,
                value = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)},
        {"program.create_kernels.count_is_capacity",
         "num_kernels_ret is the number of kernels in the program",
         AFTER(clCreateKernelsInProgram,
               kernels != nullptr && num_kernels_ret != nullptr &&
                   num_kernels > at(num_kernels_ret),
               *num_kernels_ret = num_kernels)},
        {"program.program_info.source_size", "the size of the source counts its terminator",
         AFTER(clGetProgramInfo,
               param_name == CL_PROGRAM_SOURCE && param_value != nullptr &&
                   at(param_value_size_ret) > 1,
               --*param_value_size_ret)},

        {"svm.mem_fill.last_wide_pattern", "a fill covers its whole size",
         BEFORE(clEnqueueSVMMemFill, pattern_size == 128 && size > 128 && size % 256 == 128,
                size -= 128)},
        {"svm.migrate.zero_size", "a size of zero migrates the whole allocation",
         BEFORE(clEnqueueSVMMigrateMem,
                num_svm_pointers > 0 && sizes != nullptr && at(sizes, num_svm_pointers - 1) == 0,
                refuse(CL_INVALID_VALUE))},
        {"svm.enqueue_free.callback_gets_first_only", "the callback is given every pointer",
         BEFORE(clEnqueueSVMFree, pfn_free_func != nullptr && num_svm_pointers > 1,
                num_svm_pointers = 1)},

        {"ext.command_copy_buffer.source_offset", "a recorded copy reads from its source offset",
         BEFORE(clCommandCopyBufferKHR,
                src_offset > dst_offset && dst_offset != 0 && src_buffer != dst_buffer,
                src_offset = dst_offset)},
    });

}  // namespace
}  // namespace utest::layer
