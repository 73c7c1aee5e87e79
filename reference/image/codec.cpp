#include "reference/image/codec.hpp"

#include <algorithm>

namespace ref::image {
namespace {

/// How far the integer that a write stores may lie from the scaled value.
constexpr double write_error = 0.6;

Allowed exactly(double value, std::string_view aspect = {}) {
  return {.low = value, .high = value, .aspect = aspect};
}

bool is_subnormal(double value, Scalar type) {
  return value != 0 && std::abs(value) < type.min_normal();
}

double ulp_of(double value, Scalar type) {
  return std::ldexp(type.epsilon(), std::max(std::ilogb(value), type.min_exponent()));
}

double srgb_to_linear(double c) {
  return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double c) {
  return c < 0.0031308 ? 12.92 * c : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
}

/// A conversion to `type` rounds to nearest or toward zero, and may flush a subnormal.
Allowed floating_conversion(double value, Scalar type) {
  if (std::isnan(value)) return exactly(value, "nan");
  if (std::isinf(value)) return exactly(value, "infinity");
  const double nearest = rounded(type, value);
  const double truncated = to_double(type, from_double(type, value, Rounding::toward_zero));
  Allowed allowed{.low = std::min(nearest, truncated),
                  .high = std::max(nearest, truncated),
                  .may_flush = is_subnormal(value, type),
                  .keeps_sign = true};
  if (value == 0) allowed.aspect = "zero";
  if (allowed.may_flush) allowed.aspect = "subnormal";
  if (std::abs(value) > type.largest()) allowed.aspect = "overflow";
  return allowed;
}

Allowed normalized_read(const Channel& channel, double stored, const ColorType& type) {
  const double exact = std::max(stored / channel.most(), -1.0);
  if (channel.is_srgb) {
    // Encoded again, the result is within half a step of what is stored.
    const double low = srgb_to_linear((stored - 0.5) / channel.most());
    const double high = srgb_to_linear((stored + 0.5) / channel.most());
    return {std::max(low - ulp_of(low, type.scalar), 0.0),
            std::min(high + ulp_of(high, type.scalar), 1.0)};
  }
  if (exact == 0 || std::abs(exact) == 1) return exactly(exact, "end_of_range");

  // Channels below 8 bits have no stated precision, so it is enough to tell their codes apart.
  const double error =
      channel.bits < 8 ? 0.5 / channel.most() : type.ulps * ulp_of(exact, type.scalar);
  return {.low = std::max(exact - error, -1.0),
          .high = std::min(exact + error, 1.0),
          .may_flush = is_subnormal(exact, type.scalar)};
}

Allowed normalized_write(const Channel& channel, double value, double error) {
  if (std::isnan(value)) return exactly(0, "nan");
  const double lowest = channel.is_signed() ? -1 : 0;
  const double bounded = std::clamp(value, lowest, 1.0);
  const double scaled = (channel.is_srgb ? linear_to_srgb(bounded) : bounded) * channel.most();
  // A code has no -0, which the sum removes.
  Allowed allowed{std::ceil(scaled - error) + 0.0, std::floor(scaled + error)};
  if (value == bounded) return allowed;

  // The two lowest signed codes both mean -1, so saturation may end at either.
  if (value < lowest) allowed.low = channel.least();
  allowed.aspect = std::isinf(value) ? "infinity" : "saturation";
  return allowed;
}

}  // namespace

bool Allowed::contains(double value) const {
  if (std::isnan(low)) return std::isnan(value);
  if (may_flush && value == 0) return true;
  if (keeps_sign && std::signbit(value) != std::signbit(low)) return false;
  return low <= value && value <= high;
}

Scalar natural_scalar(const Format& format) {
  if (format.type.encoding == Encoding::signed_integer) return i32;
  return format.type.encoding == Encoding::unsigned_integer ? u32 : f32;
}

double stored_value(const Channel& channel, std::uint32_t code) {
  if (channel.encoding == Encoding::floating) return to_double(channel.float_type(), code);
  return code > channel.most() ? code - (channel.mask() + 1.0) : code;
}

Allowed allowed_read(const Channel& channel, std::uint32_t code, const ColorType& type) {
  const double stored = stored_value(channel, code);
  switch (channel.encoding) {
    case Encoding::unorm:
    case Encoding::snorm:
      return normalized_read(channel, stored, type);
    case Encoding::floating:
      return floating_conversion(stored, channel.float_type());
    default:
      return exactly(stored);
  }
}

AllowedColor allowed_read(const Texels& texels, std::size_t index, const ColorType& type) {
  const Allowed zero = exactly(0, "absent_channel");
  AllowedColor color{zero, zero, zero, exactly(1, "absent_channel")};
  for (const Channel& channel : texels.format().channels) {
    std::fill(color.begin() + channel.first_component(),
              color.begin() + channel.last_component() + 1,
              allowed_read(channel, texels.code(index, channel), type));
  }
  return color;
}

AllowedColor border_color(const Format& format) {
  const Allowed zero = exactly(0, "border");
  return {zero, zero, zero, exactly(format.order.has_opaque_border ? 1 : 0, "border")};
}

Allowed allowed_write(const Channel& channel, double value, Scalar scalar) {
  if (channel.encoding == Encoding::floating) {
    return floating_conversion(value, channel.float_type());
  }
  if (channel.encoding == Encoding::unorm || channel.encoding == Encoding::snorm) {
    Allowed allowed = normalized_write(channel, value, write_error);
    allowed.may_flush = is_subnormal(value, scalar);
    return allowed;
  }
  const double saturated = std::clamp(value, channel.least(), channel.most());
  return exactly(saturated, saturated == value ? "" : "saturation");
}

std::vector<std::uint32_t> to_words(std::span<const Color> colors, Scalar scalar) {
  std::vector<std::uint32_t> words;
  words.reserve(4 * colors.size());
  for (const Color& color : colors) {
    for (const double value : color)
      words.push_back(static_cast<std::uint32_t>(from_double(scalar, value)));
  }
  return words;
}

std::vector<Color> from_words(std::span<const std::uint32_t> words, Scalar scalar) {
  std::vector<Color> colors(words.size() / 4);
  for (std::size_t i = 0; i < words.size(); ++i)
    colors[i / 4][i % 4] = to_double(scalar, words[i]);
  return colors;
}

std::optional<Allowed> allowed_fill(const Channel& channel, double value, Scalar scalar) {
  if (std::isnan(value)) return std::nullopt;
  if (channel.encoding == Encoding::unorm || channel.encoding == Encoding::snorm) {
    if (value > 1 || value < (channel.is_signed() ? -1 : 0)) return std::nullopt;
    return normalized_write(channel, value, 1);
  }
  const Allowed allowed = allowed_write(channel, value, scalar);
  if (allowed.aspect == "overflow" || allowed.aspect == "saturation") return std::nullopt;
  return allowed;
}

}  // namespace ref::image
