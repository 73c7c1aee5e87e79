// The smallest and the largest images, and the most images and samplers that a kernel may have.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "reference/image/inputs.hpp"
#include "utest/suites/image/kernel_access.hpp"
#include "utest/suites/image/operations.hpp"

namespace utest::image {
namespace {

using ref::image::Addressing;

// Sizes

void check_all_operations(Test& t, const ImageType& type, const Triple& extent) {
  for (const Operation& operation : basic_operations(t, type)) {
    TestImage image(t, {.type = type, .extent = extent, .access = operation.access()});
    operation.check(t, image);
  }
}

void smallest(Test& t, const ImageType& type) {
  t.subcase("axis", "all", [&] { check_all_operations(t, type, {1, 1, 1}); });
  for (int axis = 0; axis < type.axes() && type.axes() > 1; ++axis) {
    Triple extent = extent_for(type, {5, 4, 3});
    extent.at(axis) = 1;
    t.subcase("axis", axis, [&] { check_all_operations(t, type, extent); });
  }
}

/// Uses a few texels of a long image, so that it takes little time and touches little memory.
void check_window(Test& t, const TestImage& image, const Box& window) {
  const ImageType& type = image.type();
  // A small image stands for the window, and judges what is copied out of it.
  TestImage stand_in(t, {.type = type, .format = image.format(), .extent = window.region});
  const auto copy_out = [&] { stand_in.write({}, image.read(window)); };
  stand_in.expected = stand_in.random_texels(window.region);
  image.write(window.origin, stand_in.expected);
  copy_out();
  stand_in.expect_content("copied from " + text_of(window));

  const auto shifted = [&](std::vector<Point> points) {
    for (Point& point : points) {
      for (int axis = 0; axis < type.axes(); ++axis)
        point.at(axis) += static_cast<double>(window.origin.at(axis));
    }
    return points;
  };
  const std::vector<Point> points =
      points_of(stand_in.expected, type.geometry, first_indices(stand_in.expected.count()));
  expect_reads(t, stand_in, {}, points, read_in_kernel(t, image, {}, shifted(points)));
  if (type != type_1d_buffer) {
    const Reading reading{.sampler = Sampler{Addressing::clamp_to_edge}};
    expect_reads(t, stand_in, reading, points, read_in_kernel(t, image, reading, shifted(points)));
  }

  if (!kernels_can_write(t, type)) return;
  const Writes writes = some_writes(t, stand_in);
  write_in_kernel(t, image, shifted(points_of(stand_in.expected, type.geometry, writes.texels)),
                  writes);
  copy_out();
  stand_in.expect_writes(writes, "a kernel, at " + text_of(window) + " of the large image,");
}

void check_far_end(Test& t, const ImageType& type, const Format& format, const Triple& extent) {
  const cl_mem_flags access = kernels_can_write(t, type) ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  cl::Buffer parent;
  if (type == type_1d_buffer) parent = cl::Buffer(t.context(), 0, extent[0] * format.element_size);
  const cl_image_desc description = describe(type, extent, {}, parent());
  const TestImage image(t, type, create_image(t.context(), access, api_format(format), description),
                        Texels(format, {1, 1, 1}));
  Box window;
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    window.region[axis] = std::min<std::size_t>(extent[axis], 5);
    window.origin[axis] = extent[axis] - window.region[axis];
  }
  check_window(t, image, window);
}

void largest(Test& t, const ImageType& type) {
  for (int axis = 0; axis < type.axes(); ++axis) {
    t.subcase("axis", axis, [&] {
      Triple extent = extent_for(type, {3, 3, 3});
      extent.at(axis) = largest_extent(t, type).at(axis);
      check_far_end(t, type, plain_format(), extent);
    });
  }
}

/// The limit may be more than fits into one allocation, or than a kernel's int can count.
void largest_1d_buffer(Test& t) {
  const std::vector<Format> formats =
      one_of_each_size(known_formats(t, type_1d_buffer, CL_MEM_READ_WRITE));
  if (formats.empty()) throw Skip("needs a required format for 1D image buffers");
  const Format format = std::ranges::min(formats, {}, &Format::element_size);
  const std::uint64_t room = std::min<std::uint64_t>(t.capabilities().max_allocation,
                                                     t.by_level(1 << 20, 1 << 28, 1 << 30));
  const std::size_t width =
      std::min<std::uint64_t>(largest_extent(t, type_1d_buffer)[0], room / format.element_size);
  check_far_end(t, type_1d_buffer, format, {width, 1, 1});
}

const RegisterForTypes smallest_tests{
    {.name = "image.smallest", .rule = "An image may have a size of 1 along any axis."}, smallest};

const RegisterLater largest_tests{[] {
  for (const ImageType& type : image_types) {
    const bool is_buffer = type == type_1d_buffer;
    register_for_type({.name = "image.largest",
                       .rule = "The last texels of an image of the greatest size can be used.",
                       .exclusive = is_buffer},
                      type, [=](Test& t) { is_buffer ? largest_1d_buffer(t) : largest(t, type); });
  }
}};

// Arguments

/// The device's limit, unless the size of all arguments sets a lower one.
std::size_t most_arguments(Test& t, cl_device_info limit, std::size_t other_arguments) {
  const std::size_t handles = device_value<std::size_t>(t, CL_DEVICE_MAX_PARAMETER_SIZE) / 8;
  return std::min<std::size_t>(device_value<cl_uint>(t, limit), handles - other_arguments);
}

/// In `parameter` and `statement`, {0} stands for each number below `count`.
cl::Kernel kernel_with_many(Test& t, std::size_t count, std::string_view first_parameters,
                            std::string_view parameter, std::string_view statement,
                            std::string options = {}) {
  std::string parameters(first_parameters);
  std::string body;
  for (std::size_t i = 0; i < count; ++i) {
    parameters += ",\n  " + fmt::format(fmt::runtime(parameter), i);
    body += "  " + fmt::format(fmt::runtime(statement), i) + "\n";
  }
  const Source source{.name = t.name(),
                      .text = fmt::format("kernel void many({}) {{\n{}}}\n", parameters, body),
                      .options = std::move(options)};
  return {t.device().build(source), "many"};
}

Format format_of_words() {
  return ref::image::find_format(CL_RGBA, CL_UNSIGNED_INT32).value();
}

/// Each holds one texel, and is bound to an argument after the first.
std::deque<TestImage> bind_images(Test& t, const cl::Kernel& kernel, std::size_t count,
                                  cl_mem_flags access) {
  std::deque<TestImage> images;
  for (cl_uint i = 0; i < count; ++i) {
    images.emplace_back(
        t, ImageSpec{.format = format_of_words(), .extent = {1, 1, 1}, .access = access});
    set_arguments(kernel, {images.back().handle()}, i + 1);
  }
  return images;
}

void append_words(std::vector<cl_uint>& words, const Texels& texels, std::size_t index = 0) {
  for (const ref::image::Channel& channel : texels.format().channels)
    words.push_back(texels.code(index, channel));
}

const Range one_item{.global = {1}, .local = {1}};

void most_read_images(Test& t) {
  const std::size_t count = most_arguments(t, CL_DEVICE_MAX_READ_IMAGE_ARGS, 1);
  const cl::Kernel kernel =
      kernel_with_many(t, count, "global uint4 *colors", "read_only image2d_t image{0}",
                       "colors[{0}] = read_imageui(image{0}, (int2)0);");
  const std::deque<TestImage> images = bind_images(t, kernel, count, CL_MEM_READ_ONLY);
  Buffer<cl_uint> colors = t.output<cl_uint>(4 * count);
  t.run(kernel, one_item, {colors});

  std::vector<cl_uint> expected;
  for (const TestImage& image : images)
    append_words(expected, image.expected);
  t.expect_equal(colors.read(), expected, {"the four components of each image's texel"});
}

void check_many_writes(Test& t, std::size_t count, std::string_view parameter,
                       const std::string& options = {}) {
  const cl::Kernel kernel =
      kernel_with_many(t, count, "global const uint4 *colors", parameter,
                       "write_imageui(image{0}, (int2)0, colors[{0}]);", options);
  const std::deque<TestImage> images = bind_images(t, kernel, count, CL_MEM_READ_WRITE);
  const std::vector<cl_uint> expected = t.random().integers<cl_uint>(4 * count);
  Buffer<cl_uint> colors = t.input(expected);
  t.run(kernel, one_item, {colors});

  std::vector<cl_uint> actual;
  for (const TestImage& image : images)
    append_words(actual, image.read());
  t.expect_equal(actual, expected, {"the four components of each image's texel"});
}

/// A driver may count a written image against the limit of read images too.
std::size_t most_written(Test& t, cl_device_info limit) {
  return std::min(most_arguments(t, limit, 1), most_arguments(t, CL_DEVICE_MAX_READ_IMAGE_ARGS, 1));
}

void most_write_images(Test& t) {
  check_many_writes(t, most_written(t, CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
                    "write_only image2d_t image{0}");
}

void most_read_write_images(Test& t) {
  need(t, features::read_write_images);
  const auto formats = listed_formats(t, type_2d, CL_MEM_KERNEL_READ_AND_WRITE);
  if (!is_listed(formats, api_format(format_of_words()))) {
    throw Skip("needs read-write images of rgba unsigned_int32");
  }
  check_many_writes(t, most_written(t, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
                    "read_write image2d_t image{0}", modern_language_option(t));
}

/// At the point that the kernel reads, the three modes give different texels. A clamp to the border
/// is left out, since it may take a second sampler.
void most_samplers(Test& t) {
  const std::size_t count = most_arguments(t, CL_DEVICE_MAX_SAMPLERS, 2);
  const cl::Kernel kernel = kernel_with_many(
      t, count, "global uint4 *colors, read_only image2d_t image", "sampler_t sampler{0}",
      "colors[{0}] = read_imageui(image, sampler{0}, (float2)(1.375f, 0.5f));");
  const TestImage image(t, {.format = format_of_words(), .extent = {4, 1, 1}});
  constexpr std::array<std::pair<Addressing, std::size_t>, 3> texel_by_mode{
      {{Addressing::clamp_to_edge, 3}, {Addressing::repeat, 1}, {Addressing::mirrored_repeat, 2}}};

  std::vector<cl::Sampler> samplers;
  std::vector<cl_uint> expected;
  for (cl_uint i = 0; i < count; ++i) {
    const auto [addressing, texel] = texel_by_mode.at(t.random().next() % texel_by_mode.size());
    samplers.push_back(create_sampler(t, {.addressing = addressing, .is_normalized = true}));
    set_arguments(kernel, {samplers.back()}, i + 2);
    append_words(expected, image.expected, texel);
  }
  Buffer<cl_uint> colors = t.output<cl_uint>(4 * count);
  t.run(kernel, one_item, {colors, image.handle()});
  t.expect_equal(colors.read(), expected, {"the four components that each sampler gave"});
}

struct ArgumentLimit {
  std::string_view name;
  void (*check)(Test&);
};

const Register argument_tests{
    {.name = "image.most_arguments",
     .rule = "A kernel may have as many images and samplers as the device's limits say.",
     .needs = image_needs()},
    std::vector<ArgumentLimit>{{"read_only", most_read_images},
                               {"write_only", most_write_images},
                               {"read_write", most_read_write_images},
                               {"samplers", most_samplers}},
    [](Test& t, const ArgumentLimit& limit) { limit.check(t); }};

}  // namespace
}  // namespace utest::image
