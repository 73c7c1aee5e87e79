// Sub-buffers share the data store of their parent.
#include "utest/suites/memory/random_commands.hpp"

namespace utest::buffers {
namespace {

void for_each_parent_kind(Test& t, const std::function<void(const Kind&)>& body) {
  for (const Kind& kind : whole_kinds)
    t.subcase("parent", kind.name, [&] { body(kind); });
}

void try_regions(Test& t) {
  const std::size_t step = sub_buffer_alignment(t);
  const std::size_t size = 5 * step + 1;
  const cl_buffer_region regions[] = {
      {0, size}, {0, 1}, {step, step}, {step, size - step}, {3 * step, step + 3}, {5 * step, 1},
  };
  for_each_parent_kind(t, [&](const Kind& kind) {
    for (const cl_buffer_region& region : regions) {
      Scene scene(t);
      const View& parent = scene.buffer(kind, size);
      scene.write(parent, 1, size - 1);  // CL_MEM_COPY_HOST_PTR must not copy again.
      const View& part = scene.sub_buffer(parent, region.origin, region.size);
      scene.read(part, 0, region.size);
      scene.write(part, 0, region.size);
      if (!scene.expect_right()) return;
    }
  });
}

const Register regions{
    {.name = "memory.create_sub_buffer.regions",
     .rule = "A sub-buffer may be any part of its parent that starts at a multiple of "
             "CL_DEVICE_MEM_BASE_ADDR_ALIGN, and it refers to the parent's bytes."},
    try_regions};

/// Changes the bytes through each of three overlapping objects, and reads them through the next.
void try_sharing(Test& t, const Use& use) {
  const std::size_t step = sub_buffer_alignment(t);
  for_each_parent_kind(t, [&](const Kind& kind) {
    Scene scene(t);
    const View& partner = scene.buffer(plain, 4 * step);
    const View& parent = scene.buffer(kind, 4 * step);
    const View* family[] = {&parent, &scene.sub_buffer(parent, step, 2 * step + 5),
                            &scene.sub_buffer(parent, 2 * step, step + 9)};
    for (std::size_t i = 0; i < 6; ++i) {
      use.apply(scene, *family[i % 3], partner);
      const View& reader = *family[(i + 1) % 3];
      if (use.form == Form::kernel) {
        scene.launch(reader, 0, partner, 0, reader.size());
        scene.read(partner, 0, reader.size());
      } else {
        scene.read(reader, 0, reader.size());
      }
    }
    scene.expect_right();
  });
}

const RegisterUses shared{{.name = "memory.sub_buffer.shared",
                           .rule = "What is written through a buffer or a sub-buffer shows in "
                                   "every object that overlaps it."},
                          try_sharing};

struct SiblingCommand {
  const char* name;
  void (*enqueue)(Scene&, const View& source, const View& target);
};

// Source and target have the same offsets, which only look like an overlap.
constexpr SiblingCommand sibling_commands[] = {
    {"copy", [](Scene& scene, const View& source,
                const View& target) { scene.copy(source, 0, target, 0, source.size()); }},
    {"copy_rect",
     [](Scene& scene, const View& source, const View& target) {
       const Layout layout{.origin = {1, 1, 0}, .row_pitch = 5, .slice_pitch = 20};
       scene.copy_rect(source, layout, target, layout, {3, 2, 3});
     }},
    {"copy_rect_with_other_pitches",
     [](Scene& scene, const View& source, const View& target) {
       scene.copy_rect(source, {.row_pitch = 5, .slice_pitch = 20}, target, {}, {3, 2, 3});
     }},
    {"kernel", [](Scene& scene, const View& source,
                  const View& target) { scene.launch(source, 0, target, 0, source.size()); }},
    {"kernel_with_constant",
     [](Scene& scene, const View& source, const View& target) {
       scene.launch(source, 0, target, 0, source.size(), "add_to_constant_bytes");
     }},
};

void try_siblings(Test& t, const SiblingCommand& command) {
  const std::size_t step = sub_buffer_alignment(t);
  for_each_parent_kind(t, [&](const Kind& kind) {
    for (const std::size_t target_origin : {step, 3 * step}) {
      Scene scene(t);
      const View& parent = scene.buffer(kind, 5 * step);
      const View& source = scene.sub_buffer(parent, 2 * step, step, CL_MEM_READ_ONLY);
      command.enqueue(scene, source, scene.sub_buffer(parent, target_origin, step));
      if (!scene.expect_right()) return;
    }
  });
}

const Register siblings{
    {.name = "memory.sub_buffer.siblings",
     .rule = "One command may read a sub-buffer and write its neighbour in the same parent.",
     .batch = kernel_batch},
    sibling_commands,
    try_siblings};

void try_orphans(Test& t, const Use& use) {
  const std::size_t step = sub_buffer_alignment(t);
  for_each_parent_kind(t, [&](const Kind& kind) {
    Scene scene(t);
    const View& parent = scene.buffer(kind, 3 * step);
    const View& orphan = scene.sub_buffer(parent, step, step + 7);
    scene.release(parent);
    // If the parent's memory was freed, this buffer is likely to get it.
    const View& partner = scene.buffer(kind, 3 * step);
    use.apply(scene, orphan, partner);
    scene.expect_right();
  });
}

const RegisterUses orphans{{.name = "memory.sub_buffer.parent_released",
                            .rule = "A sub-buffer keeps its parent's data store alive."},
                           try_orphans};

void write_through_short_lived(Test& t) {
  const std::size_t step = sub_buffer_alignment(t);
  const std::size_t count = t.by_level<std::size_t>(3, 20, 500);
  for_each_parent_kind(t, [&](const Kind& kind) {
    Scene scene(t);
    const View& parent = scene.buffer(kind, count * step);
    scene.set_manner(held);
    std::vector<const View*> parts;
    for (std::size_t i = 0; i < count; ++i) {
      const View& part = scene.sub_buffer(parent, i * step, step - 1);
      scene.launch(part, 0, part, 0, part.size());
      parts.push_back(&part);
    }
    // The last kernel is the least likely to have run when its sub-buffer goes.
    for (; !parts.empty(); parts.pop_back())
      scene.release(*parts.back());
    scene.expect_right();
  });
}

const Register short_lived{
    {.name = "memory.sub_buffer.released_behind_kernel",
     .rule = "What a kernel writes through a sub-buffer stays in the parent when the sub-buffer "
             "is gone.",
     .batch = kernel_batch},
    write_through_short_lived};

}  // namespace
}  // namespace utest::buffers
