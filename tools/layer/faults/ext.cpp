#include <cstring>

#include "tools/layer/source_faults.hpp"

namespace utest::layer {
namespace {

/// The driver's function that `replace_function` hides.
void* hidden = nullptr;

/// Makes the name of an extension's function lead to `replacement`, where the driver has it.
template <class Function>
void replace_function(cl_icd_dispatch& table, const char* name, Function replacement) {
  static const char* const replaced_name = name;
  static void* const address = reinterpret_cast<void*>(replacement);
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* asked) {
    void* const found = driver.clGetExtensionFunctionAddressForPlatform(platform, asked);
    if (found == nullptr || std::strcmp(asked, replaced_name) != 0) return found;
    hidden = found;
    return address;
  };
}

template <class Function>
Function original(Function) {
  return reinterpret_cast<Function>(hidden);
}

cl_int CL_API_CALL enqueue_without_long_list(cl_uint queue_count, cl_command_queue* queues,
                                             void* commands, cl_uint wait_count,
                                             const cl_event* wait_list, cl_event* event) {
  const auto enqueue = original(enqueue_without_long_list);
  if (wait_count < 2 || event == nullptr)
    return enqueue(queue_count, queues, commands, wait_count, wait_list, event);
  const cl_int status = enqueue(queue_count, queues, commands, 0, nullptr, event);
  return status == CL_SUCCESS ? driver.clWaitForEvents(1, event) : status;
}

cl_int CL_API_CALL enqueue_all_but_third(cl_uint queue_count, cl_command_queue* queues,
                                         void* commands, cl_uint wait_count,
                                         const cl_event* wait_list, cl_event* event) {
  static int calls = 0;
  if (++calls == 3 && event == nullptr) return CL_SUCCESS;
  return original(enqueue_all_but_third)(queue_count, queues, commands, wait_count, wait_list,
                                         event);
}

cl_int CL_API_CALL update_first_command(void* commands, cl_uint count, const cl_uint* types,
                                        const void** configs) {
  return original(update_first_command)(commands, count > 1 ? 1 : count, types, configs);
}

cl_int CL_API_CALL fill_with_short_pattern(cl_command_queue queue, void* target,
                                           const void* pattern, std::size_t pattern_size,
                                           std::size_t size, cl_uint wait_count,
                                           const cl_event* wait_list, cl_event* event) {
  return original(fill_with_short_pattern)(queue, target, pattern,
                                           pattern_size == 128 ? 64 : pattern_size, size,
                                           wait_count, wait_list, event);
}

cl_int CL_API_CALL describe_next_byte(cl_context context, const char* pointer, cl_uint name,
                                      std::size_t room, void* value, std::size_t* size) {
  return original(describe_next_byte)(context, pointer + 1, name, room, value, size);
}

cl_int CL_API_CALL suggest_other_depth(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const std::size_t* offset, const std::size_t* global,
                                       std::size_t* local) {
  const cl_int status =
      original(suggest_other_depth)(queue, kernel, dimensions, offset, global, local);
  if (status == CL_SUCCESS && dimensions == 3) local[2] = local[2] == 1 ? global[2] : 1;
  return status;
}

const RegisterFaults faults{
    {"command_buffer_ignores_long_wait_list", "ext.command_buffer.wait_list",
     [](cl_icd_dispatch& table) {
       replace_function(table, "clEnqueueCommandBufferKHR", enqueue_without_long_list);
     }},
    {"command_buffer_loses_third_replay", "ext.command_buffer.copy_buffer.replay",
     [](cl_icd_dispatch& table) {
       replace_function(table, "clEnqueueCommandBufferKHR", enqueue_all_but_third);
     }},
    {"update_reaches_first_command_only", "ext.mutable_dispatch.update.arguments",
     [](cl_icd_dispatch& table) {
       replace_function(table, "clUpdateMutableCommandsKHR", update_first_command);
     }},
    {"usm_fill_halves_largest_pattern", "ext.usm.mem_fill.device",
     [](cl_icd_dispatch& table) {
       replace_function(table, "clEnqueueMemFillINTEL", fill_with_short_pattern);
     }},
    {"usm_info_misses_last_byte", "ext.usm.info.device",
     [](cl_icd_dispatch& table) {
       replace_function(table, "clGetMemAllocInfoINTEL", describe_next_byte);
     }},
    {"suggested_size_wrong_in_third_dimension", "ext.suggested_local_size.as_launched.3d",
     [](cl_icd_dispatch& table) {
       replace_function(table, "clGetKernelSuggestedLocalWorkSizeKHR", suggest_other_depth);
     }},
    {"extension_function_has_no_address", "ext.functions.cl_pocl_content_size",
     [](cl_icd_dispatch& table) {
       replace_function<void*>(table, "clSetContentSizeBufferPoCL", nullptr);
     }},
    {"macro_of_unsupported_extension", "ext.macros",
     [](cl_icd_dispatch& table) { add_prelude(table, "#define cl_img_swap_ops 1"); }},
    {"pipe_packet_loses_last_byte", "ext.pipe.packet.odd_struct",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "in_local = packets[1];",
                         "in_local = packets[1]; ((local uchar *)(&in_local + 1))[-1] ^= 1;");
     }},
    {"pipe_reservation_in_reverse", "ext.pipe.write.work_item",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "MOVE(end, id, index, &packets[slot])",
                         "MOVE(end, id, 2 - index, &packets[slot])");
     }},
    {"child_range_loses_offset", "ext.device_enqueue.range.offset",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "ndrange_3D(offset, all, group)", "ndrange_3D(all, group)");
     }},
    {"child_captures_stale_value", "ext.device_enqueue.captures",
     [](cl_icd_dispatch& table) { replace_in_source(table, "{7, value + round,", "{7, value,"); }},
};

}  // namespace
}  // namespace utest::layer
