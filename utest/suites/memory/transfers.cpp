// Reading, writing, copying and filling ranges of bytes, and every command in every manner.
#include <algorithm>

#include "utest/features.hpp"
#include "utest/suites/memory/random_commands.hpp"

namespace utest::buffers {
namespace {

/// Around the widths that a copy loop may use, a page, and the limits of staging buffers.
std::vector<std::size_t> transfer_sizes(const Test& t) {
  std::vector<std::size_t> sizes{1, 2, 3, 4, 7, 16, 33, 255, 4096, 4097};
  if (t.level() >= Level::quick) {
    sizes.insert(sizes.end(), {5, 8, 12, 15, 17, 32, 63, 64, 128, 129, 256, 4095, 65'536, 65'539});
  }
  if (t.level() >= Level::full) {
    for (std::size_t size = 1; size <= 300; ++size)
      sizes.push_back(size);
    sizes.insert(sizes.end(), {1 << 20, (1 << 21) - 1});
  }
  return sizes;
}

/// How many bytes of the buffer lie before and after a range.
struct Surroundings {
  std::size_t before;
  std::size_t after;
};

constexpr Surroundings surroundings[] = {{0, 0}, {0, 67}, {1, 0}, {64, 64}, {4091, 3}};

using RangeCommand = void (*)(Scene&, const View&, std::size_t offset, std::size_t size);

void try_ranges(Test& t, RangeCommand command) {
  for_each_kind(t, [&](const Kind& kind) {
    const auto is_right = [&](std::size_t size, const Surroundings& around) {
      Scene scene(t);
      command(scene, scene.buffer(kind, around.before + size + around.after), around.before, size);
      return scene.expect_right();
    };
    for (const std::size_t size : transfer_sizes(t)) {
      for (const Surroundings& around : surroundings) {
        if (!is_right(size, around)) return;
      }
    }
    is_right(t.by_level<std::size_t>(10'000, 1 << 20, 5 << 20) + 5, {.before = 3, .after = 5});
  });
}

const Register read_ranges{
    {.name = "memory.read_buffer.ranges",
     .rule = "A read gives the bytes of its range, at any size and offset, and changes no others."},
    [](Test& t) {
      try_ranges(t, [](Scene& scene, const View& view, std::size_t offset, std::size_t size) {
        scene.read(view, offset, size);
      });
    }};

const Register write_ranges{
    {.name = "memory.write_buffer.ranges",
     .rule = "A write sets the bytes of its range, at any size and offset, and no others."},
    [](Test& t) {
      try_ranges(t, [](Scene& scene, const View& view, std::size_t offset, std::size_t size) {
        scene.write(view, offset, size);
      });
    }};

void copy_from_any_kind(Scene& scene, const View& target, std::size_t offset, std::size_t size) {
  const Kind& kind = pick(scene.random(), kinds);
  const Surroundings& around = pick(scene.random(), surroundings);
  const View& source = scene.buffer(kind, around.before + size + around.after);
  scene.copy(source, around.before, target, offset, size);
}

const Register copy_ranges{
    {.name = "memory.copy_buffer.ranges",
     .rule = "A copy sets the bytes of its range, at any size and offsets, and no others."},
    [](Test& t) { try_ranges(t, copy_from_any_kind); }};

template <cl_map_flags flags>
void map_range(Scene& scene, const View& view, std::size_t offset, std::size_t size) {
  scene.visit(view, flags, offset, size);
}

struct MapMode {
  const char* name;
  RangeCommand command;
};

constexpr MapMode map_modes[] = {
    {"read", map_range<CL_MAP_READ>},
    {"write", map_range<CL_MAP_WRITE>},
    {"read_write", map_range<CL_MAP_READ | CL_MAP_WRITE>},
    {"invalidate", map_range<CL_MAP_WRITE_INVALIDATE_REGION>},
};

const Register map_ranges{
    {.name = "memory.map_buffer.ranges",
     .rule = "A mapped region holds the latest bytes unless it is invalidated, and what the host "
             "writes there is in the buffer after the unmap. No other byte changes."},
    map_modes,
    [](Test& t, const MapMode& mode) { try_ranges(t, mode.command); }};

void copy_within_buffer(Test& t) {
  for_each_kind(t, [&](const Kind& kind) {
    for (const std::size_t size : {1, 2, 16, 61, 4099}) {
      for (const std::size_t gap : {0, 1}) {
        Scene scene(t);
        const View& view = scene.buffer(kind, 3 + 4 * size + 2 * gap);
        const std::size_t second_pair = 3 + 2 * size + gap;
        scene.copy(view, 3, view, 3 + size + gap, size);
        scene.copy(view, second_pair + size + gap, view, second_pair, size);
        if (!scene.expect_right()) return;
      }
    }
  });
}

const Register copy_within{
    {.name = "memory.copy_buffer.within_buffer",
     .rule = "Ranges of one buffer that only touch do not overlap, so either may be copied to the "
             "other."},
    copy_within_buffer};

/// Drivers take short cuts for patterns that are zero or seem to repeat one byte.
std::vector<Bytes> patterns_of_size(Random& random, std::size_t size) {
  Bytes last_differs(size, 0);
  last_differs.back() = 0x80;
  Bytes first_differs(size, 0xFF);  // As floats, these are NaNs with payloads.
  first_differs.front() = 0x01;
  return {random.bytes(size), Bytes(size, 0), last_differs, first_differs};
}

void fill_with_pattern(Test& t, std::size_t pattern_size) {
  if (pattern_size > largest_type_size(t)) t.require(needs::int64());
  const std::size_t many = t.by_level<std::size_t>(4096, 1 << 17, 1 << 22) / pattern_size + 1;
  for_each_kind(t, [&](const Kind& kind) {
    const auto is_right = [&](const Bytes& pattern, std::size_t first, std::size_t count,
                              std::size_t bytes_after) {
      Scene scene(t);
      const View& view = scene.buffer(kind, (first + count) * pattern_size + bytes_after);
      scene.fill(view, pattern, first * pattern_size, count * pattern_size);
      return scene.expect_right();
    };
    for (const Bytes& pattern : patterns_of_size(t.random(), pattern_size)) {
      if (!is_right(pattern, 0, 19, 0)) return;
    }
    for (const std::size_t count : std::vector<std::size_t>{1, 2, 3, 16, 67, many}) {
      const Bytes pattern = t.random().bytes(pattern_size);
      if (!is_right(pattern, 0, count, 131) || !is_right(pattern, 3, count, count % 2)) return;
    }
  });
}

const Register fill_patterns{
    {.name = "memory.fill_buffer.pattern_size",
     .rule = "A fill repeats its pattern over its range, and changes no other byte."},
    {1, 2, 4, 8, 16, 32, 64, 128},
    fill_with_pattern};

void fills_capture_patterns(Test& t) {
  Scene scene(t);
  const std::size_t largest = largest_type_size(t);
  const View& view = scene.buffer(plain, 8 * largest);
  scene.set_manner(held);
  for (std::size_t size = 1, offset = 0; size <= largest; size *= 2, offset += largest)
    scene.fill(view, scene.random().bytes(size), offset, largest);
  scene.expect_right();
}

const Register fill_captures{
    {.name = "memory.fill_buffer.captures_pattern",
     .rule = "The memory of a pattern may be reused as soon as clEnqueueFillBuffer returns."},
    fills_capture_patterns};

struct EmptyCommand {
  const char* name;
  void (*enqueue)(Scene&, const View&);
};

constexpr EmptyCommand empty_commands[] = {
    {"read", [](Scene& scene, const View& view) { scene.read(view, 8, 0); }},
    {"write", [](Scene& scene, const View& view) { scene.write(view, 8, 0); }},
    {"copy",
     [](Scene& scene, const View& view) { scene.copy(scene.buffer(plain, 9), 4, view, 8, 0); }},
    {"fill",
     [](Scene& scene, const View& view) {
       scene.fill(view, {1, 2, 3, 4}, 8, 0);
     }},
};

// Some revisions of earlier versions made a size of 0 an error.
const Register empty_ranges{
    {.name = "memory.empty_range",
     .rule = "A size of 0 is among the errors of a map, but not of a read, write, copy or fill.",
     .needs = {needs::opencl(3, 0)}},
    empty_commands,
    [](Test& t, const EmptyCommand& command) {
      Scene scene(t);
      command.enqueue(scene, scene.buffer(plain, 64));
      scene.expect_right();
    }};

void try_manners(Test& t, const Use& use) {
  for (const Manner& manner : manners) {
    t.subcase("manner", manner.name, [&] {
      for (const Kind& kind : whole_kinds) {
        Scene scene(t);
        const View& subject = scene.buffer(kind, 1021);
        const View& partner = scene.buffer(plain, 777);
        scene.set_manner(manner);
        use.apply(scene, subject, partner);
        if (!scene.expect_right()) return;
      }
    });
  }
}

const RegisterUses optional_arguments{
    {.name = "memory.optional_arguments",
     .rule = "A command has the same effect whether or not it blocks, has a wait list or gives an "
             "event, and it needs no array of the caller's after the call."},
    try_manners};

}  // namespace
}  // namespace utest::buffers
