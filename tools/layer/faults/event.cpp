#include <algorithm>

#include "tools/layer/fault.hpp"

namespace utest::layer {
namespace {

const RegisterFaults entry_points{
    UTEST_WITHOUT_EFFECT(clCreateUserEvent, "event.user.create"),
    UTEST_WITHOUT_EFFECT(clSetUserEventStatus, "event.user.create"),
    UTEST_WITHOUT_EFFECT(clWaitForEvents, "event.wait_for_events.every_event"),
    UTEST_WITHOUT_EFFECT(clGetEventInfo, "event.info.user_event"),
    UTEST_WITHOUT_EFFECT(clSetEventCallback, "event.callback.null_user_data"),
    UTEST_WITHOUT_EFFECT(clRetainEvent, "event.lifetime.reference_count"),
    UTEST_WITHOUT_EFFECT(clReleaseEvent, "event.lifetime.reference_count"),
    UTEST_WITHOUT_EFFECT(clEnqueueMarker, "event.sync.separates.old_marker"),
    UTEST_WITHOUT_EFFECT(clEnqueueMarkerWithWaitList, "event.sync.separates.marker_for_list"),
    UTEST_WITHOUT_EFFECT(clEnqueueBarrier, "event.sync.separates.old_barrier"),
    UTEST_WITHOUT_EFFECT(clEnqueueBarrierWithWaitList,
                         "event.sync.separates.barrier_for_list_without_event"),
    UTEST_WITHOUT_EFFECT(clEnqueueWaitForEvents, "event.sync.separates.old_wait_for_events"),
    UTEST_WITHOUT_EFFECT(clGetEventProfilingInfo, "event.profile.read_buffer"),
    // A driver that submits each command at once gives clFlush nothing to do.
    UTEST_ALWAYS_FAILS(clFlush, "event.flush.by.flush"),
    UTEST_WITHOUT_EFFECT(clFinish, "event.finish.every_command"),
};

/// Of a list with several events.
cl_uint without_last(cl_uint count) {
  return count > 1 ? count - 1 : count;
}

const RegisterFaults narrow{
    {"copy_ignores_last_awaited_event", "event.wait_list.copy_buffer",
     [](cl_icd_dispatch& table) {
       table.clEnqueueCopyBuffer = [](cl_command_queue queue, cl_mem source, cl_mem target,
                                      std::size_t from, std::size_t to, std::size_t size,
                                      cl_uint count, auto... rest) {
         return driver.clEnqueueCopyBuffer(queue, source, target, from, to, size,
                                           without_last(count), rest...);
       };
     }},
    {"kernel_ignores_last_awaited_event", "event.graph.five_in_order",
     [](cl_icd_dispatch& table) {
       table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel,
                                         cl_uint dimensions, const std::size_t* offset,
                                         const std::size_t* global, const std::size_t* local,
                                         cl_uint count, auto... rest) {
         return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                              without_last(count), rest...);
       };
     }},
    {"migration_without_event_ignores_wait_list", "event.queue_order.migrate",
     [](cl_icd_dispatch& table) {
       table.clEnqueueMigrateMemObjects = [](cl_command_queue queue, cl_uint objects,
                                             const cl_mem* memory, cl_mem_migration_flags flags,
                                             cl_uint count, const cl_event* list, cl_event* event) {
         if (event == nullptr) return CL_SUCCESS;
         return driver.clEnqueueMigrateMemObjects(queue, objects, memory, flags, count, list,
                                                  event);
       };
     }},
    {"write_with_wait_list_does_not_block", "event.blocking.write_buffer",
     [](cl_icd_dispatch& table) {
       table.clEnqueueWriteBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                       std::size_t offset, std::size_t size, const void* data,
                                       cl_uint count, auto... rest) {
         return driver.clEnqueueWriteBuffer(queue, buffer, count == 0 ? blocking : CL_FALSE, offset,
                                            size, data, count, rest...);
       };
     }},
    {"barrier_is_only_a_marker", "event.sync.separates.barrier_for_all",
     [](cl_icd_dispatch& table) {
       table.clEnqueueBarrierWithWaitList = driver.clEnqueueMarkerWithWaitList;
     }},
    {"host_wait_ignores_last_event", "event.wait_for_events.every_event",
     [](cl_icd_dispatch& table) {
       table.clWaitForEvents = [](cl_uint count, const cl_event* list) {
         return driver.clWaitForEvents(without_last(count), list);
       };
     }},
    {"rectangular_copy_has_plain_type", "event.info.copy_rect",
     [](cl_icd_dispatch& table) {
       table.clGetEventInfo = [](cl_event event, cl_event_info name, std::size_t room, void* value,
                                 std::size_t* size) {
         const cl_int status = driver.clGetEventInfo(event, name, room, value, size);
         if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_TYPE && value != nullptr) {
           auto& type = *static_cast<cl_command_type*>(value);
           if (type == CL_COMMAND_COPY_BUFFER_RECT) type = CL_COMMAND_COPY_BUFFER;
         }
         return status;
       };
     }},
    {"stamps_count_microseconds", "event.profiling.nanoseconds",
     [](cl_icd_dispatch& table) {
       table.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info name, std::size_t room,
                                          void* value, std::size_t* size) {
         const cl_int status = driver.clGetEventProfilingInfo(event, name, room, value, size);
         if (status == CL_SUCCESS && value != nullptr) *static_cast<cl_ulong*>(value) /= 1000;
         return status;
       };
     }},
    {"submit_stamp_is_end_stamp", "event.profile.fill_buffer",
     [](cl_icd_dispatch& table) {
       table.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info name, auto... rest) {
         if (name == CL_PROFILING_COMMAND_SUBMIT) name = CL_PROFILING_COMMAND_END;
         return driver.clGetEventProfilingInfo(event, name, rest...);
       };
     }},
    {"running_callback_comes_at_submission", "event.callback.state.running",
     [](cl_icd_dispatch& table) {
       table.clSetEventCallback = [](cl_event event, cl_int state, auto... rest) {
         return driver.clSetEventCallback(event, state == CL_RUNNING ? CL_SUBMITTED : state,
                                          rest...);
       };
     }},
    {"user_event_failure_becomes_success", "event.terminated.buffers",
     [](cl_icd_dispatch& table) {
       table.clSetUserEventStatus = [](cl_event event, cl_int status) {
         return driver.clSetUserEventStatus(event, std::max(status, CL_COMPLETE));
       };
     }},
    {"user_event_accepts_second_status", "event.set_user_event_status.error.complete_twice",
     [](cl_icd_dispatch& table) {
       table.clSetUserEventStatus = [](cl_event event, cl_int status) {
         const cl_int answer = driver.clSetUserEventStatus(event, status);
         return answer == CL_INVALID_OPERATION ? CL_SUCCESS : answer;
       };
     }},
};

}  // namespace
}  // namespace utest::layer
