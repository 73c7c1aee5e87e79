#include "reference/builtins/samples.hpp"

#include <algorithm>

namespace ref {
namespace {

std::vector<Bits> with_both_signs(Scalar type, const std::vector<Bits>& magnitudes) {
  std::vector<Bits> values;
  for (const Bits magnitude : magnitudes) {
    const Bits negative = type.is_float() ? magnitude | type.sign_bit() : -magnitude;
    values.insert(values.end(), {magnitude & type.mask(), negative & type.mask()});
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// The first value of each binade. Those of the subnormals and of integers are single bits.
std::vector<Bits> binade_starts(Scalar type) {
  std::vector<Bits> starts;
  const int single_bits = type.is_float() ? type.precision - 1 : type.bits;
  for (int bit = 0; bit < single_bits; ++bit)
    starts.push_back(Bits{1} << bit);
  for (Bits binade = 1; type.is_float() && binade << single_bits < type.infinity(); ++binade) {
    starts.push_back(binade << single_bits);
  }
  return starts;
}

}  // namespace

std::vector<Bits> core_values(Scalar type) {
  if (!type.is_float())
    return with_both_signs(
        type, {0, 1, 2, type.sign_bit() - 1, type.sign_bit(), Bits{1} << type.bits / 2});
  return with_both_signs(
      type, {0, 1, from_double(type, type.min_normal()), from_double(type, 1), type.infinity() - 1,
             type.infinity(), type.infinity() | type.quiet_bit()});
}

std::vector<Bits> special_values(Scalar type) {
  std::vector<Bits> values = core_values(type);
  const auto add_with_neighbours = [&](Bits value) {
    values.insert(values.end(), {value - 1, value, value + 1});
  };
  if (!type.is_float()) {
    for (const int bit : {2, 3, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32}) {
      if (bit < type.bits) add_with_neighbours(Bits{1} << bit);
    }
    values.insert(values.end(), {type.sign_bit() - 2, type.sign_bit() / 2, 0x5555'5555'5555'5555,
                                 0xAAAA'AAAA'AAAA'AAAA});
    return with_both_signs(type, values);
  }
  const double whole = 1 / type.epsilon();  // From here on there are no fractions.
  for (const double value : {type.min_normal(), 0.5, 1.0, whole})
    add_with_neighbours(from_double(type, value));
  for (const double value : {type.epsilon() / 2, 0.25, 1.5, 2.0, 2.5, 3.0, 4.0, 10.0, 2 * whole - 1,
                             2 * whole, 0x1p31, 0x1p63}) {
    values.push_back(from_double(type, value));
  }
  values.insert(values.end(),
                {type.infinity() + 1, type.sign_bit() - 1});  // A signalling NaN, and a full one.
  return with_both_signs(type, values);
}

std::vector<Bits> binade_edges(Scalar type) {
  std::vector<Bits> values;
  for (const Bits start : binade_starts(type))
    values.insert(values.end(), {start - 1, start, start + 1});
  return with_both_signs(type, values);
}

std::vector<Bits> binade_samples(Scalar type, std::uint64_t seed) {
  const Bits widest = type.is_float() ? Bits{1} << (type.precision - 1) : type.sign_bit();
  std::vector<Bits> values;
  for (const Bits start : binade_starts(type))
    values.push_back(start + random_at(seed, start) % std::min(start, widest));
  return with_both_signs(type, values);
}

}  // namespace ref
