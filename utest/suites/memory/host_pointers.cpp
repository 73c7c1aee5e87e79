// Buffers that start from the application's memory, or live in it.
#include <algorithm>

#include "utest/suites/memory/random_commands.hpp"

namespace utest::buffers {
namespace {

/// Drivers use the memory in place only if it suits them, and keep a copy otherwise.
constexpr std::size_t misalignments[] = {0, 1, 2, 4, 16, 64, 128, 4095};

void for_each_misalignment(Test& t, const std::function<void(std::size_t)>& body) {
  for (const std::size_t misalignment : misalignments)
    t.subcase("misalignment", misalignment, [&] { body(misalignment); });
}

struct Copying {
  const char* name;
  Kind kind;
  std::vector<Requirement> needs{};
};

const Copying copyings[] = {
    {"device", {.flags = CL_MEM_COPY_HOST_PTR}},
    {"host_allocated", {.flags = CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR}},
    {"read_only", {.flags = CL_MEM_COPY_HOST_PTR | CL_MEM_READ_ONLY}},
    {"with_properties",
     {.flags = CL_MEM_COPY_HOST_PTR, .with_properties = true},
     {needs::opencl(3, 0)}},
};

void copy_is_captured(Test& t, const Copying& copying) {
  for_each_misalignment(t, [&](std::size_t misalignment) {
    Kind kind = copying.kind;
    kind.misalignment = misalignment;
    const std::size_t large = t.by_level<std::size_t>(5000, 1 << 18, 1 << 23) + misalignment;
    for (const std::size_t size : std::vector<std::size_t>{1, 63, 4096, large}) {
      Scene scene(t);
      const View& view = scene.buffer(kind, size);  // The scene then overwrites the source.
      if (!scene.expect_right()) return;
      scene.write(view, 0, std::min<std::size_t>(size, 100));
      if (!scene.expect_right()) return;
    }
  });
}

const Register copied{
    {.name = "memory.copy_host_ptr",
     .rule = "CL_MEM_COPY_HOST_PTR copies during the call; afterwards the buffer and the "
             "application's memory have nothing to do with each other."},
    copyings,
    copy_is_captured};

void use_lent_memory(Test& t, const Use& use) {
  for_each_misalignment(t, [&](std::size_t misalignment) {
    for (const std::size_t size : {1, 61, 8192}) {
      for (const bool is_sub_buffer : {false, true}) {
        Scene scene(t);
        const Kind kind{.flags = CL_MEM_USE_HOST_PTR,
                        .misalignment = misalignment,
                        .is_sub_buffer = is_sub_buffer};
        const View& view = scene.buffer(kind, size);
        const View& partner = scene.buffer(plain, size);
        use.apply(scene, view, partner);
        scene.visit(view, CL_MAP_READ, size / 2, size - size / 2);
        scene.visit(view, CL_MAP_READ, 0, size);
        if (!scene.expect_right()) return;
      }
    }
  });
}

const RegisterUses lent{
    {.name = "memory.use_host_ptr",
     .rule = "With CL_MEM_USE_HOST_PTR, commands start from the content of host_ptr. A map gives "
             "a pointer into it, and it then holds what they wrote."},
    use_lent_memory};

// A transfer between a buffer and its own host_ptr brings one up to date with the other.

constexpr std::size_t buffer_size = 600;

struct Part {
  const char* name;
  Layout layout;
  Triple region;
};

constexpr Part parts[] = {
    {"range", {.origin = {37, 0, 0}}, {501, 1, 1}},
    {"rect", {.origin = {3, 1, 1}, .row_pitch = 20, .slice_pitch = 120}, {11, 4, 3}},
};

void transfer_in_place(Scene& scene, const View& view, const Part& part, bool writes) {
  const auto& [origin, row, slice] = part.layout;
  const cl::CommandQueue& queue = scene.queue();
  const bool is_range = row == 0;
  if (is_range && writes) {
    queue.enqueueWriteBuffer(view.handle, CL_TRUE, origin[0], part.region[0],
                             view.host_ptr + origin[0]);
  } else if (is_range) {
    queue.enqueueReadBuffer(view.handle, CL_TRUE, origin[0], part.region[0],
                            view.host_ptr + origin[0]);
  } else if (writes) {
    queue.enqueueWriteBufferRect(view.handle, CL_TRUE, origin, origin, part.region, row, slice, row,
                                 slice, view.host_ptr);
  } else {
    queue.enqueueReadBufferRect(view.handle, CL_TRUE, origin, origin, part.region, row, slice, row,
                                slice, view.host_ptr);
  }
}

/// A buffer whose latest content, if the driver keeps a copy, is in that copy.
const View& changed_by_kernel(Scene& scene, std::size_t misalignment) {
  const View& view =
      scene.buffer({.flags = CL_MEM_USE_HOST_PTR, .misalignment = misalignment}, buffer_size);
  scene.launch(view, 0, view, 0, buffer_size);
  scene.finish();
  return view;
}

void read_in_place(Test& t, const Part& part) {
  for_each_misalignment(t, [&](std::size_t misalignment) {
    Scene scene(t);
    const View& view = changed_by_kernel(scene, misalignment);
    transfer_in_place(scene, view, part, false);
    Bytes read(view.expected.begin(), view.expected.end());
    copy_region(view.host_ptr, part.layout, read.data(), part.layout, part.region);
    t.expect_equal(read, view.expected, {"the memory at host_ptr"});
    scene.expect_right();
  });
}

const Register reads_in_place{
    {.name = "memory.use_host_ptr.read_in_place",
     .rule = "Reading a region of a buffer to the same place in its host_ptr updates that memory.",
     .batch = kernel_batch},
    parts,
    read_in_place};

void write_in_place(Test& t, const Part& part) {
  for_each_misalignment(t, [&](std::size_t misalignment) {
    Scene scene(t);
    const View& view = changed_by_kernel(scene, misalignment);
    const Bytes latest = scene.random().bytes(buffer_size);
    copy_region(latest.data(), part.layout, view.host_ptr, part.layout, part.region);
    copy_region(latest.data(), part.layout, view.expected.data(), part.layout, part.region);
    transfer_in_place(scene, view, part, true);
    scene.launch(view, 0, scene.buffer(plain, buffer_size), 0, buffer_size);
    scene.expect_right();
  });
}

const Register writes_in_place{
    {.name = "memory.use_host_ptr.write_in_place",
     .rule = "Writing a region of a buffer from the same place in its host_ptr updates the buffer.",
     .batch = kernel_batch},
    parts,
    write_in_place};

}  // namespace
}  // namespace utest::buffers
