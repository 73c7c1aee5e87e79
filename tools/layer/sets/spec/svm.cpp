// Shared virtual memory.
#include "tools/layer/blocks.hpp"

namespace utest::layer {
namespace {

const FaultSet faults(
    "spec",
    {
        {"svm.alloc.alignment", "an allocation has the alignment that was asked for",
         AFTER(clSVMAlloc, result != nullptr && alignment == 64,
               result = static_cast<char*>(driver.clSVMAlloc(context, flags, size + 32, 64)) + 32)},
        {"svm.alloc.zero_size", "an allocation of no size fails",
         AFTER(clSVMAlloc, size == 0, size = 1; proceed())},
        {"svm.alloc.alignment_of_three", "an alignment that is no power of two fails",
         AFTER(clSVMAlloc, (alignment & (alignment - 1)) != 0, alignment = 0; proceed())},
        {"svm.alloc.atomics_without_fine_grain", "atomics need fine grain",
         AFTER(clSVMAlloc,
               (flags & CL_MEM_SVM_ATOMICS) != 0 && (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0,
               flags ^= CL_MEM_SVM_ATOMICS;
               proceed())},
        {"svm.memcpy.last_byte", "a copy moves every byte",
         BEFORE(clEnqueueSVMMemcpy, size > 64 && size % 2 == 1, --size)},
        {"svm.memcpy.past_end", "a copy changes only its region",
         BEFORE(clEnqueueSVMMemcpy, size % 4 == 3, ++size)},
        {"svm.memcpy.not_blocking", "a blocking copy has finished when it returns",
         BEFORE(clEnqueueSVMMemcpy, blocking_copy, blocking_copy = CL_FALSE)},
        {"svm.memcpy.overlap", "overlapping regions give CL_MEM_COPY_OVERLAP",
         MISSING_CODE(clEnqueueSVMMemcpy, CL_MEM_COPY_OVERLAP, dst_ptr < src_ptr)},
        {"svm.mem_fill.pattern_of_64", "a fill repeats its whole pattern",
         BEFORE(clEnqueueSVMMemFill, pattern_size == 64, pattern_size = 32)},
        {"svm.mem_fill.last_pattern", "a fill covers its region",
         BEFORE(clEnqueueSVMMemFill, pattern_size == 8 && size > 8, size -= 8)},
        {"svm.mem_fill.unaligned",
         "a pointer that is not aligned to the pattern gives CL_INVALID_VALUE",
         MISSING_CODE(clEnqueueSVMMemFill, CL_INVALID_VALUE,
                      pattern_size != 0 && reinterpret_cast<size_t>(svm_ptr) % pattern_size != 0)},
        {"svm.map.not_blocking", "a blocking map has finished when it returns",
         BEFORE(clEnqueueSVMMap, blocking_map&& flags == CL_MAP_READ, blocking_map = CL_FALSE)},
        {"svm.map.zero_size", "a map of no size gives CL_INVALID_VALUE",
         MISSING_CODE(clEnqueueSVMMap, CL_INVALID_VALUE, size == 0)},
        {"svm.free.callback_lost", "the callback frees the pointers",
         BEFORE(
             clEnqueueSVMFree, pfn_free_func != nullptr,
             pfn_free_func = [](cl_command_queue, cl_uint, void**, void*) {})},
        {"svm.free.last_pointer", "the callback gets every pointer",
         BEFORE(clEnqueueSVMFree, pfn_free_func != nullptr && num_svm_pointers > 1,
                --num_svm_pointers)},
        {"svm.migrate.loses_contents", "migration keeps the contents",
         AFTER(clEnqueueSVMMigrateMem, (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0,
               const char stray = 0x6B;
               driver.clEnqueueSVMMemFill(command_queue,
                                          const_cast<void*>(svm_pointers[num_svm_pointers - 1]),
                                          &stray, 1, 1, 0, nullptr, nullptr))},
        {"svm.kernel_argument.inner_pointer", "an argument may point into an allocation",
         BEFORE(clSetKernelArgSVMPointer, reinterpret_cast<size_t>(arg_value) % 16 != 0,
                arg_value = static_cast<const char*>(arg_value) -
                            reinterpret_cast<size_t>(arg_value) % 16)},
        {"svm.kernel_argument.null", "an argument may be null",
         BEFORE(clSetKernelArgSVMPointer, arg_value == nullptr, refuse(CL_INVALID_ARG_VALUE))},
        {"svm.exec_info.several_pointers", "a kernel may be given several allocations",
         BEFORE(clSetKernelExecInfo,
                param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS && param_value_size > sizeof(void*),
                refuse(CL_INVALID_VALUE))},
        {"svm.buffer.uses_svm_pointer", "a buffer over an allocation says so",
         ANSWER(clGetMemObjectInfo, CL_MEM_USES_SVM_POINTER, cl_bool,
                value == CL_TRUE && parent_of(memobj) != nullptr, value = CL_FALSE)},
    });

}  // namespace
}  // namespace utest::layer
