// The image functions of OpenCL C beyond plain reads and writes: queries, halves and read-write
// images.
#include <fmt/format.h>

#include <algorithm>

#include "reference/image/inputs.hpp"
#include "utest/suites/image/kernel_access.hpp"

namespace utest::image {
namespace {

using ref::image::from_words;
using ref::image::to_words;

// Queries

struct QueryAnswer {
  std::string_view query;
  std::size_t value = 0;
};

/// In the order of the kernel's output.
std::vector<QueryAnswer> right_answers(const TestImage& image) {
  const cl_image_desc size = describe(image.type(), image.extent());
  return {{"get_image_width", size.image_width},
          {"get_image_height", size.image_height},
          {"get_image_depth", size.image_depth},
          {"get_image_dim", size.image_height == 0 ? 0 : size.image_width},
          {"get_image_dim", size.image_height},
          {"get_image_dim", size.image_depth},
          {"get_image_dim", 0},
          {"get_image_array_size", size.image_array_size},
          {"get_image_channel_order", image.format().order.code},
          {"get_image_channel_data_type", image.format().type.code}};
}

void check_queries(Test& t, const ImageSpec& spec, const std::string& access) {
  const TestImage image(t, spec);
  const cl::Kernel kernel = access_kernel(t, spec.type, spec.format, "describe_" + access,
                                          {.is_read_write = access == "read_write"});
  const std::vector<QueryAnswer> expected = right_answers(image);
  Buffer<cl_int> output = t.output<cl_int>(expected.size());
  t.run(kernel, {.global = {1}, .local = {1}}, {image.handle(), output});

  const std::vector<cl_int> actual = output.read();
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const auto right = static_cast<cl_int>(expected[i].value);
    std::optional<Finding> finding =
        compare_exact(std::span(&actual[i], 1), std::span(&right, 1),
                      {fmt::format("{} of {}", expected[i].query, image.name())});
    if (finding) finding->aspect = expected[i].query;
    t.record(std::move(finding), 1);
  }
}

void queries(Test& t, const ImageType& type) {
  t.subcase("access", "read_only", [&] {
    for (const Format& format : known_formats(t, type, CL_MEM_READ_ONLY))
      check_queries(t, {.type = type, .format = format}, "read_only");
  });
  t.subcase("access", "write_only", [&] {
    for (const Format& format : writable_formats(t, type))
      check_queries(t, {.type = type, .format = format, .access = CL_MEM_WRITE_ONLY}, "write_only");
  });
  t.subcase("access", "read_write", [&] {
    for (const Format& format : writable_formats(t, type, CL_MEM_KERNEL_READ_AND_WRITE))
      check_queries(t, {.type = type, .format = format, .access = CL_MEM_READ_WRITE}, "read_write");
  });
}

const RegisterForTypes query_tests{
    {.name = "image.kernel_query",
     .rule = "The query functions return the size and the format that the image was created with."},
    queries};

// Halves

std::vector<Format> only_for_half(std::vector<Format> formats) {
  std::erase_if(formats, [](const Format& format) { return !suits_half(format); });
  return formats;
}

void half_reads(Test& t, const ImageType& type) {
  const std::vector<Format> formats = only_for_half(known_formats(t, type, CL_MEM_READ_ONLY));
  for_each_format(t, formats, [&](const Format& format) {
    check_every_texel(t, TestImage(t, {.type = type, .format = format}), {.uses_half = true});
  });
}

void half_writes(Test& t, const ImageType& type) {
  for_each_format(t, only_for_half(writable_formats(t, type)), [&](const Format& format) {
    TestImage image(t, {.type = type, .format = format, .access = CL_MEM_WRITE_ONLY});
    check_writes(t, image, some_writes(t, image, true));
  });
}

const RegisterForTypes half_read_tests{
    {.name = "image.kernel_read_half",
     .rule = "read_imageh without a sampler returns the texel at its coordinates.",
     .needs = {needs::fp16()}},
    half_reads};
const RegisterForTypes half_write_tests{
    {.name = "image.kernel_write_half",
     .rule = "write_imageh converts its colour and changes just the texel at its coordinates.",
     .needs = {needs::fp16()}},
    half_writes};

// Read-write images

std::vector<Format> read_write_formats(Test& t, const ImageType& type) {
  return without_misread(t, type, writable_formats(t, type, CL_MEM_KERNEL_READ_AND_WRITE));
}

void exchange(Test& t, TestImage& image) {
  const cl::Kernel kernel =
      access_kernel(t, image.type(), image.format(), "exchange", {.is_read_write = true});
  const Writes writes = some_writes(t, image);
  const std::vector<Point> points = points_of(image.expected, image.type().geometry, writes.texels);
  Buffer<cl_uint> coordinates = t.input(to_words(points, ref::i32));
  Buffer<cl_uint> colors = t.input(to_words(writes.colors, writes.scalar));
  Buffer<cl_uint> before = t.output<cl_uint>(colors.size());
  Buffer<cl_uint> after = t.output<cl_uint>(colors.size());
  t.run(kernel, range_for(t, kernel, points.size()),
        {image.handle(), kind_of(image.format()), static_cast<cl_uint>(points.size()), coordinates,
         colors, before, after});

  expect_reads(t, image, {}, points, from_words(before.read(), writes.scalar));
  image.expect_writes(writes, "a write between two reads");
  expect_reads(t, image, {}, points, from_words(after.read(), writes.scalar));
}

void exchanges(Test& t, const ImageType& type) {
  for_each_format(t, read_write_formats(t, type), [&](const Format& format) {
    TestImage image(t, {.type = type, .format = format, .access = CL_MEM_READ_WRITE});
    exchange(t, image);
  });
}

void pass_on(Test& t, const Format& format) {
  const cl::Kernel kernel = access_kernel(t, type_2d, format, "pass_on", {.is_read_write = true});
  // Whole groups, since every work-item must reach the barrier.
  const Range range = range_for(t, kernel, 256);
  const std::size_t group = range.local[0];
  TestImage image(t, {.format = format,
                      .extent = {range.global[0] / group, group, 1},
                      .access = CL_MEM_READ_WRITE});
  const ref::Scalar scalar = natural_scalar(format);
  const std::size_t count = image.expected.count();
  const Writes writes{first_indices(count),
                      ordinary_colors(format, scalar, count, t.random().next()), scalar};
  const std::vector<Point> points = points_of(image.expected, type_2d.geometry, writes.texels);
  Buffer<cl_uint> coordinates = t.input(to_words(points, ref::i32));
  Buffer<cl_uint> colors = t.input(to_words(writes.colors, scalar));
  Buffer<cl_uint> after = t.output<cl_uint>(colors.size());
  t.run(kernel, range, {image.handle(), kind_of(format), coordinates, colors, after});

  image.expect_writes(writes, "a write before a barrier");
  expect_reads(t, image, {}, points, from_words(after.read(), scalar));
}

const RegisterForTypes fence_tests{
    {.name = "image.read_write.fence",
     .rule = "A work-item reads the old texel before its write, and its own colour after a fence."},
    exchanges};
const Register barrier_test{
    {.name = "image.read_write.barrier",
     .rule = "After a barrier with CLK_IMAGE_MEM_FENCE, a work-item reads what its group wrote.",
     .needs = image_needs(),
     .batch = "image.2d"},
    [](Test& t) {
      for_each_format(t, read_write_formats(t, type_2d),
                      [&](const Format& format) { pass_on(t, format); });
    }};

}  // namespace
}  // namespace utest::image
