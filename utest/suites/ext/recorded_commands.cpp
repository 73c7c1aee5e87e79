// Each command that a command buffer can record: its effect on every replay, and its errors.
#include <optional>

#include "utest/suites/ext/recorded_operands.hpp"

namespace utest::ext::recorded {
namespace {

struct Scene;

struct Recordable {
  std::string name;
  std::string function;
  std::optional<Kind> source{};  ///< A fill has none.
  Kind target = Kind::buffer;
  std::function<cl_int(Scene&)> record;
  Form form = Form::nothing;
  bool is_kernel = false;
};

struct Scene : Call {
  Scene(Test& test, const Recordable& recordable, const Operands& operands = Operands())
      : Call(test), row(recordable), in(operands) {
    if (!row.is_kernel) return;
    kernel = stamp_kernel(t);
    set_arguments(kernel, {source.memory, target.memory, cl_uint{5}});
  }
  Answer make() override { return {row.record(*this)}; }

  template <class... Own>
  cl_int record(Own... own) {
    return commands.record(row.function, slot, own...);
  }

  const Recordable& row;
  Operands in;
  Store source{t, t.device(), row.source.value_or(Kind::buffer), in.image};
  Store target{t, t.device(), row.target, in.image};
  cl::Kernel kernel;
  CommandBuffer commands{t};
  Slot slot = commands.slot();
  cl_mem from = source.memory();
  cl_mem to = target.memory();

  // For mistakes to point to
  SyncPoint earlier = 0;
  void* mutable_handle = nullptr;
  cl::CommandQueue other_queue;
  cl::Memory other_memory;
};

const std::vector<Recordable> recordables{
    {.name = "barrier",
     .function = "clCommandBarrierWithWaitListKHR",
     .record = [](Scene& s) { return s.record(); }},
    {.name = "kernel",
     .function = "clCommandNDRangeKernelKHR",
     .record = [](Scene& s) { return s.commands.record_kernel(s.slot, s.kernel()); },
     .is_kernel = true},
    {.name = "copy_buffer",
     .function = "clCommandCopyBufferKHR",
     .source = Kind::buffer,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, s.in.from.offset, s.in.to.offset, s.in.length);
         },
     .form = Form::range},
    {.name = "copy_buffer_rect",
     .function = "clCommandCopyBufferRectKHR",
     .source = Kind::buffer,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, &s.in.from.corner, &s.in.to.corner, &s.in.box,
                           s.in.from.row_pitch, s.in.from.slice_pitch, s.in.to.row_pitch,
                           s.in.to.slice_pitch);
         },
     .form = Form::box},
    {.name = "copy_buffer_to_image",
     .function = "clCommandCopyBufferToImageKHR",
     .source = Kind::buffer,
     .target = Kind::image,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, s.in.from.offset, &s.in.to.pixel, &s.in.region);
         },
     .form = Form::pixels},
    {.name = "copy_image",
     .function = "clCommandCopyImageKHR",
     .source = Kind::image,
     .target = Kind::image,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, &s.in.from.pixel, &s.in.to.pixel, &s.in.region);
         },
     .form = Form::pixels},
    {.name = "copy_image_to_buffer",
     .function = "clCommandCopyImageToBufferKHR",
     .source = Kind::image,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, &s.in.from.pixel, &s.in.region, s.in.to.offset);
         },
     .form = Form::pixels},
    {.name = "fill_buffer",
     .function = "clCommandFillBufferKHR",
     .record =
         [](Scene& s) {
           return s.record(s.to, &s.in.pattern, s.in.pattern.size(), s.in.to.offset, s.in.length);
         },
     .form = Form::range},
    {.name = "fill_image",
     .function = "clCommandFillImageKHR",
     .target = Kind::image,
     .record = [](Scene& s) { return s.record(s.to, &s.in.color, &s.in.to.pixel, &s.in.region); },
     .form = Form::pixels},
    {.name = "svm_memcpy",
     .function = "clCommandSVMMemcpyKHR",
     .source = Kind::svm,
     .target = Kind::svm,
     .record =
         [](Scene& s) {
           return s.record(s.target.pointer + s.in.to.offset, s.source.pointer + s.in.from.offset,
                           s.in.length);
         },
     .form = Form::range},
    {.name = "svm_fill",
     .function = "clCommandSVMMemFillKHR",
     .target = Kind::svm,
     .record =
         [](Scene& s) {
           return s.record(s.target.pointer + s.in.to.offset, &s.in.pattern, s.in.pattern.size(),
                           s.in.length);
         },
     .form = Form::range},
};

void apply(const Recordable& row, const Operands& in, const Bytes& source, Bytes& target) {
  if (row.is_kernel) stamp(source, target, 5);
  const Triple bytes = bytes_of(row.form, in);
  const Layout from = layout_of(row.form, row.source.value_or(Kind::buffer), in, in.from);
  const Layout to = layout_of(row.form, row.target, in, in.to);
  for (std::size_t z = 0; z < bytes[2]; ++z) {
    for (std::size_t y = 0; y < bytes[1]; ++y) {
      for (std::size_t x = 0; x < bytes[0]; ++x) {
        const auto place = [&](const Layout& layout) {
          return layout.start + x + y * layout.row + z * layout.slice;
        };
        target.at(place(to)) = row.source ? source.at(place(from)) : in.pattern[x % 4];
      }
    }
  }
}

void run_once(Test& t, const Recordable& row, const Operands& in) {
  Scene scene(t, row, in);
  const Bytes source = t.random().bytes(grid_size);
  Bytes expected = t.random().bytes(grid_size);
  scene.source.write(source);
  scene.target.write(expected);
  if (!t.expect_status(scene.make().status, {CL_SUCCESS}, row.function)) return;
  scene.commands.finalize();
  scene.commands.run();
  apply(row, in, source, expected);
  t.expect_equal(scene.target.read(), expected, {"the target"});
}

void random_regions(Test& t, const Recordable& row) {
  const auto run_with = [&](const Triple& image) {
    for (int round = 0; round < t.by_level(4, 24, 400); ++round)
      run_once(t, row, random_operands(t.random(), image));
  };
  if (row.form != Form::pixels) return run_with(flat_image);
  t.subcase("image", "2d", [&] { run_with(flat_image); });
  t.subcase("image", "3d", [&] { run_with(deep_image); });
}

void replay(Test& t, const Recordable& row) {
  Scene scene(t, row);
  Bytes expected = t.random().bytes(grid_size);
  scene.source.write(t.random().bytes(grid_size));
  scene.target.write(expected);
  if (!t.expect_status(scene.make().status, {CL_SUCCESS}, row.function)) return;
  scene.in = {
      .from = {}, .to = {}, .region = {1, 1, 1}, .box = {1, 1, 1}, .color = {}, .pattern = {}};
  scene.commands.finalize();
  scene.commands.queue.finish();
  t.expect_equal(scene.target.read(), expected, {"the target before any submission"});

  for (const int run : {1, 2, 3}) {
    const Bytes source = t.random().bytes(grid_size);
    expected = t.random().bytes(grid_size);
    scene.source.write(source);
    scene.target.write(expected);
    // The command keeps its memory objects, though not a kernel's arguments.
    if (run == 3 && !row.is_kernel) scene.source.memory = cl::Memory();
    scene.commands.run();
    apply(row, Operands(), source, expected);
    t.expect_equal(scene.target.read(), expected, {"the target after run " + std::to_string(run)});
  }
}

void fill_with_pattern(Test& t, const Recordable& row, std::size_t size) {
  Scene scene(t, row);
  Bytes expected = t.random().bytes(grid_size);
  scene.target.write(expected);
  const Bytes pattern = t.random().bytes(size);
  const std::size_t offset = size;
  const std::size_t filled = grid_size - 2 * size;
  const cl_int status =
      row.target == Kind::svm
          ? scene.record(scene.target.pointer + offset, pattern.data(), size, filled)
          : scene.record(scene.to, pattern.data(), size, offset, filled);
  if (!t.expect_status(status, {CL_SUCCESS}, row.function)) return;
  scene.commands.finalize();
  scene.commands.run();
  for (std::size_t i = 0; i < filled; ++i)
    expected[offset + i] = pattern[i % size];
  t.expect_equal(scene.target.read(), expected, {"the target"});
}

void fill_with_each_size(Test& t, const Recordable& row) {
  for (std::size_t size = 1; size <= 128; size *= 2)
    t.subcase("pattern_size", size, [&] { fill_with_pattern(t, row, size); });
}

void wait_for_barrier(Scene& s) {
  Slot first = s.commands.slot();
  first.sync_point = &s.earlier;
  check_call(s.commands.record("clCommandBarrierWithWaitListKHR", first),
             "clCommandBarrierWithWaitListKHR");
  s.slot.wait_count = 1;
  s.slot.wait_list = &s.earlier;
}

const std::vector<Mistake<Scene>> slot_mistakes{
    {.name = "null_command_buffer",
     .allowed = {invalid_command_buffer},
     .rule = "The command buffer must be valid.",
     .make = [](Scene& s) { s.slot.command_buffer = nullptr; }},
    {.name = "finalized",
     .allowed = {CL_INVALID_OPERATION},
     .rule = "A finalized command buffer takes no more commands.",
     .make = [](Scene& s) { s.commands.finalize(); }},
    {.name = "other_queue",
     .allowed = {CL_INVALID_COMMAND_QUEUE},
     .rule = "A command cannot go to a queue that its command buffer was not created with.",
     .make =
         [](Scene& s) {
           s.other_queue = command_buffer_queue(s.t, s.t.device());
           s.slot.queue = s.other_queue();
         }},
    {.name = "count_without_sync_points",
     .allowed = {invalid_sync_point_wait_list},
     .rule = "If the list of sync points is NULL, its count must be 0.",
     .make = [](Scene& s) { s.slot.wait_list = nullptr; },
     .prepare = wait_for_barrier},
    {.name = "sync_points_without_count",
     .allowed = {invalid_sync_point_wait_list},
     .rule = "If the list of sync points is not NULL, its count must be greater than 0.",
     .make = [](Scene& s) { s.slot.wait_count = 0; },
     .prepare = wait_for_barrier},
    {.name = "unknown_sync_point",
     .allowed = {invalid_sync_point_wait_list},
     .rule = "Each sync point must come from an earlier command.",
     .make = [](Scene& s) { s.earlier += 1000; },
     .prepare = wait_for_barrier},
    {.name = "mutable_handle",
     .allowed = {CL_INVALID_VALUE},
     .rule = "Only a kernel command has a handle, and only with mutable dispatch.",
     .make =
         [](Scene& s) {
           need(!s.row.is_kernel || !s.t.capabilities().extensions.contains(mutable_dispatch),
                "a device without mutable dispatch");
           s.slot.mutable_handle = &s.mutable_handle;
         }},
};

const std::vector<Mistake<Scene>> target_mistakes{
    {.name = "null_target",
     .allowed = {CL_INVALID_MEM_OBJECT},
     .rule = "The memory objects must be valid.",
     .make = [](Scene& s) { s.to = nullptr; }},
    {.name = "target_of_other_context",
     .allowed = {CL_INVALID_CONTEXT},
     .rule = "The memory objects must have the context of the command buffer.",
     .make =
         [](Scene& s) {
           s.other_memory = Store(s.t, s.other_context(), s.row.target).memory;
           s.to = s.other_memory();
         }},
    {.name = "beyond_target",
     .allowed = {CL_INVALID_VALUE},
     .rule = "The region must lie inside the target.",
     .make =
         [](Scene& s) {
           s.in.to.offset = grid_size - 4;
           s.in.to.pixel[0] = flat_image[0] - s.in.region[0] + 1;
           s.in.to.corner[2] = grid_size / s.in.to.slice_pitch;
         }},
};

const std::vector<Mistake<Scene>> kernel_mistakes{
    {.name = "null_kernel",
     .allowed = {CL_INVALID_KERNEL},
     .rule = "The kernel must be valid.",
     .make = [](Scene& s) { s.kernel = cl::Kernel(); }},
    {.name = "arguments_not_set",
     .allowed = {CL_INVALID_KERNEL_ARGS},
     .rule = "A kernel needs its arguments when it is recorded.",
     .make =
         [](Scene& s) {
           need(extension_version(s.t, mutable_dispatch) < CL_MAKE_VERSION(0, 9, 5),
                "a device on which arguments cannot be set later");
           s.kernel = stamp_kernel(s.t);
         }},
};

const RegisterLater tests{[] {
  for (const Recordable& row : recordables) {
    const EntryPointInfo info{"ext.command_buffer." + row.name, row.function, {command_buffers()}};
    register_test({.name = info.name + ".replay",
                   .rule = "A recorded command does nothing until it is enqueued, and then works "
                           "on the current contents of memory with the operands of its recording.",
                   .needs = info.needs,
                   .batch = "ext.command_buffer"},
                  [&row](Test& t) { replay(t, row); });
    if (row.form != Form::nothing) {
      register_test({.name = info.name + ".regions",
                     .rule = "A recorded command changes just its region, wherever that lies.",
                     .needs = info.needs},
                    [&row](Test& t) { random_regions(t, row); });
    }
    if (!row.source && row.form == Form::range) {
      register_test({.name = info.name + ".pattern_sizes",
                     .rule = "A recorded fill repeats a pattern of any valid size over its region.",
                     .needs = info.needs},
                    [&row](Test& t) { fill_with_each_size(t, row); });
    }
    register_mistakes(info, row, slot_mistakes);
    if (row.is_kernel) register_mistakes(info, row, kernel_mistakes);
    if (row.form != Form::nothing && row.target != Kind::svm)
      register_mistakes(info, row, target_mistakes);
  }
}};

}  // namespace
}  // namespace utest::ext::recorded
