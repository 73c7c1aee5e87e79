// OpenCL C, Conversion Rules: what a read may make of a channel, and what a write may store in one.
#pragma once

#include <optional>

#include "reference/image/texels.hpp"

namespace ref::image {

/// Red, green, blue and alpha. A double holds every int, uint, half and float.
using Color = std::array<double, 4>;

struct Allowed {
  double low = 0;  ///< Both ends are NaN if any NaN is right.
  double high = 0;
  bool may_flush = false;     ///< A zero of either sign is right too.
  bool keeps_sign = false;    ///< Even that of a zero.
  std::string_view aspect{};  ///< The special rule that applies, if any, such as "nan".

  [[nodiscard]] bool contains(double value) const;
};

using AllowedColor = std::array<Allowed, 4>;

/// How a kernel sees the colours of an image.
struct ColorType {
  Scalar scalar = f32;  ///< f32, f16, i32 or u32
  double ulps = 1.5;    ///< The error of reading a normalised channel; 2 in the embedded profile.
};

/// The type that suits `format`: f32, i32 or u32.
Scalar natural_scalar(const Format& format);

/// The integer or floating-point number that the bits of a channel are, before any scaling.
double stored_value(const Channel& channel, std::uint32_t code);

Allowed allowed_read(const Channel& channel, std::uint32_t code, const ColorType& type);
AllowedColor allowed_read(const Texels& texels, std::size_t index, const ColorType& type);
AllowedColor border_color(const Format& format);

/// The stored values that writing `value`, of type `scalar`, may leave in `channel`.
Allowed allowed_write(const Channel& channel, double value, Scalar scalar);
/// The text gives a fill no rounding mode, and no result for a colour that the channel cannot hold.
std::optional<Allowed> allowed_fill(const Channel& channel, double value, Scalar scalar);

/// Numbers as kernels exchange them: each one's bits in a word of its own.
std::vector<std::uint32_t> to_words(std::span<const Color> colors, Scalar scalar);
std::vector<Color> from_words(std::span<const std::uint32_t> words, Scalar scalar);

}  // namespace ref::image
