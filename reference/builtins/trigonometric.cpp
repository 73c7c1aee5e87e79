#include "reference/builtins/estimate_parts.hpp"

namespace ref::math {
namespace {

/// `estimate` times a constant, which is held as the sum of two doubles.
Estimate times(const Estimate& estimate, const Real& constant, double error) {
  const double high = constant.to_double();
  const double low = (constant - high).to_double();
  return corrected(estimate, error, [=](double value, double /*input*/) {
    const double product = std::fma(value, high, value * low);
    return (product != 0) & (std::abs(value) < infinity) ? product : value * high;
  });
}

/// An ULP of the angle is up to 4/pi ULP of the quotient, which is then rounded.
Reference over_pi(const Reference& angle) {
  return {[exact = angle.exact](const Numbers& x) { return (exact(x) / Real::pi()).snapped(); },
          times(angle.estimate, Real(1) / Real::pi(), 2)};
}

Reference scaled(const Real& factor) {
  return {[=](const Numbers& x) { return factor * x.a; }, times(identity().estimate, factor, 1)};
}

// x is n + r for a whole n and |r| <= 1/2, exactly. sinpi and cospi change sign with each n.

double rest_of(double x) {
  return x - std::nearbyint(x);
}
double turn_of(double x) {
  return is_odd(std::nearbyint(x)) ? -1 : 1;
}

Real sin_of_pi_times(double fraction) {
  return Real::of(mpfr_sin, Real::pi() * fraction).snapped();
}

Real exact_sinpi(const Numbers& x) {
  if (rest_of(x.a) == 0) return std::copysign(0.0, x.a);
  return sin_of_pi_times(rest_of(x.a)) * turn_of(x.a);
}

Real exact_cospi(const Numbers& x) {
  const Real to_zero = Real(0.5) - std::abs(rest_of(x.a));
  if (to_zero.is_zero()) return 0;
  return Real::of(mpfr_sin, Real::pi() * to_zero).snapped() * turn_of(x.a);
}

Block rests_of(const NumberBlock& x) {
  return each(x.count, rest_of, x.inputs[0]);
}

void estimate_sinpi(const NumberBlock& x, Block& out) {
  const auto finish = [](double sine, double input) {
    // SLEEF loses the low half of its sums where they are subnormal.
    const double value = std::abs(input) < 0x1p-900 ? input * M_PI : sine * turn_of(input);
    return rest_of(input) == 0 ? std::copysign(0.0, input) : value;
  };
  out = each(x.count, finish, sleef::sinpi(rests_of(x), x.count), x.inputs[0]);
}

void estimate_cospi(const NumberBlock& x, Block& out) {
  const auto finish = [](double cosine, double input) {
    return std::abs(rest_of(input)) == 0.5 ? 0 : cosine * turn_of(input);
  };
  out = each(x.count, finish, sleef::cospi(rests_of(x), x.count), x.inputs[0]);
}

}  // namespace

Reference sin() {
  return {by_mpfr(mpfr_sin), by_sleef(sleef::sin)};
}
Reference cos() {
  return {by_mpfr(mpfr_cos), by_sleef(sleef::cos)};
}
Reference tan() {
  return {by_mpfr(mpfr_tan), identity_near_zero(by_sleef(sleef::tan))};
}

Reference sinpi() {
  return {exact_sinpi, {estimate_sinpi, 1}};
}
Reference cospi() {
  return {exact_cospi, {estimate_cospi, 1}};
}

/// The quotient has just the zeros and infinities that are prescribed.
Reference tanpi() {
  const auto estimate = [](const NumberBlock& x, Block& out) {
    Block cosine;
    estimate_sinpi(x, out);
    estimate_cospi(x, cosine);
    out = each(x.count, std::divides(), out, cosine);
  };
  return {[](const Numbers& x) { return (exact_sinpi(x) / exact_cospi(x)).snapped(); },
          {estimate, 2.6}};
}

Reference asin() {
  return {by_mpfr(mpfr_asin), by_sleef(sleef::asin)};
}
Reference acos() {
  return {by_mpfr(mpfr_acos), by_sleef(sleef::acos)};
}
Reference atan() {
  return {by_mpfr(mpfr_atan), by_sleef(sleef::atan)};
}

Reference atan2() {
  const auto estimate = [](const NumberBlock& x, Block& out) {
    // Only the ratio counts, and SLEEF fails where the larger operand is very large or small.
    const auto factor_for = [](double y, double x) {
      const double larger = std::max(std::abs(y), std::abs(x));
      return larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
    };
    const auto finish = [](double angle, double y, double x) {
      const double ratio = y / x;
      return (x > 0) & (std::abs(ratio) < 0x1p-40) ? ratio : angle;
    };
    const Block factor = each(x.count, factor_for, x.inputs[0], x.inputs[1]);
    const Block angle =
        sleef::atan2(each(x.count, std::multiplies(), x.inputs[0], factor),
                     each(x.count, std::multiplies(), x.inputs[1], factor), x.count);
    out = each(x.count, finish, angle, x.inputs[0], x.inputs[1]);
  };
  return {by_mpfr(mpfr_atan2), {estimate, 1}};
}

Reference asinpi() {
  return over_pi(asin());
}
Reference acospi() {
  return over_pi(acos());
}
Reference atanpi() {
  return over_pi(atan());
}
Reference atan2pi() {
  return over_pi(atan2());
}

Reference degrees() {
  return scaled(Real(180) / Real::pi());
}
Reference radians() {
  return scaled(Real::pi() / 180);
}

}  // namespace ref::math
