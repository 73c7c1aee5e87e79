#include "utest/suites/event/commands.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace utest::event {
namespace {

constexpr std::size_t size = Operands::size;
constexpr std::size_t origin[] = {0, 0, 0};
constexpr std::size_t byte_region[] = {Operands::row_size, Operands::side, 1};
constexpr std::size_t pixel_region[] = {Operands::side, Operands::side, 1};

cl_int read_buffer(Operands& o, const Submission& s) {
  return clEnqueueReadBuffer(s.queue, o.source(), s.blocking, 0, size, o.host.data(), s.count,
                             s.list, s.event);
}

cl_int write_buffer(Operands& o, const Submission& s) {
  return clEnqueueWriteBuffer(s.queue, o.target(), s.blocking, 0, size, o.host.data(), s.count,
                              s.list, s.event);
}

cl_int copy_buffer(Operands& o, const Submission& s) {
  return clEnqueueCopyBuffer(s.queue, o.source(), o.target(), 0, 0, size, s.count, s.list, s.event);
}

cl_int fill_buffer(Operands& o, const Submission& s) {
  return clEnqueueFillBuffer(s.queue, o.target(), o.host.data(), 4, 0, size, s.count, s.list,
                             s.event);
}

cl_int read_rect(Operands& o, const Submission& s) {
  return clEnqueueReadBufferRect(s.queue, o.source(), s.blocking, origin, origin, byte_region, 0, 0,
                                 0, 0, o.host.data(), s.count, s.list, s.event);
}

cl_int write_rect(Operands& o, const Submission& s) {
  return clEnqueueWriteBufferRect(s.queue, o.target(), s.blocking, origin, origin, byte_region, 0,
                                  0, 0, 0, o.host.data(), s.count, s.list, s.event);
}

cl_int copy_rect(Operands& o, const Submission& s) {
  return clEnqueueCopyBufferRect(s.queue, o.source(), o.target(), origin, origin, byte_region, 0, 0,
                                 0, 0, s.count, s.list, s.event);
}

cl_int read_image(Operands& o, const Submission& s) {
  return clEnqueueReadImage(s.queue, o.source(), s.blocking, origin, pixel_region, 0, 0,
                            o.host.data(), s.count, s.list, s.event);
}

cl_int write_image(Operands& o, const Submission& s) {
  return clEnqueueWriteImage(s.queue, o.target(), s.blocking, origin, pixel_region, 0, 0,
                             o.host.data(), s.count, s.list, s.event);
}

cl_int copy_image(Operands& o, const Submission& s) {
  return clEnqueueCopyImage(s.queue, o.source(), o.target(), origin, origin, pixel_region, s.count,
                            s.list, s.event);
}

cl_int fill_image(Operands& o, const Submission& s) {
  cl_uint4 color;
  std::copy_n(o.host.data(), 4, color.s);
  return clEnqueueFillImage(s.queue, o.target(), &color, origin, pixel_region, s.count, s.list,
                            s.event);
}

cl_int copy_image_to_buffer(Operands& o, const Submission& s) {
  return clEnqueueCopyImageToBuffer(s.queue, o.source(), o.target(), origin, pixel_region, 0,
                                    s.count, s.list, s.event);
}

cl_int copy_buffer_to_image(Operands& o, const Submission& s) {
  return clEnqueueCopyBufferToImage(s.queue, o.source(), o.target(), 0, origin, pixel_region,
                                    s.count, s.list, s.event);
}

cl_int map_with(cl_map_flags flags, Operands& o, const Submission& s) {
  cl_int status = status_not_written;
  o.mapping = clEnqueueMapBuffer(s.queue, o.source(), s.blocking, flags, 0, size, s.count, s.list,
                                 s.event, &status);
  return status;
}

cl_int map_buffer(Operands& o, const Submission& s) {
  return map_with(CL_MAP_READ, o, s);
}

cl_int map_for_writing(Operands& o, const Submission& s) {
  return map_with(CL_MAP_WRITE, o, s);
}

cl_int map_image(Operands& o, const Submission& s) {
  cl_int status = status_not_written;
  o.mapping = clEnqueueMapImage(s.queue, o.source(), s.blocking, CL_MAP_READ, origin, pixel_region,
                                &o.mapped_pitch, nullptr, s.count, s.list, s.event, &status);
  return status;
}

cl_int unmap(Operands& o, const Submission& s) {
  return clEnqueueUnmapMemObject(s.queue, o.target(), o.mapping, s.count, s.list, s.event);
}

cl_int migrate(Operands& o, const Submission& s) {
  return clEnqueueMigrateMemObjects(s.queue, 1, &o.source(), 0, s.count, s.list, s.event);
}

cl_int migrate_to_host(Operands& o, const Submission& s) {
  return clEnqueueMigrateMemObjects(s.queue, 1, &o.source(), CL_MIGRATE_MEM_OBJECT_HOST, s.count,
                                    s.list, s.event);
}

/// The target is spare, so its content may be lost.
cl_int migrate_undefined(Operands& o, const Submission& s) {
  return clEnqueueMigrateMemObjects(
      s.queue, 1, &o.target(), CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, s.count, s.list, s.event);
}

cl_int kernel(Operands& o, const Submission& s) {
  const std::size_t items = 4;
  const std::size_t group = 1;
  return clEnqueueNDRangeKernel(s.queue, o.kernel(), 1, nullptr, &items, &group, s.count, s.list,
                                s.event);
}

cl_int empty_kernel(Operands& o, const Submission& s) {
  const std::size_t items = 0;
  return clEnqueueNDRangeKernel(s.queue, o.kernel(), 1, nullptr, &items, nullptr, s.count, s.list,
                                s.event);
}

cl_int task(Operands& o, const Submission& s) {
  return clEnqueueTask(s.queue, o.kernel(), s.count, s.list, s.event);
}

struct NativeArguments {
  void* source;
  void* target;
};

void CL_CALLBACK copy_natively(void* block) {
  const auto* arguments = static_cast<const NativeArguments*>(block);
  std::memcpy(arguments->target, arguments->source, size);
}

cl_int native_kernel(Operands& o, const Submission& s) {
  NativeArguments arguments{o.source(), o.target()};
  const cl_mem buffers[] = {o.source(), o.target()};
  const void* places[] = {&arguments.source, &arguments.target};
  return clEnqueueNativeKernel(s.queue, copy_natively, &arguments, sizeof arguments, 2, buffers,
                               places, s.count, s.list, s.event);
}

cl_int marker(Operands&, const Submission& s) {
  return clEnqueueMarkerWithWaitList(s.queue, s.count, s.list, s.event);
}

cl_int barrier(Operands&, const Submission& s) {
  return clEnqueueBarrierWithWaitList(s.queue, s.count, s.list, s.event);
}

std::vector<CommandKind> make_table() {
  using enum Place;
  std::vector<CommandKind> table{
      {.name = "read_buffer",
       .function = "clEnqueueReadBuffer",
       .type = CL_COMMAND_READ_BUFFER,
       .source = buffer,
       .target = host,
       .enqueue = read_buffer,
       .can_block = true},
      {.name = "write_buffer",
       .function = "clEnqueueWriteBuffer",
       .type = CL_COMMAND_WRITE_BUFFER,
       .source = host,
       .target = buffer,
       .enqueue = write_buffer,
       .can_block = true},
      {.name = "copy_buffer",
       .function = "clEnqueueCopyBuffer",
       .type = CL_COMMAND_COPY_BUFFER,
       .source = buffer,
       .target = buffer,
       .enqueue = copy_buffer},
      {.name = "fill_buffer",
       .function = "clEnqueueFillBuffer",
       .type = CL_COMMAND_FILL_BUFFER,
       .source = pattern,
       .target = buffer,
       .enqueue = fill_buffer},
      {.name = "read_rect",
       .function = "clEnqueueReadBufferRect",
       .type = CL_COMMAND_READ_BUFFER_RECT,
       .source = buffer,
       .target = host,
       .enqueue = read_rect,
       .can_block = true},
      {.name = "write_rect",
       .function = "clEnqueueWriteBufferRect",
       .type = CL_COMMAND_WRITE_BUFFER_RECT,
       .source = host,
       .target = buffer,
       .enqueue = write_rect,
       .can_block = true},
      {.name = "copy_rect",
       .function = "clEnqueueCopyBufferRect",
       .type = CL_COMMAND_COPY_BUFFER_RECT,
       .source = buffer,
       .target = buffer,
       .enqueue = copy_rect},
      {.name = "read_image",
       .function = "clEnqueueReadImage",
       .type = CL_COMMAND_READ_IMAGE,
       .source = image,
       .target = host,
       .enqueue = read_image,
       .can_block = true},
      {.name = "write_image",
       .function = "clEnqueueWriteImage",
       .type = CL_COMMAND_WRITE_IMAGE,
       .source = host,
       .target = image,
       .enqueue = write_image,
       .can_block = true},
      {.name = "copy_image",
       .function = "clEnqueueCopyImage",
       .type = CL_COMMAND_COPY_IMAGE,
       .source = image,
       .target = image,
       .enqueue = copy_image},
      {.name = "fill_image",
       .function = "clEnqueueFillImage",
       .type = CL_COMMAND_FILL_IMAGE,
       .source = pattern,
       .target = image,
       .enqueue = fill_image},
      {.name = "copy_image_to_buffer",
       .function = "clEnqueueCopyImageToBuffer",
       .type = CL_COMMAND_COPY_IMAGE_TO_BUFFER,
       .source = image,
       .target = buffer,
       .enqueue = copy_image_to_buffer},
      {.name = "copy_buffer_to_image",
       .function = "clEnqueueCopyBufferToImage",
       .type = CL_COMMAND_COPY_BUFFER_TO_IMAGE,
       .source = buffer,
       .target = image,
       .enqueue = copy_buffer_to_image},
      {.name = "map_buffer",
       .function = "clEnqueueMapBuffer",
       .type = CL_COMMAND_MAP_BUFFER,
       .source = buffer,
       .target = mapping,
       .enqueue = map_buffer,
       .can_block = true},
      {.name = "map_image",
       .function = "clEnqueueMapImage",
       .type = CL_COMMAND_MAP_IMAGE,
       .source = image,
       .target = mapping,
       .enqueue = map_image,
       .can_block = true},
      {.name = "unmap_buffer",
       .function = "clEnqueueUnmapMemObject",
       .type = CL_COMMAND_UNMAP_MEM_OBJECT,
       .source = mapping,
       .target = buffer,
       .enqueue = unmap},
      {.name = "unmap_image",
       .function = "clEnqueueUnmapMemObject",
       .type = CL_COMMAND_UNMAP_MEM_OBJECT,
       .source = mapping,
       .target = image,
       .enqueue = unmap},
      {.name = "migrate",
       .function = "clEnqueueMigrateMemObjects",
       .type = CL_COMMAND_MIGRATE_MEM_OBJECTS,
       .source = buffer,
       .target = unmoved,
       .enqueue = migrate},
      {.name = "migrate_to_host",
       .function = "clEnqueueMigrateMemObjects",
       .type = CL_COMMAND_MIGRATE_MEM_OBJECTS,
       .source = buffer,
       .target = unmoved,
       .enqueue = migrate_to_host},
      {.name = "migrate_undefined",
       .function = "clEnqueueMigrateMemObjects",
       .type = CL_COMMAND_MIGRATE_MEM_OBJECTS,
       .source = buffer,
       .target = unmoved,
       .enqueue = migrate_undefined},
      {.name = "map_for_writing",
       .function = "clEnqueueMapBuffer",
       .type = CL_COMMAND_MAP_BUFFER,
       .source = buffer,
       .target = mapping,
       .enqueue = map_for_writing,
       .can_block = true},
      {.name = "kernel",
       .function = "clEnqueueNDRangeKernel",
       .type = CL_COMMAND_NDRANGE_KERNEL,
       .source = buffer,
       .target = buffer,
       .enqueue = kernel,
       .code = Code::kernel},
      {.name = "empty_kernel",
       .function = "clEnqueueNDRangeKernel",
       .type = CL_COMMAND_NDRANGE_KERNEL,
       .source = buffer,
       .target = unmoved,
       .enqueue = empty_kernel,
       .code = Code::kernel,
       .needs = {needs::opencl(2, 1)}},
      {.name = "task",
       .function = "clEnqueueTask",
       .type = CL_COMMAND_TASK,
       .source = buffer,
       .target = buffer,
       .enqueue = task,
       .code = Code::kernel},
      {.name = "native_kernel",
       .function = "clEnqueueNativeKernel",
       .type = CL_COMMAND_NATIVE_KERNEL,
       .source = buffer,
       .target = buffer,
       .enqueue = native_kernel,
       .code = Code::native_kernel},
      {.name = "marker",
       .function = "clEnqueueMarkerWithWaitList",
       .type = CL_COMMAND_MARKER,
       .source = buffer,
       .target = unmoved,
       .enqueue = marker},
      {.name = "barrier",
       .function = "clEnqueueBarrierWithWaitList",
       .type = CL_COMMAND_BARRIER,
       .source = buffer,
       .target = unmoved,
       .enqueue = barrier},
  };
  for (CommandKind& kind : table) {
    if (kind.source == image || kind.target == image) kind.needs.push_back(needs::images());
  }
  return table;
}

}  // namespace

const std::vector<CommandKind>& all_commands() {
  static const std::vector<CommandKind> table = make_table();
  return table;
}

const CommandKind& command_named(std::string_view name) {
  const auto found = std::ranges::find(all_commands(), name, &CommandKind::name);
  if (found == all_commands().end()) throw std::out_of_range("no command " + std::string(name));
  return *found;
}

std::vector<CommandKind> blocking_commands() {
  std::vector<CommandKind> table = all_commands();
  std::erase_if(table, [](const CommandKind& kind) { return !kind.can_block; });
  return table;
}

}  // namespace utest::event
