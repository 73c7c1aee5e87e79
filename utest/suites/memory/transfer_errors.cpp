// The errors of reads, writes, copies and fills.
#include "utest/suites/memory/buffer_command.hpp"

namespace utest::buffers {
namespace {

const Mistakes null_host_memory{{.name = "null_pointer",
                                 .allowed = {CL_INVALID_VALUE},
                                 .rule = "A read or write needs host memory.",
                                 .make = [](BufferCommand& c) { c.pointer = nullptr; }}};

Answer read(BufferCommand& c, cl_event* event) {
  return {clEnqueueReadBuffer(c.queue, c.first.handle(), CL_TRUE, c.first.offset, c.size, c.pointer,
                              c.wait_count, c.wait_list, event)};
}

const RegisterCommand read_mistakes{
    {.name = "memory.read_buffer", .function = "clEnqueueReadBuffer"},
    read,
    {handle_mistakes(only_buffer), range_mistakes(only_buffer), null_host_memory,
     host_access_mistakes("", CL_MEM_HOST_WRITE_ONLY)}};

Answer write(BufferCommand& c, cl_event* event) {
  return {clEnqueueWriteBuffer(c.queue, c.first.handle(), CL_TRUE, c.first.offset, c.size,
                               c.pointer, c.wait_count, c.wait_list, event)};
}

const RegisterCommand write_mistakes{
    {.name = "memory.write_buffer", .function = "clEnqueueWriteBuffer"},
    write,
    {handle_mistakes(only_buffer), range_mistakes(only_buffer), null_host_memory,
     host_access_mistakes("", CL_MEM_HOST_READ_ONLY)}};

/// Before it, a read or write had to refuse only a slice pitch that is both short and uneven.
constexpr Version strict_slices{3, 1};

template <auto function>
Answer transfer_rect(BufferCommand& c, cl_event* event) {
  return {function(c.queue, c.first.handle(), CL_TRUE, c.first.origin(), c.second.origin(),
                   c.region_or_null(), c.first.layout.row_pitch, c.first.layout.slice_pitch,
                   c.second.layout.row_pitch, c.second.layout.slice_pitch, c.pointer, c.wait_count,
                   c.wait_list, event)};
}

const RegisterCommand read_rect_mistakes{
    {.name = "memory.read_buffer_rect", .function = "clEnqueueReadBufferRect"},
    transfer_rect<clEnqueueReadBufferRect>,
    {handle_mistakes(only_buffer), rect_bounds_mistakes(only_buffer), region_mistakes(),
     layout_mistakes(only_buffer, strict_slices), layout_mistakes(host_side, strict_slices),
     null_host_memory, host_access_mistakes("", CL_MEM_HOST_WRITE_ONLY)}};

const RegisterCommand write_rect_mistakes{
    {.name = "memory.write_buffer_rect", .function = "clEnqueueWriteBufferRect"},
    transfer_rect<clEnqueueWriteBufferRect>,
    {handle_mistakes(only_buffer), rect_bounds_mistakes(only_buffer), region_mistakes(),
     layout_mistakes(only_buffer, strict_slices), layout_mistakes(host_side, strict_slices),
     null_host_memory, host_access_mistakes("", CL_MEM_HOST_READ_ONLY)}};

/// Makes the target a sub-buffer that begins inside the source, and returns where.
std::size_t use_overlapping_sub_buffers(BufferCommand& c) {
  const std::size_t step = round_up(Operand::size, sub_buffer_alignment(c.t));
  c.first.recreate(0, 3 * step);
  c.first.handle = make_sub_buffer(c.first.whole(), 0, 2 * step);
  c.second.handle = make_sub_buffer(c.first.whole(), step, 2 * step);
  return step;
}

constexpr const char* overlap_rule = "The source and the target of a copy must not overlap.";

/// The target starts `valid` bytes after the source, and the mistake changes that to `wrong`.
Mistake<BufferCommand> overlap(const char* name, int valid, int wrong, bool in_sub_buffer = false) {
  return {.name = name,
          .allowed = {CL_MEM_COPY_OVERLAP},
          .rule = overlap_rule,
          .make = [wrong](BufferCommand& c) { c.second.offset = c.first.offset + wrong; },
          .prepare =
              [valid, in_sub_buffer](BufferCommand& c) {
                if (in_sub_buffer) c.first.recreate_as_sub_buffer();
                c.second.handle = c.first.handle;
                c.second.offset = c.first.offset + valid;
              }};
}

const Mistakes range_overlaps{
    overlap("overlap_of_last_byte", 64, 63),
    overlap("overlap_of_first_byte", -64, -63),
    overlap("overlap_of_all_bytes", 64, 0),
    overlap("overlap_in_sub_buffer", 64, 63, true),
    {.name = "overlap_of_sub_buffers",
     .allowed = {CL_MEM_COPY_OVERLAP},
     .rule = overlap_rule,
     .make = [](BufferCommand& c) { c.first.offset += use_overlapping_sub_buffers(c) + 8; }},
};

Answer copy(BufferCommand& c, cl_event* event) {
  return {clEnqueueCopyBuffer(c.queue, c.first.handle(), c.second.handle(), c.first.offset,
                              c.second.offset, c.size, c.wait_count, c.wait_list, event)};
}

const RegisterCommand copy_mistakes{
    {.name = "memory.copy_buffer", .function = "clEnqueueCopyBuffer"},
    copy,
    {handle_mistakes(source_side), handle_mistakes(target_side), range_mistakes(source_side),
     range_mistakes(target_side), range_overlaps}};

Mistake<BufferCommand> other_pitches(const char* name, std::size_t row, std::size_t slice,
                                     std::vector<Requirement> needs) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "Within one buffer, the source and the target must have the same pitches.",
          .make =
              [row, slice](BufferCommand& c) {
                c.second.layout.row_pitch = row;
                c.second.layout.slice_pitch = slice;
              },
          .needs = std::move(needs),
          .prepare =
              [](BufferCommand& c) {
                c.second.handle = c.first.handle;
                c.second.layout.origin[2] = 4;
              }};
}

const Mistakes rect_conflicts{
    other_pitches("other_pitches_in_one_buffer", 32, 128, {}),
    // Earlier versions list the error only for two pitches that differ.
    other_pitches("other_row_pitch_in_one_buffer", 8, 64, {needs::opencl(3, 1)}),
    other_pitches("other_slice_pitch_in_one_buffer", 16, 128, {needs::opencl(3, 1)}),
    {.name = "overlap_of_sub_buffers",
     .allowed = {CL_MEM_COPY_OVERLAP},
     .rule = overlap_rule,
     .make =
         [](BufferCommand& c) {
           c.first.layout = shifted(c.first.layout, c.region, use_overlapping_sub_buffers(c) + 1);
         }},
};

Answer copy_rect(BufferCommand& c, cl_event* event) {
  return {clEnqueueCopyBufferRect(c.queue, c.first.handle(), c.second.handle(), c.first.origin(),
                                  c.second.origin(), c.region_or_null(), c.first.layout.row_pitch,
                                  c.first.layout.slice_pitch, c.second.layout.row_pitch,
                                  c.second.layout.slice_pitch, c.wait_count, c.wait_list, event)};
}

const RegisterCommand copy_rect_mistakes{
    {.name = "memory.copy_buffer_rect", .function = "clEnqueueCopyBufferRect"},
    copy_rect,
    {handle_mistakes(source_side), handle_mistakes(target_side), rect_bounds_mistakes(source_side),
     rect_bounds_mistakes(target_side), region_mistakes(), layout_mistakes(source_side, {1, 2}),
     layout_mistakes(target_side, {1, 2}), rect_conflicts}};

Mistake<BufferCommand> bad_pattern_size(const char* name, std::size_t pattern_size) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "The size of a pattern must be a power of two from 1 to 128.",
          .make = [pattern_size](BufferCommand& c) { c.pattern_size = pattern_size; },
          .prepare =
              [](BufferCommand& c) {
                c.first.offset = 0;
                c.size = 768;  // A multiple of each bad size.
              }};
}

const Mistakes pattern_mistakes{
    {.name = "null_pattern",
     .allowed = {CL_INVALID_VALUE},
     .rule = "A fill needs a pattern.",
     .make = [](BufferCommand& c) { c.pointer = nullptr; }},
    bad_pattern_size("zero_pattern_size", 0),
    bad_pattern_size("pattern_size_3", 3),
    bad_pattern_size("pattern_size_12", 12),
    bad_pattern_size("pattern_size_256", 256),
    {.name = "offset_within_pattern",
     .allowed = {CL_INVALID_VALUE},
     .rule = "The offset of a fill must be a multiple of the pattern's size.",
     .make = [](BufferCommand& c) { c.first.offset += 8; },
     .prepare = [](BufferCommand& c) { c.pattern_size = 16; }},
    {.name = "size_within_pattern",
     .allowed = {CL_INVALID_VALUE},
     .rule = "The size of a fill must be a multiple of the pattern's size.",
     .make = [](BufferCommand& c) { c.size += 8; },
     .prepare = [](BufferCommand& c) { c.pattern_size = 16; }},
};

Answer fill(BufferCommand& c, cl_event* event) {
  return {clEnqueueFillBuffer(c.queue, c.first.handle(), c.pointer, c.pattern_size, c.first.offset,
                              c.size, c.wait_count, c.wait_list, event)};
}

const RegisterCommand fill_mistakes{
    {.name = "memory.fill_buffer", .function = "clEnqueueFillBuffer"},
    fill,
    {handle_mistakes(only_buffer), range_mistakes(only_buffer), pattern_mistakes}};

}  // namespace
}  // namespace utest::buffers
