// Faults in platforms, devices, contexts, queues, samplers and pipes.
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <cstring>

#include "tools/layer/fault.hpp"

namespace utest::layer {
namespace {

// The first four find the device, so they lose their effect only for arguments that the search
// does not use.
const RegisterFaults without_effect{
    {"clGetPlatformIDs_without_effect", "api.platform.ids",
     [](cl_icd_dispatch& table) {
       table.clGetPlatformIDs = [](cl_uint room, cl_platform_id* list, cl_uint* count) {
         if (list != nullptr && count != nullptr) return CL_SUCCESS;
         return driver.clGetPlatformIDs(room, list, count);
       };
     }},
    {"clGetPlatformInfo_without_effect", "api.platform.info.vendor",
     [](cl_icd_dispatch& table) {
       table.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info name, auto... rest) {
         if (name == CL_PLATFORM_VENDOR) return CL_SUCCESS;
         return driver.clGetPlatformInfo(platform, name, rest...);
       };
     }},
    {"clGetDeviceIDs_without_effect", "api.device.ids.default",
     [](cl_icd_dispatch& table) {
       table.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, auto... rest) {
         if (type != CL_DEVICE_TYPE_ALL) return CL_SUCCESS;
         return driver.clGetDeviceIDs(platform, type, rest...);
       };
     }},
    {"clGetDeviceInfo_without_effect", "api.device.info.vendor",
     [](cl_icd_dispatch& table) {
       table.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, auto... rest) {
         if (name == CL_DEVICE_VENDOR) return CL_SUCCESS;
         return driver.clGetDeviceInfo(device, name, rest...);
       };
     }},
    UTEST_WITHOUT_EFFECT(clCreateSubDevices, "api.sub_device.equally"),
    UTEST_WITHOUT_EFFECT(clRetainDevice, "api.sub_device.reference_count"),
    UTEST_WITHOUT_EFFECT(clReleaseDevice, "api.sub_device.reference_count"),
    UTEST_WITHOUT_EFFECT(clGetDeviceAndHostTimer, "api.timer.host_timebase"),
    UTEST_WITHOUT_EFFECT(clGetHostTimer, "api.timer.host_timebase"),
    UTEST_WITHOUT_EFFECT(clCreateContext, "api.context.from_device"),
    UTEST_WITHOUT_EFFECT(clCreateContextFromType, "api.context.from_type.all"),
    UTEST_WITHOUT_EFFECT(clRetainContext, "api.context.reference_count"),
    UTEST_WITHOUT_EFFECT(clReleaseContext, "api.context.reference_count"),
    UTEST_WITHOUT_EFFECT(clGetContextInfo, "api.context.from_device"),
    UTEST_WITHOUT_EFFECT(clSetContextDestructorCallback,
                         "api.context.destructor.same_callback_twice"),
    UTEST_WITHOUT_EFFECT(clCreateCommandQueue, "api.queue.create.profiling"),
    UTEST_WITHOUT_EFFECT(clCreateCommandQueueWithProperties,
                         "api.queue.create_with_properties.profiling"),
    UTEST_WITHOUT_EFFECT(clRetainCommandQueue, "api.queue.reference_count"),
    UTEST_WITHOUT_EFFECT(clReleaseCommandQueue, "api.queue.reference_count"),
    UTEST_WITHOUT_EFFECT(clGetCommandQueueInfo, "api.queue.create.profiling"),
    UTEST_WITHOUT_EFFECT(clSetDefaultDeviceCommandQueue, "api.queue.on_device.replace_default"),
    UTEST_WITHOUT_EFFECT(clCreateSampler, "api.sampler.without_errcode"),
    UTEST_WITHOUT_EFFECT(clCreateSamplerWithProperties, "api.sampler.without_errcode"),
    UTEST_WITHOUT_EFFECT(clRetainSampler, "api.sampler.reference_count"),
    UTEST_WITHOUT_EFFECT(clReleaseSampler, "api.sampler.reference_count"),
    UTEST_WITHOUT_EFFECT(clGetSamplerInfo, "api.sampler.without_errcode"),
    UTEST_WITHOUT_EFFECT(clCreatePipe, "api.pipe.sizes"),
    UTEST_WITHOUT_EFFECT(clGetPipeInfo, "api.pipe.sizes"),
    UTEST_WITHOUT_EFFECT(clGetExtensionFunctionAddress, "api.extension_function.by_suffix"),
    UTEST_WITHOUT_EFFECT(clGetExtensionFunctionAddressForPlatform,
                         "api.extension_function.for_platform.cl_khr_command_buffer"),
};

/// Makes clGetDeviceInfo pass one of its answers through `change`.
template <cl_device_info changed, class T, T (*change)(T)>
void change_device_answer(cl_icd_dispatch& table) {
  table.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, std::size_t room,
                             void* value, std::size_t* size) {
    const cl_int status = driver.clGetDeviceInfo(device, name, room, value, size);
    if (name == changed && status == CL_SUCCESS && value != nullptr) {
      *static_cast<T*>(value) = change(*static_cast<T*>(value));
    }
    return status;
  };
}

cl_uint seven(cl_uint) {
  return 7;
}

cl_bitfield without_acq_rel(cl_bitfield bits) {
  return bits & ~cl_bitfield{CL_DEVICE_ATOMIC_ORDER_ACQ_REL};
}

cl_device_id no_device(cl_device_id) {
  return nullptr;
}

cl_bool negated(cl_bool value) {
  return value == CL_FALSE ? CL_TRUE : CL_FALSE;
}

const RegisterFaults narrow{
    {"constant_args_one_below_minimum", "api.device.info.max_constant_args",
     change_device_answer<CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, seven>},
    {"atomics_skip_an_order", "api.device.info.atomic_memory_capabilities",
     change_device_answer<CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_bitfield, without_acq_rel>},
    {"pipe_support_contradicts_macro", "api.device.macro_matches_query.pipes",
     change_device_answer<CL_DEVICE_PIPE_SUPPORT, cl_bool, negated>},
    {"extension_array_loses_last_entry", "api.platform.info.extensions_with_version",
     [](cl_icd_dispatch& table) {
       table.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info name,
                                    std::size_t room, void* value, std::size_t* size) {
         if (name != CL_PLATFORM_EXTENSIONS_WITH_VERSION) {
           return driver.clGetPlatformInfo(platform, name, room, value, size);
         }
         std::size_t length = 0;
         driver.clGetPlatformInfo(platform, name, 0, nullptr, &length);
         std::vector<char> whole(length);
         driver.clGetPlatformInfo(platform, name, length, whole.data(), nullptr);
         length -= sizeof(cl_name_version);
         if (value != nullptr && room < length) return CL_INVALID_VALUE;
         if (value != nullptr) std::memcpy(value, whole.data(), length);
         if (size != nullptr) *size = length;
         return CL_SUCCESS;
       };
     }},
    {"context_forgets_second_property", "api.context.properties.from_device.user_sync_false",
     [](cl_icd_dispatch& table) {
       table.clCreateContext = [](const cl_context_properties* list, auto... rest) {
         if (list == nullptr || list[0] == 0) return driver.clCreateContext(list, rest...);
         const cl_context_properties first[] = {list[0], list[1], 0};
         return driver.clCreateContext(first, rest...);
       };
     }},
    {"buffer_leaks_its_context", "api.context.destructor.held_by.buffer",
     [](cl_icd_dispatch& table) {
       table.clCreateBuffer = [](cl_context context, auto... rest) {
         driver.clRetainContext(context);
         return driver.clCreateBuffer(context, rest...);
       };
     }},
    {"queue_drops_profiling_when_out_of_order", "api.queue.create.out_of_order_profiling",
     [](cl_icd_dispatch& table) {
       table.clCreateCommandQueue = [](cl_context context, cl_device_id device,
                                       cl_command_queue_properties bits, cl_int* status) {
         if ((bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
           bits = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
         }
         return driver.clCreateCommandQueue(context, device, bits, status);
       };
     }},
    {"queue_ignores_high_bits", "api.create_command_queue.error.unknown_bit",
     [](cl_icd_dispatch& table) {
       table.clCreateCommandQueue = [](cl_context context, cl_device_id device,
                                       cl_command_queue_properties bits, cl_int* status) {
         return driver.clCreateCommandQueue(context, device, static_cast<cl_uint>(bits), status);
       };
     }},
    {"sampler_repeats_without_mirroring", "api.sampler.create.mirrored_repeat",
     [](cl_icd_dispatch& table) {
       table.clCreateSampler = [](cl_context context, cl_bool normalized,
                                  cl_addressing_mode addressing, auto... rest) {
         if (addressing == CL_ADDRESS_MIRRORED_REPEAT) addressing = CL_ADDRESS_REPEAT;
         return driver.clCreateSampler(context, normalized, addressing, rest...);
       };
     }},
    {"sub_device_forgets_its_parent", "api.sub_device.by_counts",
     change_device_answer<CL_DEVICE_PARENT_DEVICE, cl_device_id, no_device>},
    {"pipe_is_one_packet_short", "api.pipe.traffic.wrap_around",
     [](cl_icd_dispatch& table) {
       table.clCreatePipe = [](cl_context context, cl_mem_flags flags, cl_uint packet_size,
                               cl_uint packets, auto... rest) {
         return driver.clCreatePipe(context, flags, packet_size, packets - 1, rest...);
       };
     }},
    {"device_timer_counts_microseconds", "api.timer.rate.device",
     [](cl_icd_dispatch& table) {
       table.clGetDeviceAndHostTimer = [](cl_device_id device, cl_ulong* time, cl_ulong* host) {
         const cl_int status = driver.clGetDeviceAndHostTimer(device, time, host);
         if (status == CL_SUCCESS) *time /= 1000;
         return status;
       };
     }},
    {"absent_timer_has_wrong_code", "api.absent.timers.host",
     [](cl_icd_dispatch& table) {
       table.clGetHostTimer = [](auto... arguments) {
         const cl_int status = driver.clGetHostTimer(arguments...);
         return status == CL_INVALID_OPERATION ? CL_INVALID_VALUE : status;
       };
     }},
};

}  // namespace
}  // namespace utest::layer
