#include "reference/builtins/conversion.hpp"

#include <algorithm>

#include "reference/builtins/bit_oracle.hpp"
#include "reference/builtins/math_references.hpp"

namespace ref {
namespace {

void integer_to_integer(const Conversion& conversion, BitBlock& block) {
  const Scalar from = conversion.from;
  // Both ends of the common range are values of the source type. A bias puts those in unsigned
  // order.
  const Bits bias = from.is_signed ? i64.sign_bit() : 0;
  const Bits least = static_cast<Bits>(from.saturate(conversion.to.least())) ^ bias;
  const Bits most = static_cast<Bits>(from.saturate(conversion.to.most())) ^ bias;
  const Bits sign = from.is_signed ? from.sign_bit() : 0;
  const auto biased = [=, in = block.inputs[0].data()](std::size_t i) {
    return ((in[i] ^ sign) - sign) ^ bias;
  };

  fill_lanes(block.outputs[0].data(), block.count,
             [=, saturates = conversion.saturates](std::size_t i) {
               return (saturates ? std::clamp(biased(i), least, most) : biased(i)) ^ bias;
             });
  // C99 leaves it to the implementation what an out-of-range value becomes in a signed type.
  if (conversion.saturates || !conversion.to.is_signed) return;
  fill_lanes(block.is_undefined.data(), block.count, [=](std::size_t i) {
    return static_cast<Bits>((biased(i) < least) | (biased(i) > most));
  });
}

void integer_to_float(const Conversion& conversion, BitBlock& block) {
  const Rounding rounding =
      conversion.rounding.value_or(block.arithmetic.of(conversion.to).rounding);
  const Bits sign = conversion.from.is_signed ? conversion.from.sign_bit() : 0;
  for (std::size_t i = 0; i < block.count; ++i) {
    const bool negative = (block.inputs[0][i] & sign) != 0;
    const Bits extended = (block.inputs[0][i] ^ sign) - sign;
    block.outputs[0][i] =
        round_to(conversion.to, negative, negative ? -extended : extended, 0, rounding);
  }
}

/// The largest double that is not above the type's largest value.
double highest_double(Scalar type) {
  return to_double(f64, round_to(f64, false, type.most(), 0, Rounding::toward_zero));
}

void float_to_integer(const Conversion& conversion, BitBlock& block) {
  Lanes<double> values;
  decode(block.columns[0], block.count, values);
  const auto least = static_cast<double>(conversion.to.least());
  const double highest = highest_double(conversion.to);
  const auto most = static_cast<Bits>(conversion.to.most());

  const auto convert = [&](auto to_whole) {
    fill_lanes(block.outputs[0].data(), block.count, [=, &values](std::size_t i) {
      const double whole =
          std::clamp(std::isnan(values[i]) ? 0 : to_whole(values[i]), least, highest);
      const auto magnitude = static_cast<Bits>(std::abs(whole));
      return values[i] > highest ? most : whole < 0 ? -magnitude : magnitude;
    });
  };
  const Rounding rounding = conversion.rounding.value_or(Rounding::toward_zero);
  if (rounding == Rounding::nearest_even) convert([](double x) { return std::nearbyint(x); });
  if (rounding == Rounding::toward_zero) convert([](double x) { return std::trunc(x); });
  if (rounding == Rounding::upward) convert([](double x) { return std::ceil(x); });
  if (rounding == Rounding::downward) convert([](double x) { return std::floor(x); });

  // Without saturation, the result for an operand out of range is implementation-defined.
  if (!conversion.saturates) {
    fill_lanes(block.is_undefined.data(), block.count, [=, &values](std::size_t i) {
      return static_cast<Bits>(!((values[i] >= least) & (values[i] <= highest)));
    });
  } else if (!block.arithmetic.saturates_nan_to_zero) {
    fill_lanes(block.is_undefined.data(), block.count,
               [&values](std::size_t i) -> Bits { return std::isnan(values[i]); });
  }
}

class HardValues {
 public:
  explicit HardValues(Scalar type) : type_(type) {}

  /// The value of the type that is nearest to significand * 2^exponent, its neighbours, and their
  /// negatives.
  void add_around(std::uint64_t significand, int exponent) {
    if (type_.is_float()) {
      const Bits nearest = round_to(type_, false, significand, exponent, Rounding::nearest_even);
      if (nearest == 0 || nearest >= type_.infinity()) return;
      for (const Bits value : {nearest - 1, nearest, nearest + 1})
        values_.insert(values_.end(), {value, value | type_.sign_bit()});
    } else if (exponent >= 0 && exponent < 64 && Wide{significand} << exponent <= type_.most()) {
      const Bits exact = significand << exponent;
      for (const Bits value : {exact - 1, exact, exact + 1})
        values_.insert(values_.end(), {value & type_.mask(), -value & type_.mask()});
    }
  }

  std::vector<Bits> take() { return std::move(values_); }

 private:
  Scalar type_;
  std::vector<Bits> values_;
};

std::vector<Bits> hard_values(Scalar from, Scalar to) {
  HardValues values(from);
  if (!to.is_float()) {
    for (const Bits limit : {static_cast<Bits>(to.most()), static_cast<Bits>(-to.least())}) {
      values.add_around(limit, 0);
      for (const int halves : {-1, 1, 2})
        values.add_around(2 * limit + halves, -1);
    }
    // Ties that round down and up to even, in each binade.
    for (int binade = 0; binade < std::min(to.bits, from.precision); ++binade) {
      for (const Bits halves : {1, 3})
        values.add_around((Bits{2} << binade) + halves, -1);
    }
    return values.take();
  }

  const Bits one = Bits{1} << to.precision;  // In halves of the last place.
  const int lowest = to.min_exponent() - to.precision;
  for (int exponent = std::max(lowest, -160);
       exponent <= std::min(to.max_exponent(), 128) - to.precision; ++exponent) {
    for (const Bits tie : {one + 1, one + 3, 2 * one - 1})
      values.add_around(tie, exponent);
  }
  for (int bit = 0; bit < to.precision; ++bit) {
    for (const Bits subnormal_tie : {(Bits{2} << bit) - 1, (Bits{2} << bit) + 1})
      values.add_around(subnormal_tie, lowest);
  }
  return values.take();
}

}  // namespace

Operation operation_of(const Conversion& conversion, std::string expression) {
  const Scalar from = conversion.from;
  const Scalar to = conversion.to;
  Operation operation{.expression = std::move(expression),
                      .arguments = {{.type = from, .special_values = hard_values(from, to)}},
                      .results = {{to}}};
  // A double holds every value of the other types, and rounds many at a time.
  if (to.is_float() && (from.is_float() || from.bits < 64)) {
    set_oracle(operation, from.is_float() ? from : to, [=](Arithmetic& arithmetic) {
      if (conversion.is_storage)
        arithmetic.to_change(f16) = {.flushes = arithmetic.embedded,
                                     .rounding = arithmetic.of(f32).rounding};
      return std::vector{
          FloatOutput{.reference = math::identity(), .rounding = conversion.rounding}};
    });
    return operation;
  }
  const auto convert = from.is_float() ? float_to_integer
                       : to.is_float() ? integer_to_float
                                       : integer_to_integer;
  set_oracle(operation, {.compute = [=](BitBlock& block) { convert(conversion, block); },
                         .is_arithmetic = true});
  return operation;
}

}  // namespace ref
