// The errors of maps, unmaps and migrations.
#include "utest/suites/memory/buffer_command.hpp"

namespace utest::buffers {
namespace {

Change map_with(cl_map_flags flags) {
  return [flags](BufferCommand& c) { c.map_flags = flags; };
}

Mistake<BufferCommand> bad_map_flags(const char* name, cl_map_flags flags) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "Map flags must be known, and CL_MAP_WRITE_INVALIDATE_REGION must be alone.",
          .make = map_with(flags)};
}

Mistake<BufferCommand> one_way_only(const char* name, cl_mem_flags access) {
  return {.name = name,
          .allowed = {CL_INVALID_OPERATION},
          .rule = "The host must have every access that the map flags ask for.",
          .make = [access](BufferCommand& c) { c.first.recreate(access); },
          .prepare = map_with(CL_MAP_READ | CL_MAP_WRITE)};
}

/// The valid call maps the bytes right after those that `map_earlier` has mapped for writing.
Mistake<BufferCommand> overlapping_write(const char* name, cl_map_flags flags,
                                         const Change& map_earlier) {
  return {.name = name,
          .allowed = {CL_INVALID_OPERATION},
          .rule = "Regions that are mapped for writing must not overlap.",
          .make = [](BufferCommand& c) { --c.first.offset; },
          .prepare =
              [flags, map_earlier](BufferCommand& c) {
                c.map_flags = flags;
                map_earlier(c);
              }};
}

void map_start_of_buffer(BufferCommand& c) {
  c.map(c.first.handle, CL_MAP_WRITE, 0, c.first.offset);
}

void map_start_as_sub_buffer(BufferCommand& c) {
  c.map(make_sub_buffer(c.first.handle, 0, c.first.offset), CL_MAP_WRITE, 0, c.first.offset);
}

const Mistakes own_map_mistakes{
    {.name = "zero_size",
     .allowed = {CL_INVALID_VALUE},
     .rule = "A mapped region cannot be empty.",
     .make = [](BufferCommand& c) { c.size = 0; }},
    bad_map_flags("unknown_flag", CL_MAP_READ | unassigned_bit),
    bad_map_flags("read_and_invalidate", CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION),
    bad_map_flags("write_and_invalidate", CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION),
    one_way_only("read_write_of_host_read_only", CL_MEM_HOST_READ_ONLY),
    one_way_only("read_write_of_host_write_only", CL_MEM_HOST_WRITE_ONLY),
    overlapping_write("overlapping_write", CL_MAP_WRITE, map_start_of_buffer),
    overlapping_write("overlapping_invalidate", CL_MAP_WRITE_INVALIDATE_REGION,
                      map_start_of_buffer),
    overlapping_write("write_over_sub_buffer", CL_MAP_WRITE, map_start_as_sub_buffer),
};

Answer map(BufferCommand& c, cl_event* event) {
  cl_int status = status_not_written;
  void* mapped = clEnqueueMapBuffer(c.queue, c.first.handle(), CL_TRUE, c.map_flags, c.first.offset,
                                    c.size, c.wait_count, c.wait_list, event, &status);
  if (status == CL_SUCCESS) c.mappings.emplace_back(c.first.handle, mapped);
  return {.status = status, .has_result = mapped != nullptr};
}

const RegisterCommand map_mistakes{
    {.name = "memory.map_buffer", .function = "clEnqueueMapBuffer"},
    map,
    {handle_mistakes(only_buffer), range_mistakes(only_buffer), own_map_mistakes,
     host_access_mistakes("read_of_", CL_MEM_HOST_WRITE_ONLY),
     host_access_mistakes("write_of_", CL_MEM_HOST_READ_ONLY, map_with(CL_MAP_WRITE)),
     host_access_mistakes("invalidate_of_", CL_MEM_HOST_READ_ONLY,
                          map_with(CL_MAP_WRITE_INVALIDATE_REGION))}};

void map_first(BufferCommand& c) {
  c.pointer = c.map(c.first.handle, CL_MAP_READ, c.first.offset, c.size);
}

Mistake<BufferCommand> bad_pointer(const char* name, Change make) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule =
              "An unmap needs a pointer that a map of that object gave, and that is still "
              "mapped.",
          .make = std::move(make)};
}

const Mistakes own_unmap_mistakes{
    {.name = "null_buffer",
     .allowed = {CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE},
     .rule = "An unmap needs a valid memory object.",
     .make = [](BufferCommand& c) { c.first.handle = cl::Buffer(); }},
    {.name = "queue_of_other_context",
     .allowed = {CL_INVALID_CONTEXT},
     .rule = "A queue and the buffers of its commands must have the same context.",
     .make = [](BufferCommand& c) { c.queue = c.other_context().queue()(); }},
    bad_pointer("null_pointer", [](BufferCommand& c) { c.pointer = nullptr; }),
    bad_pointer("unrelated_pointer", [](BufferCommand& c) { c.pointer = c.host.data(); }),
    bad_pointer("pointer_into_mapping",
                [](BufferCommand& c) { c.pointer = static_cast<char*>(c.pointer) + 1; }),
    bad_pointer("pointer_of_other_buffer",
                [](BufferCommand& c) { c.pointer = c.map(c.second.handle, CL_MAP_READ, 0, 8); }),
    bad_pointer("pointer_of_parent",
                [](BufferCommand& c) {
                  c.first.handle = make_sub_buffer(c.first.handle, 0, Operand::size / 2);
                }),
    bad_pointer("unmapped_already",
                [](BufferCommand& c) {
                  c.t.queue().enqueueUnmapMemObject(c.first.handle, c.pointer);
                  c.t.queue().finish();
                  c.mappings.clear();
                }),
};

Answer unmap(BufferCommand& c, cl_event* event) {
  const cl_int status = clEnqueueUnmapMemObject(c.queue, c.first.handle(), c.pointer, c.wait_count,
                                                c.wait_list, event);
  if (status == CL_SUCCESS) c.mappings.clear();
  return {status};
}

const RegisterCommand unmap_mistakes{
    {.name = "memory.unmap_mem_object", .function = "clEnqueueUnmapMemObject"},
    unmap,
    {own_unmap_mistakes},
    map_first};

const Mistakes own_migrate_mistakes{
    {.name = "zero_objects",
     .allowed = {CL_INVALID_VALUE},
     .rule = "A migration needs at least one object.",
     .make = [](BufferCommand& c) { c.object_count = 0; }},
    {.name = "null_list",
     .allowed = {CL_INVALID_VALUE},
     .rule = "A migration needs a list of objects.",
     .make = [](BufferCommand& c) { c.has_objects = false; }},
    {.name = "unknown_flag",
     .allowed = {CL_INVALID_VALUE},
     .rule = "Migration flags must be known.",
     .make = [](BufferCommand& c) { c.migration_flags = unassigned_bit; }},
};

Answer migrate(BufferCommand& c, cl_event* event) {
  // The list outlives the call. A driver that needs that fails memory.optional_arguments.
  static cl_mem objects[2];
  objects[0] = c.first.handle();
  objects[1] = c.second.handle();
  return {clEnqueueMigrateMemObjects(c.queue, c.object_count, c.has_objects ? objects : nullptr,
                                     c.migration_flags, c.wait_count, c.wait_list, event)};
}

const RegisterCommand migrate_mistakes{
    {.name = "memory.migrate_mem_objects", .function = "clEnqueueMigrateMemObjects"},
    migrate,
    {handle_mistakes({"first_object", &BufferCommand::first}),
     handle_mistakes({"second_object", &BufferCommand::second}), own_migrate_mistakes}};

}  // namespace
}  // namespace utest::buffers
