// Seeded texels, colours and coordinates. Ordinary ones test where data goes; special ones test
// the conversion rules, so that a fault in those fails few tests.
#pragma once

#include "reference/image/sampling.hpp"

namespace ref::image {

/// Values that survive any legal conversion: no NaN, infinity, subnormal or second code for -1.
/// Floating-point ones lie between -4 and 4, so that they can be blended.
Texels ordinary_texels(const Format& format, const Triple& extent, std::uint64_t seed);
/// Each channel gets every code if there is room, and otherwise its special ones and a sample.
Texels special_texels(const Format& format, const Triple& extent, std::uint64_t seed);

/// Colours of type `scalar` within the range of the format's channels, and far from ties.
std::vector<Color> ordinary_colors(const Format& format, Scalar scalar, std::size_t count,
                                   std::uint64_t seed);
/// Also values beyond the range, next to ties, subnormal, infinite and NaN.
std::vector<Color> special_colors(const Format& format, Scalar scalar, std::size_t count,
                                  std::uint64_t seed);

/// The integer coordinates of these texels.
std::vector<Point> points_of(const Texels& texels, Geometry geometry,
                             std::span<const std::size_t> indices);

struct PointRequest {
  Geometry geometry;
  Triple extent;
  Sampler sampler;
  bool is_integer = false;
  bool has_layer_ties = false;
};

/// Points inside the image, on the edges of texels and, where the sampler allows it, outside.
std::vector<Point> sample_points(const PointRequest& request, std::size_t count,
                                 std::uint64_t seed);

}  // namespace ref::image
