// Reads and writes an image in a kernel, and judges the results.
#pragma once

#include "utest/suites/image/test_image.hpp"

namespace utest::image {

using ref::image::Color;
using ref::image::Point;
using ref::image::Sampler;
using ref::image::Writes;

struct ProgramVariant {
  bool uses_half = false;
  bool is_read_write = false;
};

/// A kernel of image_access.cl for images of this type and format.
cl::Kernel access_kernel(Test& t, const ImageType& type, const Format& format,
                         const std::string& name, ProgramVariant variant = {});
/// The argument `kind` of those kernels.
cl_int kind_of(const Format& format);
/// At least `count` work-items, in groups whose size does not depend on `count`.
Range range_for(Test& t, const cl::Kernel& kernel, std::size_t count);

/// The formats that kernels can write with this access. Skips if the device lacks such writes.
std::vector<Format> writable_formats(Test& t, const ImageType& type,
                                     cl_mem_flags access = CL_MEM_WRITE_ONLY);
/// Whether read_imageh and write_imageh are defined for it.
bool suits_half(const Format& format);

struct Reading {
  std::optional<Sampler> sampler{};
  bool has_integer_points = true;
  bool uses_half = false;
};

cl::Sampler create_sampler(Test& t, const Sampler& sampler);

std::vector<Color> read_in_kernel(Test& t, const TestImage& image, const Reading& reading,
                                  std::span<const Point> points);
/// Judges `results` by what `image` is expected to hold. Returns the largest error of a linear
/// filter, if all results are allowed.
double expect_reads(Test& t, const TestImage& image, const Reading& reading,
                    std::span<const Point> points, std::span<const Color> results,
                    Location where = Location::here());
/// Reads each texel at its integer coordinates.
void check_every_texel(Test& t, const TestImage& image, const Reading& reading = {},
                       Location where = Location::here());

/// Leaves out, with a note, the formats that are wrong even without a sampler. Tests of plain reads
/// report those, and a test of something else could find nothing new in them.
std::vector<Format> without_misread(Test& t, const ImageType& type, std::vector<Format> formats);

/// Ordinary colours for a random half of the texels, which includes the first and the last.
Writes some_writes(Test& t, const TestImage& image, bool uses_half = false);
void write_in_kernel(Test& t, const TestImage& image, std::span<const Point> points,
                     const Writes& writes);
void check_writes(Test& t, TestImage& image, const Writes& writes,
                  Location where = Location::here());

/// 0, 1, 2 and so on.
std::vector<std::size_t> first_indices(std::size_t count);

}  // namespace utest::image
