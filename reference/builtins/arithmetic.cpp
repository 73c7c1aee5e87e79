// The functions whose results are exact or correctly rounded.
//
// Rounding a sum, product, quotient or square root to a double first does not change how it rounds
// to a float or a half, since a double has more than twice their precision.
#include <algorithm>

#include "reference/builtins/estimate_parts.hpp"

namespace ref::math {
namespace {

template <class Function>
Reference ieee(BinaryMpfr exact, Function on_doubles) {
  return {by_mpfr(exact), lanewise([=](const Numbers& x) { return on_doubles(x.a, x.b); }, 0.5)};
}

/// For a narrow type, a sum that was rounded may have become a tie that it is not.
double estimate_fma(const Numbers& x) {
  const double sum = std::fma(x.a, x.b, x.c);
  const double product = x.a * x.b;
  const bool is_exact = (sum - product == x.c) & (sum - x.c == product);
  const bool may_be_tie = (std::bit_cast<Bits>(sum) & 0x1FFF'FFFF) == 0x1000'0000;
  const bool is_short = (std::bit_cast<Bits>(sum) & 0x0FFF'FFFF) == 0;
  const bool is_plain_float = (x.type.bits == 32) & (std::abs(sum) >= f32.min_normal());
  const bool is_doubtful =
      (is_plain_float ? may_be_tie : is_short) & !is_exact & (std::abs(sum) < infinity);
  return is_doubtful & (x.type.bits != 64) ? unknown : sum;
}

/// Only for float and double.
double rounded_product(const Numbers& x) {
  return x.type.bits == 64 ? x.a * x.b : static_cast<float>(x.a * x.b);
}

template <class Product>
Reference plus_third(Product product) {
  return {[=](const Numbers& x) { return Real(product(x)) + x.c; },
          lanewise([=](const Numbers& x) { return product(x) + x.c; }, 0.5)};
}

/// One step of Newton's method, on a residual that fma makes exact.
double estimate_rsqrt(const Numbers& x) {
  const double guess = 1 / std::sqrt(x.a);
  const double root = x.a * guess;
  const double residual = std::fma(-root, guess, 1) - std::fma(x.a, guess, -root) * guess;
  return std::isnan(residual) ? guess : std::fma(guess, residual / 2, guess);
}

/// |x| as significand * 2^exponent, with the significand's top bit at 2^52. `x` is finite and not
/// 0.
struct Parts {
  std::uint64_t significand;
  int exponent;

  explicit Parts(double x) {
    const Bits bits = std::bit_cast<Bits>(std::abs(x));
    const int binade = std::max(static_cast<int>(bits >> 52), 1);
    significand = bits - (Bits(binade - 1) << 52);
    const int zeros = std::countl_zero(significand) - 11;
    significand <<= zeros;
    exponent = binade - 1075 - zeros;
  }
};

/// floor(log2 |x|), in a form that vectorises.
double binade_of(double x) {
  const bool is_subnormal = std::abs(x) < f64.min_normal();
  const Bits bits = std::bit_cast<Bits>(std::abs(is_subnormal ? x * 0x1p64 : x));
  return static_cast<int>(bits >> 52) - (is_subnormal ? 1023 + 64 : 1023);
}

bool is_ordinary(double x) {
  return (x != 0) & (std::abs(x) < infinity);
}

/// remquo gives seven bits of the quotient.
constexpr int quotient_period = 128;

/// Of |x| by |y|, with the quotient rounded down.
struct Division {
  double rest;
  double quotient;  ///< Modulo `quotient_period`.
};

/// Long division, 64 bits at a time.
Division divide_doubles(double x, double y) {
  if (!std::isfinite(x) || std::isnan(y) || y == 0) return {not_a_number, 0};
  if (std::abs(x) < std::abs(y)) return {std::abs(x), 0};
  const Parts dividend(x);
  const Parts divisor(y);
  std::uint64_t rest = dividend.significand;
  std::uint64_t quotient = 0;
  int gap = dividend.exponent - divisor.exponent;
  for (int step = gap % 63; gap >= 0; step = 63, gap -= 63) {
    const Wide shifted = Wide{rest} << step;
    const auto digits = static_cast<std::uint64_t>(shifted / divisor.significand);
    rest = static_cast<std::uint64_t>(shifted) - digits * divisor.significand;
    quotient = (quotient << step) + digits;
  }
  return {std::ldexp(static_cast<double>(rest), divisor.exponent),
          static_cast<double>(quotient % quotient_period)};
}

/// Without a branch, so that it vectorises. Each step takes 48 bits off the quotient, and is exact
/// even if its digit is off by one, since a double has room for the rest.
Division divide_floats(double x, double y) {
  const double divisor = std::min(std::abs(y), 0x1p200);  // Above every float, as infinity is.
  const double period = divisor * quotient_period;
  const double inverse = 1 / period;
  const auto step = [=](double rest, double place) {
    return std::fma(-std::nearbyint(rest * (inverse * (1 / place))), period * place, rest);
  };
  double rest = step(step(step(std::abs(x), 0x1p240), 0x1p192), 0x1p144);
  rest = step(step(step(rest, 0x1p96), 0x1p48), 1);
  rest += rest < 0 ? period : 0;
  const double quotient = std::floor(rest / divisor);
  return {std::fma(-quotient, divisor, rest), quotient > 0 ? quotient : 0};
}

/// With the quotient rounded to the nearest, and to even at a tie.
Division to_nearest(Division down, double y) {
  const double above = std::abs(y) - down.rest;
  const double if_tied = down.quotient - 2 * std::floor(down.quotient / 2);
  const double step = above == down.rest ? if_tied : above < down.rest ? 1 : 0;
  const double quotient = down.quotient + step;
  return {step != 0 ? -above : down.rest, quotient < quotient_period ? quotient : 0};
}

/// `result` takes the operands and their `Division`.
template <class Function>
Estimate from_division(Function result) {
  const Estimate of_doubles =
      lanewise([=](const Numbers& x) { return result(x, divide_doubles(x.a, x.b)); }, 0);
  const Estimate of_floats =
      lanewise([=](const Numbers& x) { return result(x, divide_floats(x.a, x.b)); }, 0);
  return {[=](const NumberBlock& x, Block& out) {
    (x.type == f64 ? of_doubles : of_floats).compute(x, out);
  }};
}

double below_one(Scalar type) {
  return 1 - type.epsilon() / 2;
}

double fract_of(const Numbers& x) {
  const double fraction = std::min(x.a - std::floor(x.a), below_one(x.type));
  return (x.a == 0) | (std::abs(x.a) == infinity) ? std::copysign(0.0, x.a) : fraction;
}

/// These overlook one NaN, even a signalling one.
double larger_of(double x, double y) {
  return (x < y) | std::isnan(x) ? y : x;
}
double smaller_of(double x, double y) {
  return (y < x) | std::isnan(x) ? y : x;
}

double next_after(const Numbers& x) {
  const double magnitude = std::abs(x.a);
  const bool moves_outward = (x.a < x.b) == (x.a > 0);
  // The step down from a power of two is that of the binade below.
  const Bits bits = std::bit_cast<Bits>(magnitude) - (moves_outward ? 0 : 1);
  const double step = std::max(std::bit_cast<double>(bits & f64.infinity()), x.type.min_normal()) *
                      x.type.epsilon();
  const double outer = magnitude == x.type.largest() ? infinity : magnitude + step;
  const double inner = magnitude == infinity ? x.type.largest() : magnitude - step;
  const double next = x.a == 0 ? std::copysign(x.type.min_subnormal(), x.b)
                               : std::copysign(moves_outward ? outer : inner, x.a);
  return std::isunordered(x.a, x.b) ? not_a_number : x.a == x.b ? x.b : next;
}

/// The specification leaves a choice for ilogb of 0 and of NaN.
Reference ilogb_with(double for_zero, double for_nan) {
  return exactly([=](const Numbers& x) {
    const double most = std::numeric_limits<std::int32_t>::max();
    return x.a == 0                    ? for_zero
           : std::isnan(x.a)           ? for_nan
           : std::abs(x.a) == infinity ? most
                                       : binade_of(x.a);
  });
}

}  // namespace

Reference add() {
  return ieee(mpfr_add, std::plus());
}
Reference subtract() {
  return ieee(mpfr_sub, std::minus());
}
Reference multiply() {
  return ieee(mpfr_mul, std::multiplies());
}
Reference divide() {
  return ieee(mpfr_div, std::divides());
}
Reference reciprocal() {
  return {[](const Numbers& x) { return Real(1) / x.a; },
          lanewise([](const Numbers& x) { return 1 / x.a; }, 0.5)};
}
Reference negate() {
  return exactly([](const Numbers& x) { return -x.a; });
}
Reference identity() {
  return exactly([](const Numbers& x) { return x.a; });
}

Reference fma() {
  return {[](const Numbers& x) { return Real::of(mpfr_fma, Real(x.a), Real(x.b), Real(x.c)); },
          lanewise([](const Numbers& x) { return estimate_fma(x); }, 0.5)};
}
Reference multiply_then_add() {
  return plus_third([](const Numbers& x) { return rounded_product(x); });
}
Reference flushed_multiply_then_add() {
  return plus_third([](const Numbers& x) {
    return std::abs(x.a * x.b) < x.type.min_normal() ? 0 : rounded_product(x);
  });
}

Reference sqrt() {
  return {by_mpfr(mpfr_sqrt), lanewise([](const Numbers& x) { return std::sqrt(x.a); }, 0.5)};
}
Reference rsqrt() {
  return {[](const Numbers& x) {
            return x.a == 0 ? Real(1 / x.a) : Real::of(mpfr_rec_sqrt, Real(x.a));
          },
          lanewise([](const Numbers& x) { return estimate_rsqrt(x); }, 0.6)};
}
/// Nothing prescribes the sign of rsqrt(-0).
Reference unsigned_rsqrt() {
  return {by_mpfr(mpfr_rec_sqrt),
          lanewise([](const Numbers& x) { return x.a == 0 ? infinity : unknown; }, 0)};
}

Reference fdim() {
  return ieee(mpfr_dim, [](double x, double y) { return x <= y ? 0 : x - y; });
}

Reference ldexp() {
  const auto count_of = [](const Numbers& x) {
    return static_cast<int>(std::clamp(x.b, -5000.0, 5000.0));
  };
  return {[=](const Numbers& x) { return Real::of(mpfr_mul_2si, Real(x.a), long{count_of(x)}); },
          lanewise([=](const Numbers& x) { return std::ldexp(x.a, count_of(x)); }, 0.5)};
}

Reference fract() {
  const auto exact = [](const Numbers& x) {
    const Real difference = Real(x.a) - std::floor(x.a);
    return is_ordinary(x.a) && !is_whole(x.a) && difference < below_one(x.type) ? difference
                                                                                : Real(fract_of(x));
  };
  return {exact, lanewise([](const Numbers& x) { return fract_of(x); }, 0.5)};
}

Reference fmod() {
  return {by_mpfr(mpfr_fmod), from_division([](const Numbers& x, Division down) {
            return std::copysign(down.rest, x.a);
          })};
}
Reference remainder() {
  return {by_mpfr(mpfr_remainder), from_division([](const Numbers& x, Division down) {
            return to_nearest(down, x.b).rest * std::copysign(1.0, x.a);
          })};
}
Reference remquo_quotient() {
  const auto exact = [](const Numbers& x) {
    long quotient = 0;
    const auto divide = [&](mpfr_ptr rest, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
      return mpfr_remquo(rest, &quotient, a, b, mode);
    };
    return Real(Real::of(divide, Real(x.a), Real(x.b)).is_nan()
                    ? 0
                    : static_cast<double>(quotient % quotient_period));
  };
  return {exact, from_division([](const Numbers& x, Division down) {
            // The sum turns -0 into the integer's only zero.
            return to_nearest(down, x.b).quotient * std::copysign(1.0, x.a) *
                       std::copysign(1.0, x.b) +
                   0.0;
          })};
}
double low_quotient_bits(double quotient) {
  return static_cast<double>(static_cast<std::int64_t>(quotient) % quotient_period);
}

Reference ceil() {
  return exactly([](const Numbers& x) { return std::ceil(x.a); });
}
Reference floor() {
  return exactly([](const Numbers& x) { return std::floor(x.a); });
}
Reference trunc() {
  return exactly([](const Numbers& x) { return std::trunc(x.a); });
}
Reference rint() {
  return exactly([](const Numbers& x) { return std::nearbyint(x.a); });
}
Reference round() {
  return exactly([](const Numbers& x) {
    const double whole = std::trunc(x.a);
    return std::abs(x.a - whole) >= 0.5 ? whole + std::copysign(1.0, x.a) : whole;
  });
}
Reference modf() {
  return exactly([](const Numbers& x) {
    return std::copysign(std::abs(x.a) == infinity ? 0 : x.a - std::trunc(x.a), x.a);
  });
}

Reference fabs() {
  return exactly([](const Numbers& x) { return std::abs(x.a); });
}
Reference copysign() {
  return exactly([](const Numbers& x) { return std::copysign(x.a, x.b); });
}
Reference fmax() {
  return exactly([](const Numbers& x) { return larger_of(x.a, x.b); });
}
Reference fmin() {
  return exactly([](const Numbers& x) { return smaller_of(x.a, x.b); });
}
Reference maxmag() {
  return exactly([](const Numbers& x) {
    return std::abs(x.a) > std::abs(x.b)   ? x.a
           : std::abs(x.b) > std::abs(x.a) ? x.b
                                           : larger_of(x.a, x.b);
  });
}
Reference minmag() {
  return exactly([](const Numbers& x) {
    return std::abs(x.a) < std::abs(x.b)   ? x.a
           : std::abs(x.b) < std::abs(x.a) ? x.b
                                           : smaller_of(x.a, x.b);
  });
}

Reference frexp() {
  return exactly([](const Numbers& x) {
    const Bits bits = std::bit_cast<Bits>(std::abs(x.a) < f64.min_normal() ? x.a * 0x1p64 : x.a);
    return is_ordinary(x.a)
               ? std::bit_cast<double>((bits & ~f64.infinity()) | std::bit_cast<Bits>(0.5))
               : x.a;
  });
}
Reference frexp_exponent() {
  return exactly([](const Numbers& x) { return is_ordinary(x.a) ? binade_of(x.a) + 1 : 0; });
}
Reference logb() {
  return exactly([](const Numbers& x) {
    return is_ordinary(x.a) ? binade_of(x.a) : x.a == 0 ? -infinity : std::abs(x.a);
  });
}
Reference ilogb() {
  return ilogb_with(-0x1p31, 0x1p31 - 1);
}
Reference other_ilogb() {
  return ilogb_with(1 - 0x1p31, -0x1p31);
}

Reference nextafter() {
  return exactly([](const Numbers& x) { return next_after(x); });
}
/// Between the two zeros, OpenCL prescribes neither.
Reference nextafter_that_stays() {
  return exactly([](const Numbers& x) { return x.a == x.b ? x.a : next_after(x); });
}
Reference nextafter_without_subnormals() {
  return exactly([](const Numbers& x) {
    const double next = next_after(x);
    return x.a == 0 && next != 0 && !std::isnan(next) ? std::copysign(x.type.min_normal(), next)
                                                      : next;
  });
}

}  // namespace ref::math
