#include "reference/builtins/scalar.hpp"

#include <algorithm>

namespace ref {

Bits round_to(Scalar type, bool negative, std::uint64_t significand, int exponent,
              Rounding rounding) {
  const Bits sign = negative ? type.sign_bit() : 0;
  if (significand == 0) return sign;
  const int zeros = std::countl_zero(significand);
  significand <<= zeros;
  const int top = exponent + 63 - zeros;  // The exponent of the leading bit.
  const int binade = std::clamp(top, type.min_exponent(), type.max_exponent() + 1);
  const int dropped = 64 - type.precision + std::max(binade - top, 0);

  // What is dropped becomes a fraction of the last place, with 2^63 for a half.
  constexpr std::uint64_t half = std::uint64_t{1} << 63;
  const std::uint64_t kept = dropped < 64 ? significand >> dropped : 0;
  const std::uint64_t fraction = dropped <= 64 ? significand << (64 - dropped) : 1;
  const bool is_nearest = rounding == Rounding::nearest_even;
  const bool is_outward = rounding == (negative ? Rounding::downward : Rounding::upward);
  const bool goes_up = is_nearest ? (fraction | (kept & 1)) > half : is_outward && fraction != 0;

  // The leading bit of `kept` adds one to the exponent's field, and so does a carry.
  const Bits magnitude =
      (Bits(binade - type.min_exponent()) << (type.precision - 1)) + kept + (goes_up ? 1 : 0);
  return sign | std::min(magnitude, type.infinity() - (is_nearest || is_outward ? 0 : 1));
}

Bits from_double(Scalar type, double value, Rounding rounding) {
  if (!type.is_float()) {
    const double bounded = std::isnan(value) ? 0 : std::clamp(value, -0x1p65, 0x1p65);
    return static_cast<Bits>(type.saturate(static_cast<Wide>(bounded))) & type.mask();
  }
  const bool negative = std::signbit(value);
  if (!std::isfinite(value)) {
    return (negative ? type.sign_bit() : 0) | type.infinity() |
           (std::isnan(value) ? type.quiet_bit() : 0);
  }
  const Bits bits = std::bit_cast<Bits>(std::abs(value));
  const int binade = std::max(static_cast<int>(bits >> 52), 1);
  return round_to(type, negative, bits - (Bits(binade - 1) << 52), binade - 1075, rounding);
}

}  // namespace ref
