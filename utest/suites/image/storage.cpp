// Where an image's memory comes from, and memory that several objects share.
#include <fmt/format.h>

#include <algorithm>

#include "utest/suites/image/kernel_access.hpp"
#include "utest/suites/image/operations.hpp"

namespace utest::image {
namespace {

using Parent = Storage::Parent;

constexpr std::array<Storage, 9> storages{{
    {.name = "device", .flags = 0},
    {.name = "alloc_host_ptr", .flags = CL_MEM_ALLOC_HOST_PTR},
    {.name = "alloc_and_copy", .flags = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR},
    {.name = "copy_pitched", .flags = CL_MEM_COPY_HOST_PTR, .is_padded = true},
    {.name = "use_host_ptr", .flags = CL_MEM_USE_HOST_PTR},
    {.name = "use_pitched", .flags = CL_MEM_USE_HOST_PTR, .is_padded = true},
    {.name = "buffer", .flags = CL_MEM_COPY_HOST_PTR, .parent = Parent::buffer},
    {.name = "buffer_in_host_memory", .flags = CL_MEM_USE_HOST_PTR, .parent = Parent::buffer},
    {.name = "sub_buffer", .flags = 0, .parent = Parent::sub_buffer},
}};

bool suits(const Storage& storage, const ImageType& type) {
  if (storage.parent == Parent::buffer) return type == type_2d;
  if (storage.parent == Parent::sub_buffer) return type == type_1d_buffer;
  return !storage.is_padded || type != type_1d_buffer;
}

/// What an operation's name says of the command, such as "map_image".
std::string_view command_of(const Operation& operation) {
  return operation.name.substr(0, operation.name.find('.'));
}

void every_operation(Test& t, const ImageType& type, const Storage& storage) {
  // Everything else depends on a whole read, which shows whether the first content arrived.
  for (const Format& format : one_of_each_size(known_formats(t, type, CL_MEM_READ_ONLY))) {
    const TestImage image(t, {.type = type, .format = format, .storage = storage});
    if (!expect_texels(t, image.read(), image.expected, image.name() + " after its creation"))
      return;
  }
  for (const Operation& operation : basic_operations(t, type)) {
    t.subcase("by", command_of(operation), [&] {
      for (const Format& format : one_of_each_size(operation.formats(t, type))) {
        TestImage image(
            t, {.type = type, .format = format, .access = operation.access(), .storage = storage});
        operation.check(t, image);
      }
    });
  }
}

const RegisterLater storage_tests{[] {
  for (const Storage& storage : storages) {
    TestInfo info{.name = fmt::format("image.storage.{}", storage.name),
                  .rule =
                      "Commands and kernels see the same texels, wherever an image has its "
                      "memory from and whatever its pitches are."};
    if (storage.parent == Parent::buffer) info.needs = {images_2d_from_buffers()};
    for (const ImageType& type : image_types) {
      if (!suits(storage, type)) continue;
      register_for_type(info, type, [=](Test& t) { every_operation(t, type, storage); });
    }
  }
}};

/// A kernel reads after each command, so that a stale copy of the image shows.
void sequence(Test& t, const ImageType& type) {
  const cl_mem_flags access = kernels_can_write(t, type) ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  for (const Storage& storage : {Storage{}, Storage{"use_host_ptr", CL_MEM_USE_HOST_PTR}}) {
    t.subcase("memory", storage.name, [&] {
      TestImage image(t, {.type = type, .access = access, .storage = storage});
      for (const Operation& operation : basic_operations(t, type)) {
        operation.check(t, image);
        check_every_texel(t, image);
      }
    });
  }
}

const RegisterForTypes sequence_tests{
    {.name = "image.sequence", .rule = "Each command and kernel sees what the one before it left."},
    sequence};

// An image and its buffer

void share_with_buffer(Test& t, const ImageType& type, const Format& format) {
  TestImage image(t, {.type = type,
                      .format = format,
                      .access = CL_MEM_READ_WRITE,
                      .storage = {.parent = Parent::buffer}});
  const Layout& layout = image.layout();
  const auto expect_in_buffer = [&](std::string_view when) {
    const HostBytes memory(layout.size, poison_patterns[1]);
    t.queue().enqueueReadBuffer(image.parent(), CL_TRUE, 0, layout.size, memory.data());
    expect_texels(t, Texels(format, image.extent(), memory.data(), layout.strides), image.expected,
                  fmt::format("the buffer of {} {}", image.name(), when));
  };
  check_every_texel(t, image);

  image.expected = image.random_texels(image.extent());
  t.queue().enqueueWriteBuffer(image.parent(), CL_TRUE, 0, layout.size,
                               laid_out(image.expected, layout).data());
  check_every_texel(t, image);
  image.expect_content("after a write to its buffer");

  check_writes(t, image, some_writes(t, image));
  expect_in_buffer("after a kernel wrote to the image");

  image.expected = image.random_texels(image.extent());
  image.write({}, image.expected);
  expect_in_buffer("after the host wrote to the image");
}

void shares_with_buffer(Test& t, const ImageType& type) {
  for_each_format(t, without_misread(t, type, writable_formats(t, type, CL_MEM_READ_WRITE)),
                  [&](const Format& format) { share_with_buffer(t, type, format); });
}

/// The buffer is larger than the image needs, and the application releases it first.
void outlives_buffer(Test& t, const ImageType& type) {
  const Triple extent = type == type_2d ? Triple{aligned_width(t, 24), 3, 1} : Triple{24, 1, 1};
  const Texels content = TestImage(t, {.type = type, .extent = extent}).expected;
  Bytes bytes(content.bytes().begin(), content.bytes().end());
  bytes.resize(bytes.size() + 1000);

  cl::Buffer buffer(t.context(), CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  TestImage image(t, type,
                  create_image(t.context(), 0, api_format(content.format()),
                               describe(type, extent, {}, buffer())),
                  content);
  buffer = cl::Buffer();
  // This one would get the memory that a driver has freed too early.
  std::ranges::fill(bytes, poison_patterns[1]);
  const cl::Buffer successor(t.context(), CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  image.expect_content("after its buffer was released");
  check_every_texel(t, image);
}

const RegisterLater buffer_tests{[] {
  for (const ImageType& type : {type_1d_buffer, type_2d}) {
    std::vector<Requirement> needs;
    if (type == type_2d) needs = {images_2d_from_buffers()};
    register_for_type({.name = "image.from_buffer.shares_memory",
                       .rule = "An image that is created from a buffer shares its memory.",
                       .needs = needs},
                      type, [=](Test& t) { shares_with_buffer(t, type); });
    register_for_type({.name = "image.from_buffer.outlives_buffer",
                       .rule = "The memory of a buffer lasts as long as an image that shares it.",
                       .needs = needs},
                      type, [=](Test& t) { outlives_buffer(t, type); });
  }
}};

// An image and a view of it in another channel order

struct View {
  std::string_view name;
  cl_image_format format;
  cl_channel_order parent_order = 0;
};

constexpr std::array<View, 6> views{{
    {"srgba_of_rgba", {CL_sRGBA, CL_UNORM_INT8}, CL_RGBA},
    {"rgba_of_srgba", {CL_RGBA, CL_UNORM_INT8}, CL_sRGBA},
    {"sbgra_of_bgra", {CL_sBGRA, CL_UNORM_INT8}, CL_BGRA},
    {"bgra_of_sbgra", {CL_BGRA, CL_UNORM_INT8}, CL_sBGRA},
    {"depth_of_r_float", {CL_DEPTH, CL_FLOAT}, CL_R},
    {"depth_of_r_unorm_int16", {CL_DEPTH, CL_UNORM_INT16}, CL_R},
}};

Texels seen_as(const Format& format, const Texels& texels) {
  return {format, texels.extent(), texels.bytes().data(), texels.strides()};
}

void shares_with_view(Test& t, const View& row) {
  const Format format = require_format(t, type_2d, row.format);
  TestImage parent(t, {.format = require_format(t, type_2d, {row.parent_order, format.type.code})});
  TestImage view(t, type_2d,
                 create_image(t.context(), CL_MEM_READ_ONLY, row.format,
                              describe(type_2d, parent.extent(), {}, parent.get())),
                 seen_as(format, parent.expected));
  check_every_texel(t, view);

  const Box part{{3, 1, 0}, {4, 3, 1}};
  check_copy(t, TestImage(t, {.format = parent.format()}), part, parent, {1, 2, 0});
  view.expected = seen_as(format, parent.expected);
  check_every_texel(t, view);

  check_copy(t, TestImage(t, {.format = format}), part, view, {2, 0, 0});
  parent.expected = seen_as(parent.format(), view.expected);
  check_every_texel(t, parent);
  t.expect(view.handle().getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()() == parent.get(),
           "CL_MEM_ASSOCIATED_MEMOBJECT of the view is the image that it was created from");
}

const Register view_tests{
    {.name = "image.from_image",
     .rule = "A 2D image that is created from another shows its memory in its own channel order.",
     .needs = image_needs({images_2d_from_images()}),
     .batch = "image.2d"},
    views,
    shares_with_view};

}  // namespace
}  // namespace utest::image
