// Several mappings at once, and what may happen while a buffer is mapped.
#include <algorithm>

#include "utest/query.hpp"
#include "utest/suites/memory/scene.hpp"

namespace utest::buffers {
namespace {

constexpr std::size_t buffer_size = 9001;

/// Registers a test that plays one scene on a buffer of each kind.
struct RegisterScene {
  RegisterScene(TestInfo info, void (*play)(Test&, Scene&, const View&),
                Location where = Location::here()) {
    const auto body = [play, where](Test& t) {
      for_each_kind(t, [&](const Kind& kind) {
        Scene scene(t);
        play(t, scene, scene.buffer(kind, buffer_size));
        scene.expect_right(where);
      });
    };
    register_test(std::move(info), body, where);
  }
};

/// Unmaps in a random order. The mappings that remain must stay usable.
void touch_and_unmap(Scene& scene, std::vector<Mapping> mappings) {
  while (!mappings.empty()) {
    for (const Mapping& mapping : mappings)
      scene.touch(mapping);
    std::swap(mappings[up_to(scene.random(), mappings.size() - 1)], mappings.back());
    scene.unmap(mappings.back());
    scene.finish();
    mappings.pop_back();
  }
}

void overlapping_reads(Test&, Scene& scene, const View& view) {
  scene.fill(view, {0x12, 0x34}, 100, 5000);
  touch_and_unmap(scene,
                  {scene.map(view, CL_MAP_READ, 50, 100), scene.map(view, CL_MAP_READ, 101, 4200),
                   scene.map(view, CL_MAP_READ, 0, buffer_size),
                   scene.map(view, CL_MAP_READ, buffer_size - 1, 1)});
}

const RegisterScene overlapping{
    {.name = "memory.map_buffer.overlapping_reads",
     .rule = "Overlapping regions may be mapped for reading, each until its own unmap."},
    overlapping_reads};

void reads_at_one_offset(Test&, Scene& scene, const View& view) {
  scene.fill(view, {0x56}, 60, 30);
  touch_and_unmap(scene,
                  {scene.map(view, CL_MAP_READ, 50, 20), scene.map(view, CL_MAP_READ, 50, 20),
                   scene.map(view, CL_MAP_READ, 50, 6000)});
}

const RegisterScene repeated{
    {.name = "memory.map_buffer.repeated_reads",
     .rule = "One offset may be mapped for reading several times, and is unmapped as often."},
    reads_at_one_offset};

void adjacent_writes(Test&, Scene& scene, const View& view) {
  // The borders lie inside words and pages, which a driver might move as a whole.
  touch_and_unmap(scene, {scene.map(view, CL_MAP_WRITE, 3, 2),
                          scene.map(view, CL_MAP_WRITE_INVALIDATE_REGION, 5, 4094),
                          scene.map(view, CL_MAP_READ | CL_MAP_WRITE, 4099, 62),
                          scene.map(view, CL_MAP_READ, 4161, 10),
                          scene.map(view, CL_MAP_WRITE, 4171, buffer_size - 4171)});
}

const RegisterScene adjacent{
    {.name = "memory.map_buffer.adjacent_writes",
     .rule = "Regions that only touch may be mapped for writing at the same time."},
    adjacent_writes};

void later_map_keeps_writes(Test&, Scene& scene, const View& view) {
  const Mapping first = scene.map(view, CL_MAP_WRITE, 1, 98);
  scene.touch(first);
  const Mapping second = scene.map(view, CL_MAP_WRITE, 99, 50);
  scene.touch(second);
  scene.unmap(first);
  scene.unmap(second);
}

const RegisterScene later_map{
    {.name = "memory.map_buffer.keeps_earlier_writes",
     .rule = "Mapping a region does not undo what the host wrote to another mapped region."},
    later_map_keeps_writes};

void commands_read_mapped(Test&, Scene& scene, const View& view) {
  const View& target = scene.buffer(plain, 500);
  const Mapping mapping = scene.map(view, CL_MAP_READ, 100, 300);
  scene.read(view, 50, 200);
  scene.copy(view, 200, target, 1, 400);
  scene.touch(mapping);
  scene.unmap(mapping);
}

const RegisterScene read_by_commands{
    {.name = "memory.map_buffer.readable_by_commands",
     .rule = "Commands may read a region that is mapped for reading."},
    commands_read_mapped};

void kernel_reads_mapped(Test&, Scene& scene, const View& view) {
  const View& target = scene.buffer(plain, 500);
  const Mapping mapping = scene.map(view, CL_MAP_READ, 100, 300);
  scene.launch(view, 50, target, 1, 400);
  scene.finish();
  scene.touch(mapping);
  scene.unmap(mapping);
}

const RegisterScene read_by_kernel{
    {.name = "memory.map_buffer.readable_by_kernel",
     .rule = "A kernel may read a region that is mapped for reading.",
     .batch = kernel_batch},
    kernel_reads_mapped};

void mapped_pointer_in_transfers(Test&, Scene& scene, const View& view) {
  constexpr std::size_t size = 5000;
  const View& other = scene.buffer(plain, 2 * size);

  const Mapping source = scene.map(view, CL_MAP_READ, 7, size);
  scene.queue().enqueueWriteBuffer(other.handle, CL_TRUE, 0, size, source.bytes.data());
  std::copy_n(&view.expected[7], size, other.expected.data());
  scene.unmap(source);

  const Mapping target = scene.map(view, CL_MAP_WRITE, 1001, size);
  scene.queue().enqueueReadBuffer(other.handle, CL_TRUE, size, size, target.bytes.data());
  std::copy_n(&other.expected[size], size, &view.expected[1001]);
  scene.unmap(target);
}

const RegisterScene as_host_memory{
    {.name = "memory.map_buffer.pointer_in_transfers",
     .rule = "A mapped pointer may be the host memory of a read or write of another buffer."},
    mapped_pointer_in_transfers};

void unmap_before_map_ran(Test&, Scene& scene, const View& view) {
  scene.set_manner(held);
  for (const cl_map_flags flags : {CL_MAP_READ, CL_MAP_WRITE}) {
    scene.write(view, 200 * flags, 100);
    scene.unmap(scene.map(view, flags, 10, 1000));
  }
}

const RegisterScene early_unmap{
    {.name = "memory.unmap_mem_object.before_map_has_run",
     .rule = "A map that does not block gives its pointer at once, so its unmap can be enqueued "
             "behind it."},
    unmap_before_map_ran};

void unmap_in_other_queue(Test& t, Scene& scene, const View& view) {
  const Mapping mapping = scene.map(view, CL_MAP_WRITE, 33, 4444);
  scene.touch(mapping);
  scene.set_queue(t.device().make_queue(0));
  scene.unmap(mapping);
  scene.set_queue(t.queue());
}

const RegisterScene other_queue{{.name = "memory.unmap_mem_object.in_other_queue",
                                 .rule = "Any queue of the buffer's context may unmap it."},
                                unmap_in_other_queue};

void count_maps(Test& t, Scene& scene, const View& view) {
  std::vector<Mapping> mappings;
  // With nothing left in the queue, the count cannot be stale.
  const auto expect_count = [&] {
    scene.finish();
    const Query query = UTEST_QUERY(clGetMemObjectInfo, view.handle(), CL_MEM_MAP_COUNT);
    t.expect_equal(query_value<cl_uint>(t, query), mappings.size(), {"CL_MEM_MAP_COUNT"});
  };
  expect_count();
  const std::pair<cl_map_flags, std::size_t> maps[] = {
      {CL_MAP_READ, 0}, {CL_MAP_WRITE, 100}, {CL_MAP_READ, 5}, {CL_MAP_READ, 0}};
  for (const auto& [flags, offset] : maps) {
    mappings.push_back(scene.map(view, flags, offset, 10));
    expect_count();
  }
  while (!mappings.empty()) {
    scene.unmap(mappings.front());
    mappings.erase(mappings.begin());
    expect_count();
  }
}

const RegisterScene map_count{
    {.name = "memory.info.map_count",
     .rule = "The map count starts at 0. Each map adds one to it, and each unmap takes one away."},
    count_maps};

void map_family(Test& t, const Kind& kind) {
  const std::size_t step = sub_buffer_alignment(t);
  Scene scene(t);
  const View& parent = scene.buffer(kind, 4 * step);
  const View& low = scene.sub_buffer(parent, step, step);
  const View& high = scene.sub_buffer(parent, 2 * step, step);
  const View& both = scene.sub_buffer(parent, step, 2 * step);
  touch_and_unmap(scene,
                  {scene.map(low, CL_MAP_WRITE, 0, step), scene.map(high, CL_MAP_WRITE, 0, step)});
  touch_and_unmap(
      scene, {scene.map(parent, CL_MAP_READ, 1, 3 * step), scene.map(low, CL_MAP_READ, 0, step),
              scene.map(both, CL_MAP_READ, 0, 2 * step)});
  scene.expect_right();
}

const Register with_sub_buffers{
    {.name = "memory.map_buffer.with_sub_buffers",
     .rule = "Sub-buffers that lie apart may be mapped for writing together; a parent and any of "
             "its sub-buffers may be mapped for reading together."},
    {plain, host_pointer},
    map_family};

void map_without_status(Test& t) {
  Scene scene(t);
  const View& view = scene.buffer(plain, 64);
  const auto map = [&](std::size_t size) {
    return static_cast<std::uint8_t*>(clEnqueueMapBuffer(
        t.queue()(), view.handle(), CL_TRUE, CL_MAP_READ, 0, size, 0, nullptr, nullptr, nullptr));
  };
  std::uint8_t* pointer = map(view.size());
  if (!t.expect(pointer != nullptr, "a valid map gives a pointer")) return;
  t.expect_equal(std::span(pointer, view.size()), view.expected, {"the mapped region"});
  t.queue().enqueueUnmapMemObject(view.handle, pointer);
  t.expect(map(view.size() + 1) == nullptr, "a map past the end gives no pointer");
}

const Register without_status{{.name = "memory.map_buffer.without_status",
                               .rule = "errcode_ret may be NULL, whether the map succeeds or not."},
                              map_without_status};

}  // namespace
}  // namespace utest::buffers
