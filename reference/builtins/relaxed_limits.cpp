#include "reference/builtins/relaxed_limits.hpp"

namespace ref::relaxed {
namespace {

constexpr Limit coarse = ulps(8192);
/// exp and log err by a few ULP of 1 or 2^-21, which a difference near zero lays bare.
constexpr Limit coarse_near_zero = absolute(0x1p-20, 8192);
constexpr double sine_error = 0x1p-11;

Limit only_if(bool is_defined, Limit limit) {
  return is_defined ? limit : undefined;
}
bool is_within(double x, double bound) {
  return std::abs(x) >= 1 / bound && std::abs(x) <= bound;
}
/// The option also rules out results that overflow.
bool fits(double log2_of_result) {
  return log2_of_result < 127.9;
}
bool is_normal(double x) {
  return std::abs(x) >= f32.min_normal();
}

/// sin(x) * (1 / cos(x)), where each of the two may be off by `error`.
Limit tangent(double angle, double error) {
  const double cosine = std::abs(std::cos(angle));
  const double quotient_error = error * (1 + std::abs(std::tan(angle))) / (cosine - error);
  return only_if(std::abs(angle) <= M_PI && cosine > 4 * error,
                 absolute(1.01 * quotient_error, 8192));
}

/// The formulas that cancel are allowed only away from zero.
Limit hyperbolic(double x) {
  return std::abs(x) <= 0x1p-10 ? coarse : coarse_near_zero;
}

Limit exponential(double x, double log2_of_base, Limit usual) {
  return only_if(fits(x * log2_of_base), ulps(usual.ulps + std::floor(std::abs(2 * x))));
}

}  // namespace

Limit reciprocal(const Numbers& x, Limit usual) {
  return only_if(is_within(x.a, 0x1p126), usual);
}
Limit divide(const Numbers& x, Limit usual) {
  return only_if(is_within(x.a, 0x1p62) && is_within(x.b, 0x1p62), usual);
}
Limit multiply_add(const Numbers& x, Limit usual) {
  return only_if(std::abs(x.a * x.b) + std::abs(x.c) < 0x1p127, usual);
}

Limit sin_or_cos(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= M_PI, absolute(sine_error));
}
Limit sinpi_or_cospi(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= 1, absolute(sine_error));
}
Limit tan(const Numbers& x, Limit /*usual*/) {
  return tangent(x.a, sine_error);
}
/// x * M_PI_F is rounded too, and may just pass pi.
Limit tanpi(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) < 1, tangent(x.a * M_PI, sine_error + 0x1p-21));
}

Limit asin_or_acos(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= 1, ulps(4096));
}
Limit asinpi_or_acospi(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= 1, coarse);
}
Limit atan(const Numbers& /*x*/, Limit /*usual*/) {
  return ulps(4096);
}
Limit atanpi(const Numbers& /*x*/, Limit /*usual*/) {
  return coarse;
}
/// atan's 4096 ULP may count double after the division's rounding crosses a power of two.
Limit atan2(const Numbers& x, Limit /*usual*/) {
  return divide(x, ulps(8192 + 8));
}
/// An ULP of the angle is up to 4/pi ULP of the quotient.
Limit atan2pi(const Numbers& x, Limit /*usual*/) {
  return divide(x, ulps((8192 + 8) * 4 / M_PI + 2));
}

/// The formula for tanh is inf / inf beyond that range, which is also the domain of the other two.
Limit sinh_or_tanh(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= 88, hyperbolic(x.a));
}
Limit cosh(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) <= 88, coarse);
}
/// x + sqrt(x * x + 1) cancels for a negative x.
Limit asinh(const Numbers& x, Limit /*usual*/) {
  const double cancellation = x.a < 0 ? 1 + x.a * x.a : 1;
  return only_if(x.a >= -16 && x.a < 0x1p63, absolute(0x1p-19 * cancellation, 8192));
}
/// Just above 1, the rounding of x * x moves the square root by up to 2^-14.
Limit acosh(const Numbers& x, Limit /*usual*/) {
  return only_if(x.a >= 1 && x.a < 0x1p63, absolute(0x1p-13, 8192));
}
Limit atanh(const Numbers& x, Limit /*usual*/) {
  return only_if(std::abs(x.a) < 1, hyperbolic(x.a));
}

Limit exp(const Numbers& x, Limit usual) {
  return exponential(x.a, M_LOG2E, usual);
}
Limit exp2(const Numbers& x, Limit usual) {
  return exponential(x.a, 1, usual);
}
Limit exp10(const Numbers& x, Limit /*usual*/) {
  return only_if(fits(x.a * M_LN10 / M_LN2) && x.a > -1e37, coarse);
}
Limit expm1(const Numbers& x, Limit /*usual*/) {
  return only_if(fits(x.a * M_LOG2E), coarse_near_zero);
}
Limit log(const Numbers& x, Limit usual) {
  return only_if(x.a > 0 && is_normal(x.a), x.a >= 0.5 && x.a <= 2 ? absolute(0x1p-21) : usual);
}
Limit log1p(const Numbers& x, Limit /*usual*/) {
  return only_if(x.a > -1, coarse_near_zero);
}

/// In exp2(y * log2(x)), log2's absolute error near 1 is multiplied by y.
Limit pow(const Numbers& x, Limit /*usual*/) {
  const bool is_real = x.a > 0 || std::trunc(x.b) == x.b;
  const bool is_defined = is_real && is_normal(x.a) && std::abs(x.b) <= 0x1p16;
  const double from_logarithm = is_within(x.a, 2) ? 8 * std::abs(x.b) : 0;
  return only_if(is_defined && fits(x.b * std::log2(std::abs(x.a)) + 0.1),
                 ulps(8192 + from_logarithm));
}
Limit powr(const Numbers& x, Limit usual) {
  return only_if(x.a > 0, pow(x, usual));
}
Limit rootn(const Numbers& x, Limit /*usual*/) {
  const bool is_real = x.b != 0 && (x.a > 0 || std::fmod(x.b, 2) != 0);
  return only_if(is_real && is_within(x.a, 0x1p126), coarse);
}
Limit cbrt(const Numbers& x, Limit /*usual*/) {
  return only_if(is_normal(x.a), coarse);
}

}  // namespace ref::relaxed
