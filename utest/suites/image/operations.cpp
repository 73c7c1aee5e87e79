// image.<operation>.<type>: each operation on each format that the device lists.
#include "utest/suites/image/operations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/image/inputs.hpp"
#include "utest/suites/image/kernel_access.hpp"

namespace utest::image {
namespace {

/// Calls block and do not block in turn. One that does not is awaited by its event alone.
class BlockingInTurn {
 public:
  [[nodiscard]] cl_bool blocks() const { return blocks_ ? CL_TRUE : CL_FALSE; }
  [[nodiscard]] cl_event* event() { return blocks_ ? nullptr : &event_(); }
  void await() {
    if (!blocks_) wait_for({event_});
    event_ = cl::Event();
    blocks_ = !blocks_;
  }

 private:
  bool blocks_ = true;
  cl::Event event_;
};

enum class Padding { none, rows, slices };

Layout layout_for(const TestImage& image, const Box& box, Padding padding) {
  Pitches pitches = padded_pitches(image.type(), image.format(), box.region);
  if (padding == Padding::none) pitches = {};
  if (padding == Padding::rows) pitches.slice = 0;
  return {image.type(), image.format(), box.region, pitches};
}

std::string place_of(const Box& box, const Layout& layout) {
  return fmt::format("{}, row pitch {}, slice pitch {}", text_of(box), layout.pitches.row,
                     layout.pitches.slice);
}

/// Expects `box` of the image at `offset` in `memory`, and poison in all other bytes.
void expect_only_box(Test& t, const TestImage& image, const Box& box, const Layout& layout,
                     std::span<std::uint8_t> memory, std::size_t offset, std::string_view call) {
  const std::string subject =
      fmt::format("{} from {}, {}", call, image.name(), place_of(box, layout));
  const Texels actual(image.format(), box.region, &memory[offset], layout.strides);
  if (!expect_texels(t, actual, image.expected.crop(box), "the result of " + subject)) return;

  const Bytes poison(memory.size(), poison_patterns[0]);
  ref::image::copy_region(box.region, poison.data(), layout.strides, &memory[offset],
                          layout.strides);
  t.expect_equal(memory, poison, {"the bytes around the result of " + subject});
}

template <Padding padding>
void check_read(Test& t, TestImage& image) {
  BlockingInTurn turn;
  for (const Box& box : boxes_in(t, image.extent())) {
    const Layout layout = layout_for(image, box, padding);
    const HostBytes memory(layout.size, poison_patterns[0], image.format().element_size);
    check_call(clEnqueueReadImage(t.queue()(), image.get(), turn.blocks(), box.origin.data(),
                                  box.region.data(), layout.pitches.row, layout.pitches.slice,
                                  memory.data(), 0, nullptr, turn.event()),
               "clEnqueueReadImage");
    turn.await();
    expect_only_box(t, image, box, layout, memory.span(), 0, "clEnqueueReadImage");
    memory.expect_guards(t);
  }
}

template <Padding padding>
void check_write(Test& t, TestImage& image) {
  BlockingInTurn turn;
  for (const Box& box : boxes_in(t, image.extent())) {
    const Layout layout = layout_for(image, box, padding);
    const Texels texels = image.random_texels(box.region);
    const HostBytes memory = laid_out(texels, layout, image.format().element_size);
    check_call(clEnqueueWriteImage(t.queue()(), image.get(), turn.blocks(), box.origin.data(),
                                   box.region.data(), layout.pitches.row, layout.pitches.slice,
                                   memory.data(), 0, nullptr, turn.event()),
               "clEnqueueWriteImage");
    turn.await();
    std::ranges::fill(memory.span(), poison_patterns[1]);
    image.expected.paste(box.origin, texels);
    image.expect_content("after clEnqueueWriteImage at " + place_of(box, layout));
  }
}

/// The other image has the usual storage, and so may have other pitches.
void check_copy_in_and_out(Test& t, TestImage& image) {
  TestImage other(t, {.type = image.type(), .format = image.format(), .extent = image.extent()});
  for (const Box& box : boxes_in(t, image.extent())) {
    check_copy(t, image, box, other, {});
    other.expected = other.random_texels(other.extent());
    other.write({}, other.expected);
    check_copy(t, other, {.region = box.region}, image, box.origin);
  }
}

/// The regions touch along one axis, and share their coordinates along the others.
void check_copy_within(Test& t, TestImage& image) {
  for (int axis = 0; axis < image.type().axes(); ++axis) {
    const std::size_t size = image.extent().at(axis);
    if (size == 1) continue;
    Box low{.region = image.extent()};
    low.region.at(axis) = size / 2;
    low.origin.at(axis) = size % 2;
    Box high = low;
    high.origin.at(axis) += size / 2;
    if (axis % 2 == 0) std::swap(low, high);
    check_copy(t, image, low, image, high.origin);
  }
}

enum class Offset { of_whole_elements, odd };

/// The data starts where the buffer does, or ends where it does.
struct BufferPlace {
  BufferPlace(Test& t, const Layout& layout, Offset kind)
      : offset(t.random().between(0, 3) * (kind == Offset::odd ? 2 : layout.strides[0]) +
               (kind == Offset::odd ? 1 : 0)),
        memory(offset + layout.size + (offset == 0 ? 64 : 0), poison_patterns[0]) {}

  std::size_t offset;
  Bytes memory;
};

template <Offset kind>
void check_copy_to_buffer(Test& t, TestImage& image) {
  for (const Box& box : boxes_in(t, image.extent())) {
    const Layout layout = layout_for(image, box, Padding::none);
    auto [offset, memory] = BufferPlace(t, layout, kind);
    const cl::Buffer buffer(t.context(), CL_MEM_COPY_HOST_PTR, memory.size(), memory.data());
    check_call(clEnqueueCopyImageToBuffer(t.queue()(), image.get(), buffer(), box.origin.data(),
                                          box.region.data(), offset, 0, nullptr, nullptr),
               "clEnqueueCopyImageToBuffer");
    t.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, memory.size(), memory.data());
    expect_only_box(t, image, box, layout, memory, offset,
                    fmt::format("clEnqueueCopyImageToBuffer to offset {}", offset));
  }
}

template <Offset kind>
void check_copy_from_buffer(Test& t, TestImage& image) {
  for (const Box& box : boxes_in(t, image.extent())) {
    const Layout layout = layout_for(image, box, Padding::none);
    auto [offset, memory] = BufferPlace(t, layout, kind);
    const Texels texels = image.random_texels(box.region);
    texels.copy_to(&memory[offset], layout.strides);
    const cl::Buffer buffer(t.context(), CL_MEM_COPY_HOST_PTR, memory.size(), memory.data());
    check_call(
        clEnqueueCopyBufferToImage(t.queue()(), buffer(), image.get(), offset, box.origin.data(),
                                   box.region.data(), 0, nullptr, nullptr),
        "clEnqueueCopyBufferToImage");
    image.expected.paste(box.origin, texels);
    image.expect_content(
        fmt::format("after clEnqueueCopyBufferToImage from offset {} to {}", offset, text_of(box)));
  }
}

void check_fill(Test& t, TestImage& image) {
  const ref::Scalar scalar = natural_scalar(image.format());
  for (const Box& box : boxes_in(t, image.extent())) {
    const Color color = ordinary_colors(image.format(), scalar, 1, t.random().next()).front();
    Writes writes;
    enqueue_fill(t, image, box, color, writes);
    image.expect_writes(writes, "clEnqueueFillImage at " + text_of(box));
  }
}

/// Whether the rows and slices of `box` fit between the pitches that a map returned.
bool expect_sound_pitches(Test& t, const TestImage& image, const Box& box, Pitches pitches) {
  const std::vector<NamedValue> values{{"image", Value::of(image.name())},
                                       {"mapped", Value::of(text_of(box))},
                                       {"row pitch", Value::of(pitches.row)},
                                       {"slice pitch", Value::of(pitches.slice)}};
  const std::size_t row_size = box.region[0] * image.format().element_size;
  const std::size_t slice_size = image.type().axes() == 3 ? pitches.row * box.region[1] : row_size;
  const bool has_rows = image.type().geometry.dimensions > 1;
  return t.expect(!has_rows || pitches.row >= row_size, "a mapped row fits into the row pitch",
                  values) &&
         t.expect(!image.type().has_slices() || pitches.slice >= slice_size,
                  "a mapped slice fits into the slice pitch", values);
}

void expect_host_memory_mapped(Test& t, const TestImage& image, const Box& box, const void* mapped,
                               bool has_content) {
  const Strides& strides = image.layout().strides;
  const std::uint8_t* place = image.host_memory() + ref::image::offset_of(box.origin, strides);
  t.expect(mapped == place, "an image that uses host memory is mapped at that memory",
           {{"image", Value::of(image.name())}, {"mapped", Value::of(text_of(box))}});
  if (!has_content) return;
  expect_texels(t, Texels(image.format(), box.region, place, strides), image.expected.crop(box),
                fmt::format("the host memory of {}, mapped at {}", image.name(), text_of(box)));
}

template <cl_map_flags flags>
void check_map(Test& t, TestImage& image) {
  BlockingInTurn turn;
  const bool has_content = flags != CL_MAP_WRITE_INVALIDATE_REGION;
  for (const Box& box : boxes_in(t, image.extent())) {
    // Only an image that has slices must be asked for their pitch.
    const bool asks_for_slices = image.type().has_slices() || turn.blocks() == CL_TRUE;
    Pitches pitches;
    cl_int status = status_not_written;
    auto* mapped = static_cast<std::uint8_t*>(clEnqueueMapImage(
        t.queue()(), image.get(), turn.blocks(), flags, box.origin.data(), box.region.data(),
        &pitches.row, asks_for_slices ? &pitches.slice : nullptr, 0, nullptr, turn.event(),
        &status));
    check_call(status, "clEnqueueMapImage");
    turn.await();
    if (!t.expect(mapped != nullptr, "a map that succeeds gives a pointer")) return;

    const Layout layout(image.type(), image.format(), box.region, pitches);
    if (image.host_memory() != nullptr)
      expect_host_memory_mapped(t, image, box, mapped, has_content);
    if (expect_sound_pitches(t, image, box, pitches)) {
      if (has_content) {
        expect_texels(t, Texels(image.format(), box.region, mapped, layout.strides),
                      image.expected.crop(box),
                      fmt::format("the map of {} at {}", image.name(), place_of(box, layout)));
      }
      if (flags != CL_MAP_READ) {
        const Texels texels = image.random_texels(box.region);
        texels.copy_to(mapped, layout.strides);
        image.expected.paste(box.origin, texels);
      }
    }
    t.queue().enqueueUnmapMemObject(image.handle(), mapped);
    image.expect_content("after a map at " + place_of(box, layout));
  }
}

void check_migration(Test& t, TestImage& image) {
  for (const cl_mem_migration_flags flags : {CL_MIGRATE_MEM_OBJECT_HOST, 0}) {
    image.expected = image.random_texels(image.extent());
    image.write({}, image.expected);
    check_call(
        clEnqueueMigrateMemObjects(t.queue()(), 1, &image.handle()(), flags, 0, nullptr, nullptr),
        "clEnqueueMigrateMemObjects");
    image.expect_content(flags == 0 ? "migrated to the device" : "migrated to the host");
  }
}

constexpr std::array<Operation, 19> all_operations{{
    {.name = "read_image.packed",
     .rule = "clEnqueueReadImage copies the region to the host, and nothing else.",
     .check = check_read<Padding::none>},
    {.name = "read_image.row_pitch",
     .rule = "clEnqueueReadImage puts rows a row pitch apart.",
     .check = check_read<Padding::rows>,
     .is_variant = true},
    {.name = "read_image.slice_pitch",
     .rule = "clEnqueueReadImage puts slices, and the layers of any array, a slice pitch apart.",
     .check = check_read<Padding::slices>,
     .is_variant = true,
     .needs_slices = true},
    {.name = "write_image.packed",
     .rule = "clEnqueueWriteImage changes the region, and nothing else.",
     .check = check_write<Padding::none>},
    {.name = "write_image.row_pitch",
     .rule = "clEnqueueWriteImage finds rows a row pitch apart.",
     .check = check_write<Padding::rows>,
     .is_variant = true},
    {.name = "write_image.slice_pitch",
     .rule = "clEnqueueWriteImage finds slices, and the layers of any array, a slice pitch apart.",
     .check = check_write<Padding::slices>,
     .is_variant = true,
     .needs_slices = true},
    {.name = "copy_image.within",
     .rule = "Regions of one image that do not overlap can be copied to each other.",
     .check = check_copy_within,
     .is_variant = true},
    {.name = "copy_image.same_type",
     .rule = "clEnqueueCopyImage changes the target's region to the source's, and nothing else.",
     .check = check_copy_in_and_out},
    {.name = "copy_image_to_buffer.aligned",
     .rule = "The region arrives at the offset in the buffer, without padding.",
     .check = check_copy_to_buffer<Offset::of_whole_elements>},
    {.name = "copy_image_to_buffer.odd_offset",
     .rule = "The offset in the buffer needs no alignment.",
     .check = check_copy_to_buffer<Offset::odd>,
     .is_variant = true},
    {.name = "copy_buffer_to_image.aligned",
     .rule = "The region is filled from the offset in the buffer, without padding.",
     .check = check_copy_from_buffer<Offset::of_whole_elements>},
    {.name = "copy_buffer_to_image.odd_offset",
     .rule = "The offset in the buffer needs no alignment.",
     .check = check_copy_from_buffer<Offset::odd>,
     .is_variant = true},
    {.name = "fill_image",
     .rule = "The colour is converted to the image's format and fills just the region.",
     .check = check_fill},
    {.name = "map_image.read",
     .rule = "A map shows the region at the pitches that it returns.",
     .check = check_map<CL_MAP_READ>},
    {.name = "map_image.write",
     .rule = "A map for writing shows the region, and its changes reach the image.",
     .check = check_map<CL_MAP_WRITE>},
    {.name = "map_image.invalidate",
     .rule = "A map that invalidates its region leaves all other texels alone.",
     .check = check_map<CL_MAP_WRITE_INVALIDATE_REGION>},
    {.name = "migrate",
     .rule = "An image keeps its texels when it migrates to the host or to the device.",
     .check = check_migration,
     .is_variant = true},
    {.name = "kernel_read",
     .rule = "A read without a sampler returns the texel at its coordinates.",
     .check = [](Test& t, TestImage& image) { check_every_texel(t, image); },
     .kernel = Operation::Kernel::reads},
    {.name = "kernel_write",
     .rule = "A write converts its colour and changes just the texel at its coordinates.",
     .check = [](Test& t, TestImage& image) { check_writes(t, image, some_writes(t, image)); },
     .kernel = Operation::Kernel::writes},
}};

void every_format(Test& t, const ImageType& type, const Operation& operation) {
  for_each_format(t, operation.formats(t, type), [&](const Format& format) {
    TestImage image(t, {.type = type, .format = format, .access = operation.access()});
    operation.check(t, image);
  });
}

const RegisterLater tests{[] {
  for (const Operation& operation : all_operations) {
    const TestInfo info{.name = fmt::format("image.{}", operation.name),
                        .rule = std::string(operation.rule)};
    for (const ImageType& type : image_types) {
      if (operation.needs_slices && !type.has_slices()) continue;
      register_for_type(info, type, [&](Test& t) { every_format(t, type, operation); });
    }
  }
}};

}  // namespace

std::vector<Format> Operation::formats(Test& t, const ImageType& type) const {
  return kernel == Kernel::writes ? writable_formats(t, type) : known_formats(t, type, access());
}

std::vector<Operation> basic_operations(Test& t, const ImageType& type) {
  std::vector<Operation> operations(all_operations.begin(), all_operations.end());
  std::erase_if(operations, [&](const Operation& operation) {
    return operation.is_variant ||
           (operation.kernel == Operation::Kernel::writes && !kernels_can_write(t, type));
  });
  return operations;
}

std::vector<Box> boxes_in(Test& t, const Triple& extent) {
  Box last{.region = {1, 1, 1}};
  Box inside{.region = extent};
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    last.origin[axis] = extent[axis] - 1;
    if (extent[axis] < 3) continue;
    inside.origin[axis] = std::min(3 - axis, extent[axis] - 2);
    inside.region[axis] = extent[axis] - inside.origin[axis] - 1;
  }
  // Drivers take a short cut where a region has whole rows.
  Box whole_rows = inside;
  whole_rows.origin[0] = 0;
  whole_rows.region[0] = extent[0];

  std::vector<Box> boxes{inside, {.region = extent}, last, whole_rows};
  for (int i = 0; i < t.by_level(0, 0, 8); ++i) {
    Box& box = boxes.emplace_back();
    for (std::size_t axis = 0; axis < extent.size(); ++axis) {
      box.origin[axis] = t.random().next() % extent[axis];
      box.region[axis] = 1 + t.random().next() % (extent[axis] - box.origin[axis]);
    }
  }
  return boxes;
}

void enqueue_fill(Test& t, const TestImage& image, const Box& box, const Color& color,
                  Writes& writes) {
  writes.scalar = natural_scalar(image.format());
  writes.is_fill = true;
  const std::vector<cl_uint> words = ref::image::to_words({&color, 1}, writes.scalar);
  check_call(clEnqueueFillImage(t.queue()(), image.get(), words.data(), box.origin.data(),
                                box.region.data(), 0, nullptr, nullptr),
             "clEnqueueFillImage");
  for (std::size_t z = 0; z < box.region[2]; ++z) {
    for (std::size_t y = 0; y < box.region[1]; ++y) {
      const std::size_t start =
          image.expected.index_of({box.origin[0], box.origin[1] + y, box.origin[2] + z});
      for (std::size_t x = 0; x < box.region[0]; ++x)
        writes.texels.push_back(start + x);
    }
  }
  writes.colors.resize(writes.texels.size(), color);
}

void check_copy(Test& t, const TestImage& source, const Box& box, TestImage& target,
                const Triple& origin) {
  check_call(clEnqueueCopyImage(t.queue()(), source.get(), target.get(), box.origin.data(),
                                origin.data(), box.region.data(), 0, nullptr, nullptr),
             "clEnqueueCopyImage");
  target.expected.paste(origin, source.expected.crop(box));
  target.expect_content(fmt::format("after clEnqueueCopyImage to {} from {} of {}", text_of(origin),
                                    text_of(box), source.name()));
}

}  // namespace utest::image
