// Buffers as large as the device and the host can hold, and offsets that need more than 32 bits.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "utest/suites/memory/random_commands.hpp"

namespace utest::buffers {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// What the machine has, or its control group allows.
std::uint64_t host_memory() {
  std::uint64_t bytes = std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE);
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    std::uint64_t limit = 0;
    if (std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

std::size_t wanted_size(const Test& t) {
  const std::size_t no_limit = most_bytes / 8;
  // The host may have to hold the buffer, a mapping of it, and the test's own copy.
  return std::min<std::uint64_t>(
      {t.by_level<std::size_t>(4 * mebibyte, 257 * mebibyte + 3, no_limit),
       t.capabilities().max_allocation, host_memory() / 5});
}

/// Any allocation may fail, at its creation or its first use; then half the size is tried.
void with_largest_size(Test& t, const std::function<void(Device&, std::size_t)>& body) {
  constexpr std::size_t smallest_excused = 32 * mebibyte;
  std::optional<Device> fresh;  // A failed command may have spoiled the context.
  for (std::size_t size = wanted_size(t);; size /= 2) {
    try {
      body(fresh ? *fresh : t.device(), size);
      t.note(fmt::format("the buffer had {} bytes", size));
      return;
    } catch (const cl::Error& error) {
      if (!is_lack_of_memory(error.err()) || size < smallest_excused) throw;
    } catch (const Failure& failure) {
      const std::optional<Value>& status = failure.finding().actual;
      const bool lacks_memory = status && is_lack_of_memory(cl_int(status->as_signed()));
      if (!lacks_memory || size < smallest_excused) throw;
    }
    t.note(fmt::format("there was no memory for {} bytes", size));
    t.retire_worker();
    fresh.emplace(t.device().in_new_context());
  }
}

void repeat_over(Test& t, std::span<std::uint8_t> bytes, std::span<const std::uint8_t> tile) {
  for (std::size_t at = 0; at < bytes.size(); at += tile.size()) {
    t.device().note_progress();
    std::memcpy(&bytes[at], tile.data(), std::min(tile.size(), bytes.size() - at));
  }
}

bool expect_repeated(Test& t, std::span<const std::uint8_t> bytes,
                     std::span<const std::uint8_t> tile, const char* subject) {
  for (std::size_t at = 0; at < bytes.size(); at += tile.size()) {
    t.device().note_progress();
    const std::size_t size = std::min(tile.size(), bytes.size() - at);
    const std::string part = fmt::format("{}, from byte {} of {}", subject, at, bytes.size());
    if (!t.expect_equal(bytes.subspan(at, size), tile.first(size), {part})) return false;
  }
  return true;
}

/// Its rows and slices lie as far apart as the buffer allows, and it ends with the last of them.
void expect_sparse_region(Test& t, const cl::CommandQueue& queue, const cl::Buffer& buffer,
                          std::span<const std::uint8_t> content) {
  const Triple region{37, 2, 2};
  const std::size_t row_pitch = content.size() / 4;
  const Layout layout{.origin = {row_pitch - region[0], 0, 0},
                      .row_pitch = row_pitch,
                      .slice_pitch = 2 * row_pitch};
  Bytes expected(end_of({}, region));
  copy_region(content.data(), layout, expected.data(), {}, region);
  const HostBytes rows(expected.size(), poison_patterns[0]);
  queue.enqueueReadBufferRect(buffer, CL_TRUE, layout.origin, Triple{}, region, layout.row_pitch,
                              layout.slice_pitch, 0, 0, rows.data());
  rows.expect_equal(t, expected, {"a region with large pitches"});
}

void use_whole_buffer(Test& t, Device& device, cl_mem_flags flags, std::size_t size) {
  // The length is odd, so bytes that are misplaced by a power of two do not fit in.
  const Bytes tile = t.random().bytes(mebibyte - 3);
  const auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(size);
  const std::span<std::uint8_t> host(memory.get(), size);
  repeat_over(t, host, tile);

  const cl::CommandQueue& queue = device.queue();
  const bool is_copied = (flags & CL_MEM_COPY_HOST_PTR) != 0;
  const cl::Buffer buffer(device.context(), flags, size, is_copied ? host.data() : nullptr);
  if (!is_copied) store(queue, buffer, flags, 0, host);
  expect_sparse_region(t, queue, buffer, host);

  const auto read_back = [&] {
    repeat_over(t, host, Bytes(mebibyte, poison_patterns[0]));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size, host.data());
  };
  read_back();
  if (!expect_repeated(t, host, tile, "the first content")) return;

  const std::size_t half = size / 2;
  queue.enqueueCopyBuffer(buffer, buffer, 0, size - half, half);
  void* mapped = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, size);
  const std::span<const std::uint8_t> mapping(static_cast<std::uint8_t*>(mapped), size);
  expect_repeated(t, mapping.first(size - half), tile, "the mapped source of a copy");
  expect_repeated(t, mapping.last(half), tile, "the mapped target of a copy");
  queue.enqueueUnmapMemObject(buffer, mapped);

  const auto pattern = std::span(tile).first(64);
  const std::size_t filled = size - size % pattern.size();
  check_call(clEnqueueFillBuffer(queue(), buffer(), pattern.data(), pattern.size(), 0, filled, 0,
                                 nullptr, nullptr),
             "clEnqueueFillBuffer");
  read_back();
  Bytes filled_tile(mebibyte);
  repeat_over(t, filled_tile, pattern);
  expect_repeated(t, host.first(filled), filled_tile, "the filled buffer");
}

constexpr Kind large_kinds[] = {
    plain,
    {.name = "host_allocated", .flags = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR},
};

const Register whole{
    {.name = "memory.large.whole",
     .rule = "A buffer may have up to CL_DEVICE_MAX_MEM_ALLOC_SIZE bytes, and one command may "
             "cover all of them, unless the driver reports a lack of memory.",
     .exclusive = true},
    large_kinds,
    [](Test& t, const Kind& kind) {
      with_largest_size(t, [&](Device& device, std::size_t size) {
        use_whole_buffer(t, device, kind.flags, size);
      });
    }};

/// Both ends, and both sides of the offsets where a narrow integer overflows. A truncated offset
/// lands in another of these windows.
std::vector<const View*> make_windows(Scene& scene, const cl::Buffer& buffer, std::size_t size,
                                      std::size_t reach) {
  const std::size_t last = (size / reach - 1) * reach;
  std::vector<const View*> windows{&scene.window(buffer, 0, reach),
                                   &scene.window(buffer, last, size - last)};
  for (const int bits : {24, 28, 31, 32, 33}) {
    const std::uint64_t border = std::uint64_t{1} << bits;
    if (border + reach <= last) windows.push_back(&scene.window(buffer, border - reach, 2 * reach));
  }
  return windows;
}

struct Mix {
  const char* name;
  std::vector<Form> forms;
  bool with_sub_buffers = false;
  /// Keeps room for a slice after the last window. A buffer that ends in a region's padding has
  /// tests of its own.
  bool with_padding = false;
};

const Mix mixes[] = {
    {.name = "ranges", .forms = {Form::range}},
    {.name = "rectangles", .forms = {Form::rect}, .with_padding = true},
    {.name = "kernels", .forms = {Form::kernel}},
    {.name = "migrations", .forms = {Form::range, Form::migration}, .with_sub_buffers = true},
    {.name = "sub_buffers", .forms = {Form::range, Form::kernel}, .with_sub_buffers = true},
};

void use_far_offsets(Test& t, Device& device, const Mix& mix, std::size_t size) {
  const cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE, size);
  const std::size_t reach = std::max<std::size_t>(4096, sub_buffer_alignment(t));
  const std::size_t used = mix.with_padding ? size - 2 * reach : size;
  const SequencePlan plan{
      .make_buffers = [&](Scene& scene) { return make_windows(scene, buffer, used, reach); },
      .uses = uses_of(mix.forms),
      .with_sub_buffers = mix.with_sub_buffers,
      .queues = {device.queue()}};
  for (std::size_t i = 0; i < t.by_level<std::size_t>(1, 4, 40); ++i) {
    if (!expect_random_sequence(t, device, plan)) return;
  }
}

const Register far_offsets{
    {.name = "memory.large.far_offsets",
     .rule = "Commands, sub-buffers and kernels reach every offset of a large buffer.",
     .exclusive = true},
    mixes,
    [](Test& t, const Mix& mix) {
      with_largest_size(
          t, [&](Device& device, std::size_t size) { use_far_offsets(t, device, mix, size); });
    }};

}  // namespace
}  // namespace utest::buffers
