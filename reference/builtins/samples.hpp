// Single values for an operand: the special ones, and random ones.
#pragma once

#include <vector>

#include "reference/builtins/scalar.hpp"

namespace ref {

/// The few on which most depends: zeros, ones, the type's limits, infinities and NaN.
std::vector<Bits> core_values(Scalar type);
/// Those and a few dozen more, for crossing with each other.
std::vector<Bits> special_values(Scalar type);
/// Each power of two and its neighbours, with either sign.
std::vector<Bits> binade_edges(Scalar type);
/// One value of each sign in each binade.
std::vector<Bits> binade_samples(Scalar type, std::uint64_t seed);

/// The random number at any place of a sequence: the output function of SplitMix64.
inline std::uint64_t random_at(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t z = seed + index * 0x9E37'79B9'7F4A'7C15;
  z = (z ^ (z >> 30)) * 0xBF58'476D'1CE4'E5B9;
  z = (z ^ (z >> 27)) * 0x94D0'49BB'1331'11EB;
  return z ^ (z >> 31);
}

// Random bits are nearly always a huge or tiny number. So these two keep the bits in a quarter of
// the samples, and give the others an everyday size.

/// Eight more random bits.
inline Bits choice_from(std::uint64_t random) {
  return random * 0x2545'F491'4F6C'DD1D >> 56;
}

inline Bits float_sample(Scalar type, std::uint64_t random, Bits choice) {
  // 8 or 28 binades around 1. A half has 30.
  const Bits from_one = (choice & 2) != 0 ? (choice >> 5) - 4 : ((choice >> 2) * 7 >> 4) - 14;
  const Bits binade = type.max_exponent() + from_one;
  const Bits everyday = (random & ~type.infinity()) | binade << (type.precision - 1);
  return ((choice & 3) == 0 ? random : everyday) & type.mask();
}

inline Bits integer_sample(Scalar type, std::uint64_t random) {
  const Bits choice = choice_from(random);
  const Bits shift = 64 - type.bits + ((choice & 3) == 0 ? 0 : (choice >> 2) & (type.bits - 1));
  return (type.is_signed ? static_cast<Bits>(static_cast<std::int64_t>(random) >> shift)
                         : random >> shift) &
         type.mask();
}

inline Bits sample(Scalar type, std::uint64_t random) {
  return type.is_float() ? float_sample(type, random, choice_from(random))
                         : integer_sample(type, random);
}

}  // namespace ref
