#include "reference/builtins/relaxed_limits.hpp"

#include "reference/builtins/estimate_parts.hpp"

namespace ref::relaxed {
namespace {

constexpr Limit coarse = ulps(8192);
/// exp and log err by a few ULP of 1 or 2^-21, which a difference near zero lays bare.
constexpr Limit coarse_near_zero = absolute(0x1p-20, 8192);
constexpr double sine_error = 0x1p-11;

bool is_within(double x, double bound) {
  return (std::abs(x) >= 1 / bound) & (std::abs(x) <= bound);
}
/// The option also rules out results that overflow.
bool fits(double log2_of_result) {
  return log2_of_result < 127.9;
}
bool is_normal(double x) {
  return std::abs(x) >= f32.min_normal();
}

bool is_divisible(const Numbers& x) {
  return is_within(x.a, 0x1p62) & is_within(x.b, 0x1p62);
}

/// sin(x) * (1 / cos(x)), where each of the two may be off by `error`. The angle is `factor` times
/// an input of at most `highest`.
void tangent_limits(const NumberBlock& x, double factor, double highest, double error,
                    LimitBlock& limits) {
  const Block& inputs = x.inputs[0];
  const Block angles = math::each(
      x.count, [=](double input) { return std::abs(input) <= highest ? input * factor : 0; },
      inputs);
  const QuickUnderflow underflow(true);
  const Block cosines = sleef::cos(angles, x.count);
  for_lanes(x.count, [&, highest, error](std::size_t i) {
    const double cosine = std::abs(cosines[i]);
    const double tangent = std::sqrt(1 - cosine * cosine) / cosine;
    const double quotient_error = error * (1 + tangent) / (cosine - error);
    limits.set(i, only_if((std::abs(inputs[i]) <= highest) & (cosine > 4 * error),
                          absolute(1.01 * quotient_error, 8192)));
  });
}

/// In exp2(y * log2(x)), log2's absolute error near 1 is multiplied by y.
void power_limits(const NumberBlock& x, bool takes_negative_base, LimitBlock& limits) {
  const Block& bases = x.inputs[0];
  const Block& exponents = x.inputs[1];
  const Block logarithms =
      sleef::rough::log(math::each(
                            x.count, [](double base) { return std::abs(base); }, bases),
                        x.count);
  const double lowest_base = takes_negative_base ? -math::infinity : 0;
  for_lanes(x.count, [&, lowest_base](std::size_t i) {
    const double base = bases[i];
    const double exponent = exponents[i];
    const bool is_real = (base > 0) | ((base > lowest_base) & math::is_whole(exponent));
    const bool is_defined = is_real & is_normal(base) & (std::abs(exponent) <= 0x1p16);
    const double from_logarithm = is_within(base, 2) ? 8 * std::abs(exponent) : 0;
    limits.set(i, only_if(is_defined & fits(exponent * logarithms[i] * M_LOG2E + 0.1),
                          ulps(8192 + from_logarithm)));
  });
}

/// The formulas that cancel are allowed only away from zero.
Limit hyperbolic(double x) {
  return either(std::abs(x) <= 0x1p-10, coarse, coarse_near_zero);
}

Limit exponential(double x, double log2_of_base, Limit usual) {
  return only_if(fits(x * log2_of_base), ulps(usual.ulps + std::floor(std::abs(2 * x))));
}

}  // namespace

constinit const LimitRule reciprocal = lanewise_limit(
    [](const Numbers& x, Limit usual) { return only_if(is_within(x.a, 0x1p126), usual); });
constinit const LimitRule divide =
    lanewise_limit([](const Numbers& x, Limit usual) { return only_if(is_divisible(x), usual); });
constinit const LimitRule multiply_add = lanewise_limit([](const Numbers& x, Limit usual) {
  return only_if(std::abs(x.a * x.b) + std::abs(x.c) < 0x1p127, usual);
});

constinit const LimitRule sin_or_cos = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= M_PI, absolute(sine_error));
});
constinit const LimitRule sinpi_or_cospi = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= 1, absolute(sine_error));
});
constinit const LimitRule tan = [](const NumberBlock& x, Limit /*usual*/, LimitBlock& limits) {
  tangent_limits(x, 1, M_PI, sine_error, limits);
};
/// x * M_PI_F is rounded too, and may just pass pi.
constinit const LimitRule tanpi = [](const NumberBlock& x, Limit /*usual*/, LimitBlock& limits) {
  tangent_limits(x, M_PI, std::nextafter(1.0, 0.0), sine_error + 0x1p-21, limits);
};

constinit const LimitRule asin_or_acos = lanewise_limit(
    [](const Numbers& x, Limit /*usual*/) { return only_if(std::abs(x.a) <= 1, ulps(4096)); });
constinit const LimitRule asinpi_or_acospi = lanewise_limit(
    [](const Numbers& x, Limit /*usual*/) { return only_if(std::abs(x.a) <= 1, coarse); });
constinit const LimitRule atan =
    lanewise_limit([](const Numbers& /*x*/, Limit /*usual*/) { return ulps(4096); });
constinit const LimitRule atanpi =
    lanewise_limit([](const Numbers& /*x*/, Limit /*usual*/) { return coarse; });
/// atan's 4096 ULP may count double after the division's rounding crosses a power of two.
constinit const LimitRule atan2 = lanewise_limit(
    [](const Numbers& x, Limit /*usual*/) { return only_if(is_divisible(x), ulps(8192 + 8)); });
/// An ULP of the angle is up to 4/pi ULP of the quotient.
constinit const LimitRule atan2pi = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  return only_if(is_divisible(x), ulps((8192 + 8) * 4 / M_PI + 2));
});

/// The formula for tanh is inf / inf beyond that range, which is also the domain of the other two.
constinit const LimitRule sinh_or_tanh = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= 88, hyperbolic(x.a));
});
constinit const LimitRule cosh = lanewise_limit(
    [](const Numbers& x, Limit /*usual*/) { return only_if(std::abs(x.a) <= 88, coarse); });
/// x + sqrt(x * x + 1) cancels for a negative x.
constinit const LimitRule asinh = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  const double cancellation = x.a < 0 ? 1 + x.a * x.a : 1;
  return only_if((x.a >= -16) & (x.a < 0x1p63), absolute(0x1p-19 * cancellation, 8192));
});
/// Just above 1, the rounding of x * x moves the square root by up to 2^-14.
constinit const LimitRule acosh = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  return only_if((x.a >= 1) & (x.a < 0x1p63), absolute(0x1p-13, 8192));
});
constinit const LimitRule atanh = lanewise_limit(
    [](const Numbers& x, Limit /*usual*/) { return only_if(std::abs(x.a) < 1, hyperbolic(x.a)); });

constinit const LimitRule exp =
    lanewise_limit([](const Numbers& x, Limit usual) { return exponential(x.a, M_LOG2E, usual); });
constinit const LimitRule exp2 =
    lanewise_limit([](const Numbers& x, Limit usual) { return exponential(x.a, 1, usual); });
constinit const LimitRule exp10 = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  return only_if(fits(x.a * M_LN10 / M_LN2) & (x.a > -1e37), coarse);
});
constinit const LimitRule expm1 = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  return only_if(fits(x.a * M_LOG2E), coarse_near_zero);
});
constinit const LimitRule log = lanewise_limit([](const Numbers& x, Limit usual) {
  return only_if(x.a >= f32.min_normal(),
                 either((x.a >= 0.5) & (x.a <= 2), absolute(0x1p-21), usual));
});
constinit const LimitRule log1p = lanewise_limit(
    [](const Numbers& x, Limit /*usual*/) { return only_if(x.a > -1, coarse_near_zero); });

constinit const LimitRule pow = [](const NumberBlock& x, Limit /*usual*/, LimitBlock& limits) {
  power_limits(x, true, limits);
};
constinit const LimitRule powr = [](const NumberBlock& x, Limit /*usual*/, LimitBlock& limits) {
  power_limits(x, false, limits);
};
constinit const LimitRule rootn = lanewise_limit([](const Numbers& x, Limit /*usual*/) {
  const bool is_real = (x.b != 0) & ((x.a > 0) | (std::trunc(x.b / 2) != x.b / 2));
  return only_if(is_real & is_within(x.a, 0x1p126), coarse);
});
constinit const LimitRule cbrt = lanewise_limit(
    [](const Numbers& x, Limit /*usual*/) { return only_if(is_normal(x.a), coarse); });

}  // namespace ref::relaxed
