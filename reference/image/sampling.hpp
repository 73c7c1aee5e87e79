// OpenCL C, Image Addressing and Filtering: the colours that a read at a point may return.
#pragma once

#include "reference/image/codec.hpp"

namespace ref::image {

enum class Addressing { none, clamp_to_edge, clamp, repeat, mirrored_repeat };
enum class Filter { nearest, linear };

struct Sampler {
  Addressing addressing = Addressing::none;
  Filter filter = Filter::nearest;
  bool is_normalized = false;

  /// The specification gives a precision for these samplers alone.
  [[nodiscard]] bool is_exact() const { return filter == Filter::nearest && !is_normalized; }
};

/// For the other samplers the suite grants these errors, far above those of 8-bit fixed point.
inline constexpr double nearest_position_error = 0.1;      ///< In texels.
inline constexpr double linear_position_error = 1.0 / 32;  ///< In texels.
/// Of the largest texel that is blended, on top of one step of a normalised channel.
inline constexpr double linear_value_error = 1.0 / 128;

struct Geometry {
  int dimensions = 2;
  bool is_array = false;

  /// The coordinates that matter. An array's last one selects the layer.
  [[nodiscard]] constexpr int axes() const { return dimensions + (is_array ? 1 : 0); }
};

/// The coordinates that a kernel passes.
using Point = std::array<double, 4>;

class SampledImage {
 public:
  SampledImage(const Texels& texels, Geometry geometry, const ColorType& type);

  /// A result must fit one of these in all four components. The first is the ideal one.
  [[nodiscard]] std::vector<AllowedColor> allowed(const Sampler& sampler, const Point& point) const;
  /// The linear filter without any error.
  [[nodiscard]] Color ideal_blend(const Sampler& sampler, const Point& point) const;

 private:
  /// Unnormalised, with the layer chosen and with 0 for the axes that the image lacks.
  using Position = std::array<double, 3>;

  [[nodiscard]] Position position_of(const Sampler& sampler, const Point& point) const;
  [[nodiscard]] std::vector<Position> positions_near(const Position& ideal, double error) const;
  [[nodiscard]] const AllowedColor& texel_at(const Position& position) const;
  [[nodiscard]] AllowedColor nearest(Addressing addressing, Position position) const;
  [[nodiscard]] AllowedColor blend(Addressing addressing, const Position& position,
                                   double value_error) const;
  [[nodiscard]] std::string_view aspect_of(const Sampler& sampler, const Point& point) const;

  Geometry geometry_;
  Triple extent_;
  std::vector<AllowedColor> colors_;
  AllowedColor border_;
  Color steps_{};  ///< Between the codes of each normalised channel.
};

}  // namespace ref::image
