// The rectangular forms of read, write and copy.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "utest/suites/memory/scene.hpp"

namespace utest::buffers {
namespace {

struct Pitches {
  const char* name;
  std::optional<std::size_t> spare_bytes{};  ///< After each row; without a value the pitch is 0.
  std::optional<std::size_t> spare_rows{};   ///< After each slice; likewise.
};

constexpr Pitches pitch_styles[] = {
    {.name = "default"},
    {.name = "tight", .spare_bytes = 0, .spare_rows = 0},
    {.name = "row", .spare_bytes = 7},
    {.name = "slice", .spare_rows = 3},
    {.name = "both", .spare_bytes = 4, .spare_rows = 2},
};

/// The bits of `dimensions` say in which of them the origin is not 0.
Layout make_layout(Random& random, const Pitches& pitches, const Triple& region,
                   std::size_t dimensions) {
  Layout layout;
  if (pitches.spare_bytes) layout.row_pitch = region[0] + *pitches.spare_bytes;
  if (pitches.spare_rows) {
    layout.slice_pitch = row_pitch_of(layout, region) * (region[1] + *pitches.spare_rows);
  }
  for (std::size_t i = 0; i < 3; ++i) {
    if ((dimensions >> i & 1) != 0) layout.origin[i] = 1 + up_to(random, 1);
  }
  return layout;
}

struct Transfer {
  std::span<const Kind> kinds;  ///< Each buffer gets one of them.
  Layout from;
  Layout to;
  Triple region;
  bool has_last_padding = true;  ///< Otherwise each buffer ends with the region's last byte.
};

const View& buffer_around(Scene& scene, const Transfer& transfer, const Layout& layout) {
  const std::size_t bytes_after = 99 * up_to(scene.random(), 1);
  const std::size_t size = transfer.has_last_padding
                               ? padded_end_of(layout, transfer.region) + bytes_after
                               : end_of(layout, transfer.region);
  return scene.buffer(pick(scene.random(), transfer.kinds), size);
}

struct RectCommand {
  const char* name;
  void (*enqueue)(Scene&, const Transfer&);
};

constexpr RectCommand rect_commands[] = {
    {"read_buffer_rect",
     [](Scene& scene, const Transfer& a) {
       scene.read_rect(buffer_around(scene, a, a.from), a.from, a.to, a.region);
     }},
    {"write_buffer_rect",
     [](Scene& scene, const Transfer& a) {
       scene.write_rect(buffer_around(scene, a, a.to), a.to, a.from, a.region);
     }},
    {"copy_buffer_rect",
     [](Scene& scene, const Transfer& a) {
       const View& source = buffer_around(scene, a, a.from);
       scene.copy_rect(source, a.from, buffer_around(scene, a, a.to), a.to, a.region);
     }},
};

/// Each dimension is 1 and more than 1, and the widths are odd and multiples of a word.
constexpr Triple small_regions[] = {{1, 1, 1}, {13, 1, 1}, {1, 5, 1},  {1, 1, 4}, {7, 3, 1},
                                    {5, 1, 3}, {1, 4, 2},  {11, 3, 4}, {16, 2, 3}};

void try_layouts(Test& t, const RectCommand& command, std::span<const Kind> buffers,
                 const Pitches& source, const Pitches& target, bool has_last_padding = true) {
  // A bit for each dimension of either origin. The full level tries all 64 combinations.
  const std::size_t origin_count = t.by_level<std::size_t>(1, 2, 64);
  std::size_t origins = up_to(t.random(), 63);
  for (const Triple& region : small_regions) {
    for (std::size_t i = 0; i < origin_count; ++i) {
      origins = (origins + 27) % 64;
      Scene scene(t);
      const Layout from = make_layout(scene.random(), source, region, origins % 8);
      const Layout to = make_layout(scene.random(), target, region, origins / 8);
      command.enqueue(scene, {buffers, from, to, region, has_last_padding});
      if (!scene.expect_right()) return;
    }
  }
}

void try_pitches(Test& t, const RectCommand& command, std::span<const Kind> buffers) {
  for (const Pitches& source : pitch_styles) {
    for (const Pitches& target : pitch_styles) {
      t.subcase("pitches", fmt::format("{}_to_{}", source.name, target.name),
                [&] { try_layouts(t, command, buffers, source, target); });
    }
  }
}

void try_without_last_padding(Test& t, const RectCommand& command) {
  for (const Pitches& pitches : pitch_styles) {
    t.subcase("pitches", pitches.name,
              [&] { try_layouts(t, command, whole_kinds, pitches, pitches, false); });
  }
}

/// At the quick level and above, each dimension in turn passes what 16 bits can count.
void try_long_regions(Test& t, const RectCommand& command) {
  const std::size_t length = t.by_level<std::size_t>(300, 65'539, 140'001);
  const std::pair<const char*, Triple> regions[] = {
      {"wide", {length, 2, 2}}, {"tall", {3, length, 1}}, {"deep", {2, 1, length}}};
  for (const auto& [name, shape] : regions) {
    const Triple region = shape;
    t.subcase("region", name, [&] {
      Scene scene(t);
      const Pitches source{.name = "", .spare_bytes = 1, .spare_rows = 1};
      const Pitches target{.name = "", .spare_bytes = 2};
      const Layout from = make_layout(scene.random(), source, region, 0b011);
      const Layout to = make_layout(scene.random(), target, region, 0b001);
      command.enqueue(scene, {whole_kinds, from, to, region});
      scene.expect_right();
    });
  }
}

const RegisterLater rect_tests{[] {
  const char* rule =
      "Each side's origin and pitches, given or default, place the region's rows, "
      "and no byte between them changes.";
  for (const RectCommand& command : rect_commands) {
    const std::string name = std::string("memory.") + command.name;
    register_test({.name = name + ".pitches.buffers", .rule = rule},
                  [&command](Test& t) { try_pitches(t, command, whole_kinds); });
    register_test({.name = name + ".pitches.sub_buffers", .rule = rule},
                  [&command](Test& t) { try_pitches(t, command, sub_buffer_kinds); });
    register_test({.name = name + ".ends_with_buffer",
                   .rule = "A region is within bounds if its last byte is. The buffer need not "
                           "hold the padding after the last row or slice."},
                  [&command](Test& t) { try_without_last_padding(t, command); });
    register_test(
        {.name = name + ".long_regions",
         .rule = "Only the buffer's size limits the width, height and depth of a region."},
        [&command](Test& t) { try_long_regions(t, command); });
  }
}};

// Copies within one buffer, which has this grid.

constexpr Layout grid{.row_pitch = 6, .slice_pitch = 24};
constexpr std::size_t grid_size = 8 * grid.slice_pitch;
constexpr Triple grid_regions[] = {{2, 2, 2}, {3, 4, 2}, {6, 2, 3}, {4, 3, 1}, {1, 1, 3}};

struct Placing {
  const char* name;
  Kind kind;
  bool wraps = false;
  std::vector<Requirement> needs{};
};

// The overlap test that earlier versions give judges regions that wrap differently.
const Placing placings[] = {
    {.name = "buffer", .kind = plain},
    {.name = "sub_buffer", .kind = plain_sub_buffer},
    {.name = "wrapping", .kind = plain, .wraps = true, .needs = {needs::opencl(2, 2)}},
};

using PlacementCheck = std::function<bool(const Layout& from, const Layout& to, const Triple&)>;

/// Puts the target at every distance from the source, forwards and backwards, until they are apart.
/// Below the full level, each distance is tried from one start only.
void try_placements(Test& t, const Placing& placing, bool overlapping,
                    const PlacementCheck& is_right) {
  const auto try_region = [&](const Triple& region) {
    const std::size_t reach = end_of(grid, region);
    for (std::size_t distance = 0; distance <= reach; ++distance) {
      for (std::size_t start = 0; start < grid.slice_pitch; ++start) {
        const Layout low = shifted(grid, region, start);
        const Layout high = shifted(grid, region, start + distance);
        if ((wraps(low, region) || wraps(high, region)) != placing.wraps) continue;
        if (regions_overlap(low, high, region) != overlapping) break;
        if (!is_right(low, high, region) || !is_right(high, low, region)) return;
        if (t.level() < Level::full) break;
      }
    }
  };
  for (const Triple& region : grid_regions)
    t.subcase("region", fmt::format("{}", fmt::join(region, "x")), [&] { try_region(region); });
}

void copy_interleaved(Test& t, const Placing& placing) {
  try_placements(t, placing, false,
                 [&](const Layout& from, const Layout& to, const Triple& region) {
                   Scene scene(t);
                   const View& view = scene.buffer(placing.kind, grid_size);
                   scene.copy_rect(view, from, view, to, region);
                   return scene.expect_right();
                 });
}

const Register interleaved{
    {.name = "memory.copy_buffer_rect.interleaved",
     .rule = "Regions of one buffer whose rows or slices interleave without a common byte do not "
             "overlap, so either may be copied to the other."},
    placings,
    copy_interleaved};

void refuse_overlaps(Test& t, const Placing& placing) {
  try_placements(t, placing, true, [&](const Layout& from, const Layout& to, const Triple& region) {
    Scene scene(t);
    cl_mem buffer = scene.buffer(placing.kind, grid_size).handle();
    const cl_int status = clEnqueueCopyBufferRect(
        t.queue()(), buffer, buffer, from.origin.data(), to.origin.data(), region.data(),
        grid.row_pitch, grid.slice_pitch, grid.row_pitch, grid.slice_pitch, 0, nullptr, nullptr);
    const std::string call = fmt::format(
        "clEnqueueCopyBufferRect from {} to {} with pitches {} and {}", fmt::join(from.origin, ","),
        fmt::join(to.origin, ","), grid.row_pitch, grid.slice_pitch);
    return t.expect_status(status, {CL_MEM_COPY_OVERLAP}, call) && scene.expect_right();
  });
}

const Register overlaps{
    {.name = "memory.copy_buffer_rect.error.overlap",
     .rule = "Regions of one buffer that have a byte in common overlap, so the copy is refused."},
    placings,
    refuse_overlaps};

}  // namespace
}  // namespace utest::buffers
