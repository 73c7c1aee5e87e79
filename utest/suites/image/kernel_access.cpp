#include "utest/suites/image/kernel_access.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "reference/image/inputs.hpp"
#include "utest/mistakes.hpp"

namespace utest::image {
namespace {

ref::Scalar scalar_of(const Format& format, bool uses_half) {
  return uses_half ? ref::f16 : natural_scalar(format);
}

/// The end of the name of the function that reads or writes such colours.
std::string_view suffix_of(ref::Scalar scalar) {
  if (scalar.is_float()) return scalar == ref::f16 ? "h" : "f";
  return scalar.is_signed ? "i" : "ui";
}

ref::image::SampledImage model_of(Test& t, const TestImage& image, ref::Scalar scalar) {
  return {image.expected, image.type().geometry, {scalar, t.capabilities().full_profile ? 1.5 : 2}};
}

bool is_misread(Test& t, const ImageType& type, const Format& format) {
  // The seed is fixed, so that one answer serves all tests of this process, which has one device.
  const TestImage image(t, {.type = type, .format = format},
                        ref::image::ordinary_texels(format, extent_for(type, {8, 2, 2}), 1));
  const std::vector<Point> points =
      points_of(image.expected, type.geometry, first_indices(image.expected.count()));
  return !judge_reads(model_of(t, image, natural_scalar(format)), {}, points,
                      read_in_kernel(t, image, {}, points))
              .empty();
}

/// A device may list depth formats for reading alone.
bool has_writes(Test& t, const ImageType& type, const Format& format) {
  if (!kernels_can_write(t, type)) return false;
  const auto is_depth = [](const cl_image_format& listed) {
    return listed.image_channel_order == CL_DEPTH;
  };
  return !format.is_depth() ||
         std::ranges::any_of(listed_formats(t, type, CL_MEM_WRITE_ONLY), is_depth);
}

}  // namespace

cl::Kernel access_kernel(Test& t, const ImageType& type, const Format& format,
                         const std::string& name, ProgramVariant variant) {
  constexpr std::array coordinates{"x", "xy", "xyzw"};
  std::string options = fmt::format(
      "-DIMAGE=image{}{}_t -DCOORDINATES={} -DDIMENSIONS={} -DIS_ARRAY={:d} -DIS_BUFFER={:d} "
      "-DIS_DEPTH={:d} -DIS_WRITABLE={:d} -DUSES_HALF={:d} -DIS_READ_WRITE={:d}",
      type.name, format.is_depth() ? "_depth" : "", coordinates.at(type.axes() - 1),
      type.geometry.dimensions, type.geometry.is_array, type == type_1d_buffer, format.is_depth(),
      has_writes(t, type, format), variant.uses_half, variant.is_read_write);
  const bool needs_core_depth = format.is_depth() && !features::depth_images.is_present(t);
  const bool needs_core_3d_writes = type == type_3d && version_of(t).major == 2;
  const bool is_modern =
      variant.is_read_write || needs_core_depth || needs_core_3d_writes || format.order.is_srgb;
  if (is_modern && version_of(t).major >= 2) options += " " + modern_language_option(t);
  return t.kernel("image/image_access.cl", name, options);
}

cl_int kind_of(const Format& format) {
  if (!format.type.is_integer()) return 0;
  return natural_scalar(format).is_signed ? 1 : 2;
}

Range range_for(Test& t, const cl::Kernel& kernel, std::size_t count) {
  const std::size_t group = t.device().group_size_up_to(16, kernel);
  return {.global = {round_up(count, group)}, .local = {group}};
}

std::vector<Format> writable_formats(Test& t, const ImageType& type, cl_mem_flags access) {
  if (access == CL_MEM_KERNEL_READ_AND_WRITE) need(t, features::read_write_images);
  need(kernels_can_write(t, type), fmt::format("writes to {} images", type.name));
  std::vector<Format> formats = known_formats(t, type, access);
  if (!t.capabilities().extensions.contains("cl_khr_srgb_image_writes")) {
    std::erase_if(formats, [](const Format& format) { return format.order.is_srgb; });
  }
  return formats;
}

bool suits_half(const Format& format) {
  return !format.type.is_integer() && format.type.code != CL_FLOAT && !format.is_depth();
}

cl::Sampler create_sampler(Test& t, const Sampler& sampler) {
  constexpr std::array<cl_addressing_mode, 5> modes{CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                    CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                    CL_ADDRESS_MIRRORED_REPEAT};
  const bool is_linear = sampler.filter == ref::image::Filter::linear;
  cl_int status = status_not_written;
  cl_sampler handle = clCreateSampler(t.context()(), sampler.is_normalized ? CL_TRUE : CL_FALSE,
                                      modes.at(static_cast<std::size_t>(sampler.addressing)),
                                      is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
  return created<cl::Sampler>(handle, status, "clCreateSampler");
}

std::vector<Color> read_in_kernel(Test& t, const TestImage& image, const Reading& reading,
                                  std::span<const Point> points) {
  const cl::Kernel kernel =
      access_kernel(t, image.type(), image.format(), reading.sampler ? "sample" : "fetch",
                    {.uses_half = reading.uses_half});
  cl::Sampler sampler;
  if (reading.sampler) {
    sampler = create_sampler(t, *reading.sampler);
    set_arguments(kernel, {sampler, cl_int{reading.has_integer_points}}, 5);
  }
  Buffer<cl_uint> coordinates =
      t.input(ref::image::to_words(points, reading.has_integer_points ? ref::i32 : ref::f32));
  Buffer<cl_uint> colors = t.output<cl_uint>(4 * points.size());
  t.run(kernel, range_for(t, kernel, points.size()),
        {image.handle(), kind_of(image.format()), static_cast<cl_uint>(points.size()), coordinates,
         colors});
  return ref::image::from_words(colors.read(), scalar_of(image.format(), reading.uses_half));
}

double expect_reads(Test& t, const TestImage& image, const Reading& reading,
                    std::span<const Point> points, std::span<const Color> results, Location where) {
  const ref::Scalar scalar = scalar_of(image.format(), reading.uses_half);
  const ref::image::SampledImage model = model_of(t, image, scalar);
  const Sampler sampler = reading.sampler.value_or(Sampler{});
  const std::string subject = fmt::format("read_image{} of {}", suffix_of(scalar), image.name());

  const auto mismatches = judge_reads(model, sampler, points, results);
  t.record(std::nullopt, 4 * points.size(), where);
  for (const ref::image::Mismatch& mismatch : mismatches) {
    Finding finding = finding_of(mismatch, subject, points.size());
    const auto coordinates = std::span(points[mismatch.index]).first(image.type().axes());
    finding.position =
        fmt::format("({:.10g}), component {}", fmt::join(coordinates, ", "), mismatch.channel);
    finding.inputs.push_back(
        {"result", Value::of(fmt::format("({:.10g})", fmt::join(results[mismatch.index], ", ")))});
    const std::size_t word = 4 * mismatch.index + std::string_view("rgba").find(mismatch.channel);
    describe_wrong(mismatch, scalar, word * sizeof(cl_uint), sampler.is_exact());
    t.record(std::move(finding), 0, where);
  }
  const bool has_error = mismatches.empty() && sampler.filter == ref::image::Filter::linear;
  return has_error ? worst_blend_error(model, sampler, points, results) : 0;
}

void check_every_texel(Test& t, const TestImage& image, const Reading& reading, Location where) {
  const std::vector<Point> points =
      points_of(image.expected, image.type().geometry, first_indices(image.expected.count()));
  expect_reads(t, image, reading, points, read_in_kernel(t, image, reading, points), where);
}

std::vector<Format> without_misread(Test& t, const ImageType& type, std::vector<Format> formats) {
  static std::map<std::pair<cl_mem_object_type, std::string>, bool> verdicts;
  std::string left_out;
  std::erase_if(formats, [&](const Format& format) {
    const std::pair key{type.code, format.name()};
    if (!verdicts.contains(key)) verdicts.emplace(key, is_misread(t, type, format));
    if (verdicts.at(key)) left_out += fmt::format(" ({})", format.name());
    return verdicts.at(key);
  });
  if (!left_out.empty()) t.note("left out, since image.kernel_read fails for:" + left_out);
  return formats;
}

Writes some_writes(Test& t, const TestImage& image, bool uses_half) {
  Writes writes{.texels = {}, .colors = {}, .scalar = scalar_of(image.format(), uses_half)};
  Random& random = t.random();
  const std::size_t count = image.expected.count();
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 0 || i == count - 1 || random.next() % 2 == 0) writes.texels.push_back(i);
  }
  writes.colors =
      ordinary_colors(image.format(), writes.scalar, writes.texels.size(), random.next());
  return writes;
}

void write_in_kernel(Test& t, const TestImage& image, std::span<const Point> points,
                     const Writes& writes) {
  const cl::Kernel kernel = access_kernel(t, image.type(), image.format(), "store",
                                          {.uses_half = writes.scalar == ref::f16});
  Buffer<cl_uint> coordinates = t.input(ref::image::to_words(points, ref::i32));
  Buffer<cl_uint> colors = t.input(ref::image::to_words(writes.colors, writes.scalar));
  t.run(kernel, range_for(t, kernel, points.size()),
        {image.handle(), kind_of(image.format()), static_cast<cl_uint>(points.size()), coordinates,
         colors});
}

void check_writes(Test& t, TestImage& image, const Writes& writes, Location where) {
  write_in_kernel(t, image, points_of(image.expected, image.type().geometry, writes.texels),
                  writes);
  image.expect_writes(writes, fmt::format("write_image{}", suffix_of(writes.scalar)), where);
}

std::vector<std::size_t> first_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace utest::image
