// Each command that a command buffer can record: its effect on every replay, and its errors.
#include <optional>

#include "utest/suites/ext/command_buffer.hpp"

namespace utest::ext {
namespace {

enum class Kind { buffer, image, svm };

/// An image has 16 by 8 pixels of 4 bytes.
constexpr Triple whole_image{16, 8, 1};
constexpr std::size_t image_row = 64;

/// `grid_size` bytes of any kind of memory.
class Store {
 public:
  Store(Test& t, Device& device, Kind kind) : device_(device), kind_(kind) {
    const cl::Context& context = device.context();
    if (kind == Kind::buffer) {
      memory = cl::Buffer(context, CL_MEM_READ_WRITE, grid_size);
    } else if (kind == Kind::image) {
      t.require(needs::images());
      memory = cl::Image2D(context, CL_MEM_READ_WRITE, {CL_RGBA, CL_UNSIGNED_INT8}, whole_image[0],
                           whole_image[1]);
    } else {
      need(t, features::svm);
      need(command_buffer_revision(t) >= 4, "cl_khr_command_buffer 0.9.4");
      pointer = static_cast<std::uint8_t*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, grid_size, 0));
      if (pointer == nullptr) throw Failure({.subject = "clSVMAlloc gives memory"});
    }
  }
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store() {
    if (pointer != nullptr) clSVMFree(device_.context()(), pointer);
  }

  void write(const Bytes& bytes) const {
    const cl::CommandQueue& queue = device_.queue();
    if (kind_ == Kind::buffer) {
      queue.enqueueWriteBuffer(cl::Buffer(memory(), true), CL_TRUE, 0, grid_size, bytes.data());
    } else if (kind_ == Kind::image) {
      queue.enqueueWriteImage(cl::Image2D(memory(), true), CL_TRUE, {}, whole_image, 0, 0,
                              bytes.data());
    } else {
      copy_svm(pointer, bytes.data());
    }
    queue.finish();
  }
  [[nodiscard]] Bytes read() const {
    Bytes bytes(grid_size);
    const cl::CommandQueue& queue = device_.queue();
    if (kind_ == Kind::buffer) {
      queue.enqueueReadBuffer(cl::Buffer(memory(), true), CL_TRUE, 0, grid_size, bytes.data());
    } else if (kind_ == Kind::image) {
      queue.enqueueReadImage(cl::Image2D(memory(), true), CL_TRUE, {}, whole_image, 0, 0,
                             bytes.data());
    } else {
      copy_svm(bytes.data(), pointer);
    }
    return bytes;
  }

  cl::Memory memory;
  std::uint8_t* pointer = nullptr;

 private:
  void copy_svm(void* to, const void* from) const {
    check_call(
        clEnqueueSVMMemcpy(device_.queue()(), CL_TRUE, to, from, grid_size, 0, nullptr, nullptr),
        "clEnqueueSVMMemcpy");
  }

  Device& device_;
  Kind kind_;
};

/// What the commands get through pointers, and so must copy when they are recorded.
struct Operands {
  Triple source_origin{1, 2, 0};
  Triple target_origin{5, 1, 0};
  Triple region{7, 3, 1};
  Triple box_origin{3, 1, 1};
  Triple box{5, 2, 3};
  std::array<cl_uint, 4> color{11, 22, 33, 44};
  std::array<std::uint8_t, 4> pattern{11, 22, 33, 44};
};

constexpr std::size_t source_offset = 12;
constexpr std::size_t target_offset = 40;
constexpr std::size_t length = 100;
constexpr std::size_t source_row = 8, source_slice = 40, target_row = 10, target_slice = 60;

/// Where some bytes lie in a store.
struct Layout {
  std::size_t start = 0;
  std::size_t row = 0;
  std::size_t slice = 0;
};

constexpr Layout source_pixels{4 * 1 + 2 * image_row, image_row};
constexpr Layout target_pixels{4 * 5 + 1 * image_row, image_row};
constexpr Triple pixel_bytes{28, 3, 1};

struct Scene;

struct Recordable {
  std::string name;
  std::string function;
  std::optional<Kind> source{};  ///< A fill has none.
  Kind target = Kind::buffer;
  std::function<cl_int(Scene&)> record;
  Layout from{};
  Layout to{};
  Triple bytes{};  ///< All zero for a command that moves none.
  bool is_kernel = false;
};

struct Scene : Call {
  Scene(Test& test, const Recordable& recordable) : Call(test), row(recordable) {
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
  Store source{t, t.device(), row.source.value_or(Kind::buffer)};
  Store target{t, t.device(), row.target};
  cl::Kernel kernel;
  CommandBuffer commands{t};
  Slot slot = commands.slot();
  cl_mem from = source.memory();
  cl_mem to = target.memory();
  Operands in;
  std::size_t offset = target_offset;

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
     .record = [](Scene& s) { return s.record(s.from, s.to, source_offset, s.offset, length); },
     .from = {source_offset},
     .to = {target_offset},
     .bytes = {length, 1, 1}},
    {.name = "copy_buffer_rect",
     .function = "clCommandCopyBufferRectKHR",
     .source = Kind::buffer,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, &s.in.source_origin, &s.in.box_origin, &s.in.box,
                           source_row, source_slice, target_row, target_slice);
         },
     .from = {1 + 2 * source_row, source_row, source_slice},
     .to = {3 + target_row + target_slice, target_row, target_slice},
     .bytes = Operands().box},
    {.name = "copy_buffer_to_image",
     .function = "clCommandCopyBufferToImageKHR",
     .source = Kind::buffer,
     .target = Kind::image,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, source_offset, &s.in.target_origin, &s.in.region);
         },
     .from = {source_offset, pixel_bytes[0]},
     .to = target_pixels,
     .bytes = pixel_bytes},
    {.name = "copy_image",
     .function = "clCommandCopyImageKHR",
     .source = Kind::image,
     .target = Kind::image,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, &s.in.source_origin, &s.in.target_origin, &s.in.region);
         },
     .from = source_pixels,
     .to = target_pixels,
     .bytes = pixel_bytes},
    {.name = "copy_image_to_buffer",
     .function = "clCommandCopyImageToBufferKHR",
     .source = Kind::image,
     .record =
         [](Scene& s) {
           return s.record(s.from, s.to, &s.in.source_origin, &s.in.region, s.offset);
         },
     .from = source_pixels,
     .to = {target_offset, pixel_bytes[0]},
     .bytes = pixel_bytes},
    {.name = "fill_buffer",
     .function = "clCommandFillBufferKHR",
     .record =
         [](Scene& s) {
           return s.record(s.to, &s.in.pattern, s.in.pattern.size(), s.offset, length);
         },
     .to = {target_offset},
     .bytes = {length, 1, 1}},
    {.name = "fill_image",
     .function = "clCommandFillImageKHR",
     .target = Kind::image,
     .record =
         [](Scene& s) { return s.record(s.to, &s.in.color, &s.in.target_origin, &s.in.region); },
     .to = target_pixels,
     .bytes = pixel_bytes},
    {.name = "svm_memcpy",
     .function = "clCommandSVMMemcpyKHR",
     .source = Kind::svm,
     .target = Kind::svm,
     .record =
         [](Scene& s) {
           return s.record(s.target.pointer + s.offset, s.source.pointer + source_offset, length);
         },
     .from = {source_offset},
     .to = {target_offset},
     .bytes = {length, 1, 1}},
    {.name = "svm_fill",
     .function = "clCommandSVMMemFillKHR",
     .target = Kind::svm,
     .record =
         [](Scene& s) {
           return s.record(s.target.pointer + s.offset, &s.in.pattern, s.in.pattern.size(), length);
         },
     .to = {target_offset},
     .bytes = {length, 1, 1}},
};

void apply(const Recordable& row, const Bytes& source, Bytes& target) {
  if (row.is_kernel) stamp(source, target, 5);
  for (std::size_t z = 0; z < row.bytes[2]; ++z) {
    for (std::size_t y = 0; y < row.bytes[1]; ++y) {
      for (std::size_t x = 0; x < row.bytes[0]; ++x) {
        const auto place = [&](const Layout& in) {
          return in.start + x + y * in.row + z * in.slice;
        };
        target[place(row.to)] = row.source ? source[place(row.from)] : Operands().pattern[x % 4];
      }
    }
  }
}

void replay(Test& t, const Recordable& row) {
  Scene scene(t, row);
  Bytes expected = t.random().bytes(grid_size);
  scene.source.write(t.random().bytes(grid_size));
  scene.target.write(expected);
  if (!t.expect_status(scene.make().status, {CL_SUCCESS}, row.function)) return;
  scene.in = {{}, {}, {1, 1, 1}, {}, {1, 1, 1}, {}, {}};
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
    apply(row, source, expected);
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
           s.offset = grid_size - 4;
           s.in.target_origin[0] = whole_image[0] - s.in.region[0] + 1;
           s.in.box_origin[2] = grid_size / target_slice;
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
    if (!row.source && row.bytes[0] != 0 && row.target != Kind::image) {
      register_test({.name = info.name + ".pattern_sizes",
                     .rule = "A recorded fill repeats a pattern of any valid size over its region.",
                     .needs = info.needs},
                    [&row](Test& t) { fill_with_each_size(t, row); });
    }
    register_mistakes(info, row, slot_mistakes);
    if (row.is_kernel) register_mistakes(info, row, kernel_mistakes);
    if (row.bytes[0] != 0 && row.target != Kind::svm) register_mistakes(info, row, target_mistakes);
  }
}};

}  // namespace
}  // namespace utest::ext
