#include <algorithm>
#include <array>
#include <cstring>

#include "tools/layer/fault.hpp"

namespace utest::layer {
namespace {

using std::size_t;

template <class T>
T info_of(cl_mem object, cl_mem_info name) {
  T value{};
  driver.clGetMemObjectInfo(object, name, sizeof value, &value, nullptr);
  return value;
}

const RegisterFaults entry_points{
    UTEST_WITHOUT_EFFECT(clCreateBuffer, "memory.create_buffer.flags.device"),
    UTEST_WITHOUT_EFFECT(clCreateBufferWithProperties,
                         "memory.create_buffer_with_properties.flags.device"),
    UTEST_WITHOUT_EFFECT(clCreateSubBuffer, "memory.create_sub_buffer.regions"),
    UTEST_WITHOUT_EFFECT(clEnqueueReadBuffer, "memory.optional_arguments.read"),
    UTEST_WITHOUT_EFFECT(clEnqueueWriteBuffer, "memory.optional_arguments.write"),
    UTEST_WITHOUT_EFFECT(clEnqueueReadBufferRect, "memory.read_buffer_rect.pitches.buffers"),
    UTEST_WITHOUT_EFFECT(clEnqueueWriteBufferRect, "memory.write_buffer_rect.pitches.buffers"),
    UTEST_WITHOUT_EFFECT(clEnqueueCopyBuffer, "memory.copy_buffer.within_buffer"),
    UTEST_WITHOUT_EFFECT(clEnqueueCopyBufferRect, "memory.copy_buffer_rect.pitches.buffers"),
    UTEST_WITHOUT_EFFECT(clEnqueueFillBuffer, "memory.fill_buffer.captures_pattern"),
    UTEST_WITHOUT_EFFECT(clEnqueueMapBuffer, "memory.map_buffer.overlapping_reads"),
    UTEST_WITHOUT_EFFECT(clEnqueueUnmapMemObject, "memory.unmap_mem_object.error.unmapped_already"),
    UTEST_WITHOUT_EFFECT(clEnqueueMigrateMemObjects,
                         "memory.migrate_mem_objects.first_placement.device"),
    UTEST_WITHOUT_EFFECT(clRetainMemObject, "memory.retain_mem_object.counts"),
    UTEST_WITHOUT_EFFECT(clReleaseMemObject, "memory.retain_mem_object.counts"),
    UTEST_WITHOUT_EFFECT(clSetMemObjectDestructorCallback, "memory.destructor.null_user_data"),
    UTEST_WITHOUT_EFFECT(clGetMemObjectInfo, "memory.info.size"),
};

void read_writes_byte_past_end(cl_icd_dispatch& table) {
  table.clEnqueueReadBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                 size_t offset, size_t size, void* host, auto... rest) {
    const bool has_room = offset + size < info_of<size_t>(buffer, CL_MEM_SIZE);
    if (has_room && size % 4 == 3) ++size;
    return driver.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, rest...);
  };
}

void fill_repeats_half_of_pattern(cl_icd_dispatch& table) {
  table.clEnqueueFillBuffer = [](cl_command_queue queue, cl_mem buffer, const void* pattern,
                                 size_t pattern_size, auto... rest) {
    return driver.clEnqueueFillBuffer(queue, buffer, pattern, std::min<size_t>(pattern_size, 64),
                                      rest...);
  };
}

void write_rect_ignores_host_slice(cl_icd_dispatch& table) {
  table.clEnqueueWriteBufferRect = [](cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      const size_t* origin, const size_t* host_origin,
                                      auto... rest) {
    const std::array<size_t, 3> flat{host_origin[0], host_origin[1], 0};
    return driver.clEnqueueWriteBufferRect(queue, buffer, blocking, origin, flat.data(), rest...);
  };
}

void copy_rect_refuses_one_buffer(cl_icd_dispatch& table) {
  table.clEnqueueCopyBufferRect = [](cl_command_queue queue, cl_mem source, cl_mem target,
                                     const size_t* from, const size_t* to, auto... rest) {
    if (source == target && from[2] == to[2]) return CL_MEM_COPY_OVERLAP;
    return driver.clEnqueueCopyBufferRect(queue, source, target, from, to, rest...);
  };
}

void map_drops_odd_offset(cl_icd_dispatch& table) {
  table.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                cl_map_flags flags, size_t offset, auto... rest) {
    return driver.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset & ~size_t{1}, rest...);
  };
}

void odd_host_ptr_is_copied(cl_icd_dispatch& table) {
  table.clCreateBuffer = [](cl_context context, cl_mem_flags flags, size_t size, void* host,
                            cl_int* status) {
    if ((flags & CL_MEM_USE_HOST_PTR) != 0 && reinterpret_cast<std::uintptr_t>(host) % 4 != 0) {
      flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    }
    return driver.clCreateBuffer(context, flags, size, host, status);
  };
}

void sub_buffer_forgets_host_access(cl_icd_dispatch& table) {
  table.clCreateSubBuffer = [](cl_mem parent, cl_mem_flags flags, auto... rest) {
    return driver.clCreateSubBuffer(parent, flags & ~cl_mem_flags{CL_MEM_HOST_NO_ACCESS}, rest...);
  };
}

void sub_buffer_offset_is_zero(cl_icd_dispatch& table) {
  table.clGetMemObjectInfo = [](cl_mem object, cl_mem_info name, size_t room, void* value,
                                size_t* size) {
    const cl_int status = driver.clGetMemObjectInfo(object, name, room, value, size);
    if (status == CL_SUCCESS && name == CL_MEM_OFFSET && value != nullptr) {
      std::memset(value, 0, sizeof(size_t));
    }
    return status;
  };
}

void second_destructor_is_lost(cl_icd_dispatch& table) {
  table.clSetMemObjectDestructorCallback = [](cl_mem object, auto... rest) {
    static int calls = 0;
    return ++calls == 2 ? CL_SUCCESS : driver.clSetMemObjectDestructorCallback(object, rest...);
  };
}

void copy_within_buffer_loses_byte(cl_icd_dispatch& table) {
  table.clEnqueueCopyBuffer = [](cl_command_queue queue, cl_mem source, cl_mem target, size_t from,
                                 size_t to, size_t size, auto... rest) {
    if (source == target && to < from && size > 1) --size;
    return driver.clEnqueueCopyBuffer(queue, source, target, from, to, size, rest...);
  };
}

void fill_offset_has_28_bits(cl_icd_dispatch& table) {
  table.clEnqueueFillBuffer = [](cl_command_queue queue, cl_mem buffer, const void* pattern,
                                 size_t pattern_size, size_t offset, auto... rest) {
    return driver.clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset % (1 << 28),
                                      rest...);
  };
}

void overlap_has_wrong_code(cl_icd_dispatch& table) {
  table.clEnqueueCopyBuffer = [](auto... arguments) {
    const cl_int status = driver.clEnqueueCopyBuffer(arguments...);
    return status == CL_MEM_COPY_OVERLAP ? CL_INVALID_VALUE : status;
  };
}

void migrate_checks_first_object(cl_icd_dispatch& table) {
  table.clEnqueueMigrateMemObjects = [](cl_command_queue queue, cl_uint count, auto... rest) {
    return driver.clEnqueueMigrateMemObjects(queue, std::min<cl_uint>(count, 1), rest...);
  };
}

const RegisterFaults faults{
    {"read_writes_byte_past_end", "memory.read_buffer.ranges", read_writes_byte_past_end},
    {"fill_repeats_half_of_pattern", "memory.fill_buffer.pattern_size.128",
     fill_repeats_half_of_pattern},
    {"write_rect_ignores_host_slice", "memory.write_buffer_rect.pitches.buffers",
     write_rect_ignores_host_slice},
    {"copy_rect_refuses_one_buffer", "memory.copy_buffer_rect.interleaved.buffer",
     copy_rect_refuses_one_buffer},
    {"map_drops_odd_offset", "memory.map_buffer.adjacent_writes", map_drops_odd_offset},
    {"odd_host_ptr_is_copied", "memory.use_host_ptr.write", odd_host_ptr_is_copied},
    {"sub_buffer_forgets_host_access", "memory.create_sub_buffer.inherited_flags.device",
     sub_buffer_forgets_host_access},
    {"sub_buffer_offset_is_zero", "memory.info.offset", sub_buffer_offset_is_zero},
    {"second_destructor_is_lost", "memory.destructor.order", second_destructor_is_lost},
    {"copy_within_buffer_loses_byte", "memory.sequence.ranges", copy_within_buffer_loses_byte},
    {"fill_offset_has_28_bits", "memory.large.far_offsets.ranges", fill_offset_has_28_bits},
    {"overlap_has_wrong_code", "memory.copy_buffer.error.overlap_of_last_byte",
     overlap_has_wrong_code},
    {"migrate_checks_first_object", "memory.migrate_mem_objects.error.null_second_object",
     migrate_checks_first_object},
};

}  // namespace
}  // namespace utest::layer
