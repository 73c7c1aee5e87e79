// Faults in kernel arguments, launches and shared virtual memory.
#include <algorithm>
#include <atomic>
#include <cstdint>

#include "tools/layer/fault.hpp"

namespace utest::layer {
namespace {

const RegisterFaults entry_points{
    UTEST_WITHOUT_EFFECT(clSetKernelArg, "api.argument.value.int"),
    UTEST_WITHOUT_EFFECT(clEnqueueNDRangeKernel, "api.range.shape.line"),
    UTEST_WITHOUT_EFFECT(clEnqueueTask, "api.task.one_item.plain"),
    UTEST_WITHOUT_EFFECT(clEnqueueNativeKernel, "api.native_kernel.arguments_are_copied"),
    UTEST_WITHOUT_EFFECT(clSVMAlloc, "svm.alloc.alignment.coarse"),
    UTEST_WITHOUT_EFFECT(clSVMFree, "svm.free.memory_returns.directly"),
    UTEST_WITHOUT_EFFECT(clEnqueueSVMFree, "svm.free.callback.coarse"),
    UTEST_WITHOUT_EFFECT(clEnqueueSVMMemcpy, "svm.copy.adjacent.coarse"),
    UTEST_WITHOUT_EFFECT(clEnqueueSVMMemFill, "svm.fill.coarse"),
    UTEST_WITHOUT_EFFECT(clEnqueueSVMMap, "svm.blocking.waits.map"),
    UTEST_WITHOUT_EFFECT(clEnqueueSVMUnmap, "svm.event.unmap"),
    UTEST_WITHOUT_EFFECT(clEnqueueSVMMigrateMem, "svm.event.migrate"),
    UTEST_WITHOUT_EFFECT(clSetKernelArgSVMPointer, "svm.argument.same_address.coarse"),
    // A device that shares the host's memory needs no list of pointers, so only refusals show.
    UTEST_WITHOUT_EFFECT(clSetKernelExecInfo, "svm.set_kernel_exec_info.error.null_kernel"),
};

/// Flips a bit of one byte in each argument of the given size.
template <std::size_t damaged_size, std::size_t damaged_byte>
void damage_arguments(cl_icd_dispatch& table) {
  table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    if (size != damaged_size || value == nullptr) {
      return driver.clSetKernelArg(kernel, index, size, value);
    }
    const auto* bytes = static_cast<const std::uint8_t*>(value);
    std::vector<std::uint8_t> copy(bytes, bytes + size);
    copy[damaged_byte] ^= 1;
    return driver.clSetKernelArg(kernel, index, size, copy.data());
  };
}

const RegisterFaults arguments{
    {"widest_argument_loses_last_byte", "api.argument.value.long", damage_arguments<128, 127>},
    {"struct_argument_loses_last_field", "api.argument.struct.inner_and_tail_padding",
     damage_arguments<24, 17>},
    {"null_argument_keeps_old_buffer", "api.argument.buffer.null.null_handle",
     [](cl_icd_dispatch& table) {
       table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size,
                                 const void* value) {
         static bool has_buffer = false;
         if (index == 1 && size == sizeof(cl_mem) && value != nullptr) {
           const bool is_null = *static_cast<const cl_mem*>(value) == nullptr;
           if (is_null && has_buffer) return CL_SUCCESS;
           has_buffer = !is_null;
         }
         return driver.clSetKernelArg(kernel, index, size, value);
       };
     }},
    {"argument_size_gives_wrong_code", "api.set_kernel_arg.error.large_size.float",
     [](cl_icd_dispatch& table) {
       table.clSetKernelArg = [](auto... all) {
         const cl_int status = driver.clSetKernelArg(all...);
         return status == CL_INVALID_ARG_SIZE ? CL_INVALID_ARG_VALUE : status;
       };
     }},
};

const RegisterFaults launches{
    {"launch_loses_third_offset", "api.range.shape.volume_with_offset",
     [](cl_icd_dispatch& table) {
       table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel,
                                         cl_uint dimensions, const std::size_t* offset,
                                         auto... rest) {
         std::vector<std::size_t> kept(dimensions);
         if (offset != nullptr) std::copy_n(offset, std::min(dimensions, 2U), kept.begin());
         return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, kept.data(), rest...);
       };
     }},
    {"launch_ignores_second_event", "api.range.event",
     [](cl_icd_dispatch& table) {
       table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel,
                                         cl_uint dimensions, const std::size_t* offset,
                                         const std::size_t* global, const std::size_t* local,
                                         cl_uint wait_count, auto... rest) {
         return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                              std::min(wait_count, 1U), rest...);
       };
     }},
    {"thousandth_launch_is_lost", "api.churn.kernel",
     [](cl_icd_dispatch& table) {
       table.clEnqueueNDRangeKernel = [](auto... all) {
         static std::atomic<int> launches = 0;
         return ++launches == 1000 ? CL_SUCCESS : driver.clEnqueueNDRangeKernel(all...);
       };
     }},
    {"one_retain_of_many_counts_twice", "api.threads.retain_and_release.buffer",
     [](cl_icd_dispatch& table) {
       table.clRetainMemObject = [](cl_mem memory) {
         static std::atomic<int> retains = 0;
         if (++retains == 5000) driver.clRetainMemObject(memory);
         return driver.clRetainMemObject(memory);
       };
     }},
    {"native_kernel_runs_twice", "api.native_kernel.event",
     [](cl_icd_dispatch& table) {
       table.clEnqueueNativeKernel = [](cl_command_queue queue, void(CL_CALLBACK * function)(void*),
                                        void* block, auto... rest) {
         if (block == nullptr && function != nullptr) function(nullptr);
         return driver.clEnqueueNativeKernel(queue, function, block, rest...);
       };
     }},
};

const RegisterFaults shared_memory{
    {"svm_copy_loses_last_byte", "svm.copy.from.coarse",
     [](cl_icd_dispatch& table) {
       table.clEnqueueSVMMemcpy = [](cl_command_queue queue, cl_bool is_blocking, void* target,
                                     const void* source, std::size_t size, auto... rest) {
         return driver.clEnqueueSVMMemcpy(queue, is_blocking, target, source,
                                          size > 4096 ? size - 1 : size, rest...);
       };
     }},
    {"svm_fill_halves_widest_pattern", "svm.fill.fine",
     [](cl_icd_dispatch& table) {
       table.clEnqueueSVMMemFill = [](cl_command_queue queue, void* target, const void* pattern,
                                      std::size_t pattern_size, auto... rest) {
         return driver.clEnqueueSVMMemFill(queue, target, pattern,
                                           pattern_size == 128 ? 64 : pattern_size, rest...);
       };
     }},
    {"svm_free_loses_last_pointer", "svm.free.callback.fine",
     [](cl_icd_dispatch& table) {
       table.clEnqueueSVMFree = [](cl_command_queue queue, cl_uint count, auto... rest) {
         return driver.clEnqueueSVMFree(queue, count > 1 ? count - 1 : count, rest...);
       };
     }},
    {"svm_argument_is_rounded_down", "svm.argument.inner_pointers.coarse",
     [](cl_icd_dispatch& table) {
       table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* pointer) {
         const std::size_t excess = reinterpret_cast<std::uintptr_t>(pointer) % 8;
         return driver.clSetKernelArgSVMPointer(kernel, index,
                                                static_cast<const char*>(pointer) - excess);
       };
     }},
    {"svm_unmap_ignores_wait_list", "svm.event.unmap",
     [](cl_icd_dispatch& table) {
       table.clEnqueueSVMUnmap = [](cl_command_queue queue, void* pointer, cl_uint, const cl_event*,
                                    cl_event* event) {
         return driver.clEnqueueSVMUnmap(queue, pointer, 0, nullptr, event);
       };
     }},
};

}  // namespace
}  // namespace utest::layer
