// OpenCL C's scalar types as run-time values, and exact conversions of their bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace ref {

/// A value's bits, with zeros above them.
using Bits = std::uint64_t;
/// Holds every value of every integer type, and their sums.
__extension__ using Wide = __int128;

struct Scalar {
  std::string_view name;
  int bits = 0;
  bool is_signed = false;
  int precision = 0;  ///< Of a floating-point type, in bits; 0 for an integer type.

  [[nodiscard]] constexpr bool is_float() const { return precision != 0; }
  [[nodiscard]] constexpr std::size_t size() const { return bits / 8; }
  [[nodiscard]] constexpr Bits mask() const { return ~Bits{0} >> (64 - bits); }
  [[nodiscard]] constexpr Bits sign_bit() const { return Bits{1} << (bits - 1); }
  constexpr bool operator==(const Scalar& other) const {
    return bits == other.bits && is_signed == other.is_signed && precision == other.precision;
  }

  // Integer types

  [[nodiscard]] constexpr Wide least() const { return is_signed ? -Wide{sign_bit()} : 0; }
  [[nodiscard]] constexpr Wide most() const { return is_signed ? sign_bit() - 1 : mask(); }
  /// The value of this type with the same low bits.
  [[nodiscard]] constexpr Wide wrap(Wide value) const {
    const Bits top = static_cast<Bits>(value) << (64 - bits);
    return is_signed ? Wide{static_cast<std::int64_t>(top) >> (64 - bits)}
                     : Wide{top >> (64 - bits)};
  }
  [[nodiscard]] constexpr Wide saturate(Wide value) const {
    return value < least() ? least() : value > most() ? most() : value;
  }

  // Floating-point types

  [[nodiscard]] constexpr int max_exponent() const { return (1 << (bits - precision - 1)) - 1; }
  [[nodiscard]] constexpr int min_exponent() const { return 1 - max_exponent(); }
  [[nodiscard]] constexpr Bits infinity() const {
    return Bits(2 * max_exponent() + 1) << (precision - 1);
  }
  [[nodiscard]] constexpr Bits quiet_bit() const { return Bits{1} << (precision - 2); }
  [[nodiscard]] constexpr double epsilon() const { return power_of_two(1 - precision); }
  [[nodiscard]] constexpr double min_normal() const { return power_of_two(min_exponent()); }
  [[nodiscard]] constexpr double min_subnormal() const { return min_normal() * epsilon(); }
  [[nodiscard]] constexpr double largest() const {
    return (2 - epsilon()) * power_of_two(max_exponent());
  }

  [[nodiscard]] constexpr bool is_nan(Bits value) const {
    return is_float() && (value & ~sign_bit()) > infinity();
  }
  [[nodiscard]] constexpr bool is_subnormal(Bits value) const {
    return is_float() && (value & infinity()) == 0 && (value & ~sign_bit()) != 0;
  }

  /// For the exponents of normal doubles.
  static constexpr double power_of_two(int exponent) {
    return std::bit_cast<double>(Bits(exponent + 1023) << 52);
  }
};

inline constexpr Scalar i8{"char", 8, true}, u8{"uchar", 8};
inline constexpr Scalar i16{"short", 16, true}, u16{"ushort", 16};
inline constexpr Scalar i32{"int", 32, true}, u32{"uint", 32};
inline constexpr Scalar i64{"long", 64, true}, u64{"ulong", 64};
inline constexpr Scalar f16{"half", 16, true, 11}, f32{"float", 32, true, 24},
    f64{"double", 64, true, 53};

inline constexpr std::array integer_types{i8, u8, i16, u16, i32, u32, i64, u64};
inline constexpr std::array float_types{f16, f32, f64};
inline constexpr std::array all_types{i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64};

constexpr Scalar integer_type(int bits, bool is_signed) {
  return integer_types.at(2 * std::countr_zero(static_cast<unsigned>(bits / 8)) +
                          (is_signed ? 0 : 1));
}

enum class Rounding { nearest_even, toward_zero, upward, downward };

inline double half_to_double(std::uint16_t half) {
  const Bits magnitude = half & 0x7FFF;
  const Bits widened = magnitude << 42;
  const Bits subnormal = std::bit_cast<Bits>(static_cast<int>(magnitude) * 0x1p-24);
  const Bits bits = magnitude < 0x400     ? subnormal
                    : magnitude >= 0x7C00 ? widened | f64.infinity()
                                          : widened + (Bits{1023 - 15} << 52);
  return std::bit_cast<double>(bits | Bits{half} >> 15 << 63);
}

/// `from_double(f16, value)` in a form that vectorises.
inline Bits nearest_half(double value) {
  const double magnitude = std::min(0x1p16, std::abs(value));
  const Bits field = std::bit_cast<Bits>(std::max(magnitude, f16.min_normal())) >> 52;
  const auto per_last_place = std::bit_cast<double>((2 * 1023 + 10 - field) << 52);
  // The leading bit adds one to the exponent's field, and so does a carry.
  const Bits bits =
      ((field - (1023 - 14)) << 10) + static_cast<int>(std::nearbyint(magnitude * per_last_place));
  return bits | (std::isnan(value) ? f16.quiet_bit() : 0) | std::bit_cast<Bits>(value) >> 63 << 15;
}

/// Exact, except for 64-bit integers. A NaN keeps its sign.
inline double to_double(Scalar type, Bits value) {
  if (type == f64) return std::bit_cast<double>(value);
  if (type == f32) return std::bit_cast<float>(static_cast<std::uint32_t>(value));
  if (type == f16) return half_to_double(static_cast<std::uint16_t>(value));
  return static_cast<double>(type.wrap(value));
}

/// The value of a floating-point type that ±significand * 2^exponent rounds to.
Bits round_to(Scalar type, bool negative, std::uint64_t significand, int exponent,
              Rounding rounding);

/// For an integer type, `value` is a whole number, and is saturated.
Bits from_double(Scalar type, double value, Rounding rounding = Rounding::nearest_even);

inline double rounded(Scalar type, double value) {
  return to_double(type, from_double(type, value));
}

}  // namespace ref
