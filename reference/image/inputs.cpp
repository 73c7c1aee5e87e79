#include "reference/image/inputs.hpp"

#include <algorithm>
#include <limits>
#include <random>

namespace ref::image {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// For the coordinates that a kernel must ignore.
constexpr double unused_coordinate = 77;

/// The standard fixes the engine's output but not that of its distributions.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }
  bool one_in(unsigned chances) { return engine_() % chances == 0; }
  /// A whole number; both ends are included.
  double between(double low, double high) {
    return low + static_cast<double>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  double fraction() { return bits() * 0x1p-32; }
  double sign() { return one_in(2) ? -1 : 1; }
  double one_of(std::initializer_list<double> values) {
    return values.begin()[engine_() % values.size()];
  }

 private:
  std::mt19937_64 engine_;
};

double ordinary_float(Dice& dice) {
  const double magnitude = 0.125 + 3.75 * dice.fraction();
  return dice.sign() * magnitude;
}

std::uint32_t ordinary_code(const Channel& channel, Dice& dice) {
  if (channel.encoding == Encoding::floating) {
    return from_double(channel.float_type(), ordinary_float(dice));
  }
  const std::uint32_t code = dice.bits() & channel.mask();
  const bool is_second_minus_one =
      channel.encoding == Encoding::snorm && stored_value(channel, code) == channel.least();
  return is_second_minus_one ? code + 1 : code;
}

std::vector<std::uint32_t> special_codes(const Channel& channel) {
  const std::uint32_t top_bit = channel.mask() / 2 + 1;
  std::vector<std::uint32_t> codes{0, 1, 2, top_bit - 2, top_bit - 1};
  if (channel.encoding == Encoding::floating) {
    const Scalar type = channel.float_type();
    for (const double value : {type.min_normal(), 1.0, infinity}) {
      const auto code = static_cast<std::uint32_t>(from_double(type, value));
      codes.insert(codes.end(), {code - 1, code, code + 1});
    }
  }
  for (const std::uint32_t code : std::vector(codes))
    codes.push_back(code | top_bit);
  return codes;
}

double ordinary_value(const Channel& channel, Dice& dice) {
  switch (channel.encoding) {
    case Encoding::unorm:
    case Encoding::snorm: {
      // A quarter above a code, where rounding and truncation agree.
      const double magnitude = (dice.between(0, channel.most() - 1) + 0.25) / channel.most();
      return channel.is_signed() ? dice.sign() * magnitude : magnitude;
    }
    case Encoding::floating:
      return ordinary_float(dice);
    default:
      return dice.between(channel.least(), channel.most());
  }
}

std::vector<double> special_values(const Channel& channel, Scalar scalar) {
  if (!scalar.is_float()) {
    return {0,
            1,
            -1,
            channel.least() - 1,
            channel.least(),
            channel.most(),
            channel.most() + 1,
            channel.mask() + 2.0,
            -0x1p31,
            0x1p31 - 1,
            0x1p31,
            0x1p32 - 1};
  }
  std::vector<double> values{std::numeric_limits<double>::quiet_NaN()};
  // From 65520 on, the nearest half is infinite.
  for (const double magnitude :
       {0.0, f32.min_subnormal(), f32.min_normal(), f16.min_subnormal() / 2, f16.min_subnormal(),
        f16.min_normal() - f16.min_subnormal(), f16.min_normal(), 0.5, 1 - 0x1p-12, 1.0, 1.01, 2.0,
        f16.largest(), 65519.0, 65520.0, 1e10, f32.largest(), infinity}) {
    values.insert(values.end(), {magnitude, -magnitude});
  }
  return values;
}

/// A value at which rounding or saturation is likely to go wrong.
double difficult_value(const Channel& channel, Scalar scalar, Dice& dice) {
  if (!scalar.is_float()) {
    const double magnitude = dice.bits() >> static_cast<int>(dice.between(1, 31));
    return scalar.is_signed ? dice.sign() * magnitude : 2 * magnitude + 1;
  }
  if (channel.encoding == Encoding::floating) {
    if (channel.bits == 32) return to_double(f32, dice.bits());
    // Quarters of a half's last place.
    const double significand = dice.between(0x1000, 0x1FFF) * 0x1p-12;
    const double magnitude = std::ldexp(significand, static_cast<int>(dice.between(-26, 16)));
    return dice.sign() * magnitude;
  }
  if (channel.is_srgb) return std::pow(dice.fraction(), 3);
  // Just too far from a tie for the other neighbour to be allowed.
  const double code = dice.between(channel.least(), channel.most() - 1);
  return (code + dice.one_of({0, 0.39, 0.5, 0.61})) / channel.most();
}

/// Sets all components that stand for the channel, since a write may take any of them.
void set_channel(Color& color, const Channel& channel, double value, Scalar scalar) {
  for (int i = channel.first_component(); i <= channel.last_component(); ++i)
    color.at(i) = rounded(scalar, value);
}

double layer_coordinate(const PointRequest& request, double layers, Dice& dice) {
  const double layer = dice.one_in(4) ? dice.between(-3, layers + 2) : dice.between(0, layers - 1);
  if (request.is_integer) return layer;
  if (request.has_layer_ties) return layer + dice.one_of({-0.5, 0.5, 0.5 - 0x1p-12, 0.5 + 0x1p-12});
  return layer + dice.one_of({0, 0.25, -0.25});
}

double exact_coordinate(const PointRequest& request, double size, Dice& dice) {
  double texel = dice.between(0, size - 1);
  if (request.sampler.addressing != Addressing::none && dice.one_in(3)) {
    if (dice.one_in(8)) return dice.one_of({-0x1p30, -0x1p16, 0x1p16, 0x1p30});
    texel = dice.one_of({-2, -1, -1, size, size, size + 1});
  }
  if (request.is_integer) return texel;
  if (dice.one_in(8)) {
    // Below zero, the next float would be subnormal.
    return texel == -1 ? -0x1p-24 : std::nextafter(static_cast<float>(texel + 1), -1e9F);
  }
  return texel + dice.one_of({0, 0, 0.25, 0.5, 0.75});
}

/// Eighths of a texel, which fixed-point hardware holds exactly.
double inexact_coordinate(const Sampler& sampler, double size, Dice& dice) {
  double eighths = dice.between(0, 8 * size);
  if (sampler.addressing == Addressing::none) {
    // No texel outside the image may take part, even with the error that is granted.
    const double margin = sampler.filter == Filter::linear ? 5 : 1;
    eighths = dice.between(margin, 8 * size - margin);
  } else if (dice.one_in(2)) {
    const double seam = 8 * size * (dice.one_in(2) ? dice.between(0, 1) : dice.between(-3, 4));
    eighths = seam + (dice.one_in(3) ? eighths : dice.between(-8, 8));
  }
  return rounded(f32, eighths / 8 / (sampler.is_normalized ? size : 1));
}

}  // namespace

Texels ordinary_texels(const Format& format, const Triple& extent, std::uint64_t seed) {
  Dice dice(seed);
  Texels texels(format, extent);
  for (std::size_t i = 0; i < texels.count(); ++i) {
    for (const Channel& channel : format.channels)
      texels.set_code(i, channel, ordinary_code(channel, dice));
  }
  return texels;
}

Texels special_texels(const Format& format, const Triple& extent, std::uint64_t seed) {
  Dice dice(seed);
  Texels texels(format, extent);
  for (const Channel& channel : format.channels) {
    const std::vector<std::uint32_t> specials = special_codes(channel);
    const bool has_room_for_all = channel.mask() < texels.count();
    const std::size_t start = dice.bits();
    for (std::size_t i = 0; i < texels.count(); ++i) {
      std::uint32_t code = i < specials.size() ? specials[i] : dice.bits();
      if (has_room_for_all) code = i;
      texels.set_code((start + i) % texels.count(), channel, code);
    }
  }
  return texels;
}

std::vector<Color> ordinary_colors(const Format& format, Scalar scalar, std::size_t count,
                                   std::uint64_t seed) {
  Dice dice(seed);
  std::vector<Color> colors(count);
  for (Color& color : colors) {
    // The components that the format lacks get values too, which must go nowhere.
    for (double& value : color)
      value = rounded(scalar, ordinary_value(format.channels.front(), dice));
    for (const Channel& channel : format.channels)
      set_channel(color, channel, ordinary_value(channel, dice), scalar);
  }
  return colors;
}

std::vector<Color> special_colors(const Format& format, Scalar scalar, std::size_t count,
                                  std::uint64_t seed) {
  std::vector<Color> colors = ordinary_colors(format, scalar, count, seed);
  Dice dice(~seed);
  for (const Channel& channel : format.channels) {
    const std::vector<double> specials = special_values(channel, scalar);
    const std::size_t start = dice.bits();
    for (std::size_t i = 0; i < count; ++i) {
      const double value =
          i < specials.size() ? specials[i] : difficult_value(channel, scalar, dice);
      set_channel(colors[(start + i) % count], channel, value, scalar);
    }
  }
  return colors;
}

std::vector<Point> points_of(const Texels& texels, Geometry geometry,
                             std::span<const std::size_t> indices) {
  std::vector<Point> points(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    points[i].fill(unused_coordinate);
    std::copy_n(texels.position_of(indices[i]).begin(), geometry.axes(), points[i].begin());
  }
  return points;
}

std::vector<Point> sample_points(const PointRequest& request, std::size_t count,
                                 std::uint64_t seed) {
  Dice dice(seed);
  std::vector<Point> points(count);
  for (Point& point : points) {
    point.fill(unused_coordinate);
    for (int axis = 0; axis < request.geometry.axes(); ++axis) {
      const auto size = static_cast<double>(request.extent.at(axis));
      if (axis == request.geometry.dimensions) {
        point[axis] = layer_coordinate(request, size, dice);
      } else if (request.sampler.is_exact()) {
        point[axis] = exact_coordinate(request, size, dice);
      } else {
        point[axis] = inexact_coordinate(request.sampler, size, dice);
      }
    }
  }
  return points;
}

}  // namespace ref::image
