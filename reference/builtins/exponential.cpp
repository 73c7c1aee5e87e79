#include "reference/builtins/estimate_parts.hpp"

namespace ref::math {
namespace {

/// Below it, the second term of a series is far below a double's precision.
constexpr double tiny = 0x1p-60;
/// Above it, x + 1 and x^2 + 1 are x and x^2, and SLEEF's squares begin to overflow.
constexpr double huge = 0x1p100;

Block magnitudes_of(const NumberBlock& x) {
  return each(
      x.count, [](double value) { return std::abs(value); }, x.inputs[0]);
}

/// For asinh, acosh and log1p, which are log(factor * |x|) for a huge x.
Estimate logarithm_if_huge(const Estimate& estimate, double log_of_factor, bool is_odd) {
  const auto compute = [=](const NumberBlock& x, Block& out) {
    estimate.compute(x, out);
    const Block logarithm = sleef::log(magnitudes_of(x), x.count);
    const auto choose = [=](double value, double input, double log) {
      const bool is_huge = (input > huge) | (is_odd & (input < -huge));
      return is_huge         ? std::copysign(log + log_of_factor, input)
             : input < -huge ? not_a_number
                             : value;
    };
    out = each(x.count, choose, out, x.inputs[0], logarithm);
  };
  return {compute, log_of_factor == 0 ? 1 : 1.6};
}

/// SLEEF's exponential functions overflow a little early.
Estimate doubting_overflow(const Estimate& estimate) {
  return corrected(estimate, 1, [](double value, double x) {
    return (std::abs(value) == infinity) & (std::abs(x) < 711) ? unknown : value;
  });
}

/// A double has the digits to spare for the plain formula.
Block power_of_floats(const NumberBlock& x, const Block& base, const Block& exponent) {
  const auto binades = [](double log, double y) {
    return (log == 0) | (y == 0) ? 0 : log * y * M_LOG2E;
  };
  const auto with_sign = [](double magnitude, double value, double y) {
    const double negative = is_odd(y)                                           ? -magnitude
                            : is_whole(y) | (value == 0) | (value == -infinity) ? magnitude
                                                                                : not_a_number;
    return (std::bit_cast<std::int64_t>(value) < 0) ? negative : magnitude;
  };
  const QuickUnderflow underflow(true);
  const Block logarithm = sleef::rough::log(magnitudes_of(x), x.count);
  return each(x.count, with_sign,
              sleef::rough::exp2(each(x.count, binades, logarithm, exponent), x.count), base,
              exponent);
}

/// SLEEF's pow overflows early too. `base` is the first input, or its magnitude.
Block power(const NumberBlock& x, const Block& base, const Block& exponent) {
  if (x.type != f64) return power_of_floats(x, base, exponent);
  const Block estimate = sleef::pow(base, exponent, x.count);
  const auto doubt = [](double value, double log, double y) {
    return (std::abs(value) == infinity) & (log * y < 711) ? unknown : value;
  };
  return each(x.count, doubt, estimate, sleef::log(magnitudes_of(x), x.count), exponent);
}

/// Where powr differs from pow, it is NaN.
bool is_invalid_powr(double x, double y) {
  const bool has_no_limit =
      (((x == 0) | (x == infinity)) & (y == 0)) | ((x == 1) & (std::abs(y) == infinity));
  return has_no_limit | (x < 0) | std::isnan(x) | std::isnan(y);
}

bool is_invalid_root(double x, double n) {
  return (n == 0) | ((x < 0) & !is_odd(n));
}

Real exact_rootn(const Numbers& x) {
  if (is_invalid_root(x.a, x.b)) return not_a_number;
  const Real root = Real::of(mpfr_pow, Real(std::abs(x.a)), Real(1) / x.b);
  return root * (is_odd(x.b) ? std::copysign(1.0, x.a) : 1);
}

/// |x|^(1/n), corrected for the rounding of 1/n.
void estimate_rootn(const NumberBlock& x, Block& out) {
  const Block magnitude = magnitudes_of(x);
  const Block exponent = each(
      x.count, [](double n) { return 1 / n; }, x.inputs[1]);
  const auto finish = [](double root, double log, double base, double n) {
    const double lost = std::fma(-1 / n, n, 1) / n;
    const double better =
        (std::abs(log) < infinity) & (root < infinity) ? std::fma(root, lost * log, root) : root;
    return is_invalid_root(base, n)          ? not_a_number
           : is_odd(n) & !std::isnan(better) ? std::copysign(better, base)
                                             : better;
  };
  out = each(x.count, finish, power(x, magnitude, exponent), sleef::log(magnitude, x.count),
             x.inputs[0], x.inputs[1]);
}

bool is_gamma_pole(double x) {
  return (x <= 0) & is_whole(x);
}

double sign_of_gamma(double x) {
  return is_gamma_pole(x) ? 0 : (x < 0) & is_odd(std::floor(x)) ? -1 : 1;
}

}  // namespace

Reference exp() {
  return {by_mpfr(mpfr_exp), doubting_overflow(by_sleef(sleef::exp))};
}
Reference exp2() {
  return {by_mpfr(mpfr_exp2), by_sleef(sleef::exp2)};
}
Reference exp10() {
  return {by_mpfr(mpfr_exp10), by_sleef(sleef::exp10, 1.1)};
}
Reference expm1() {
  return {by_mpfr(mpfr_expm1), doubting_overflow(identity_near_zero(by_sleef(sleef::expm1), tiny))};
}

Reference log() {
  return {by_mpfr(mpfr_log), by_sleef(sleef::log)};
}
Reference log2() {
  return {by_mpfr(mpfr_log2), by_sleef(sleef::log2)};
}
Reference log10() {
  return {by_mpfr(mpfr_log10), by_sleef(sleef::log10)};
}
Reference log1p() {
  return {by_mpfr(mpfr_log1p),
          logarithm_if_huge(identity_near_zero(by_sleef(sleef::log1p), tiny), 0, false)};
}

Reference sinh() {
  return {by_mpfr(mpfr_sinh), doubting_overflow(identity_near_zero(by_sleef(sleef::sinh)))};
}
Reference cosh() {
  return {by_mpfr(mpfr_cosh), doubting_overflow(by_sleef(sleef::cosh))};
}
Reference tanh() {
  return {by_mpfr(mpfr_tanh), identity_near_zero(by_sleef(sleef::tanh))};
}
Reference asinh() {
  return {by_mpfr(mpfr_asinh),
          logarithm_if_huge(identity_near_zero(by_sleef(sleef::asinh)), M_LN2, true)};
}
Reference acosh() {
  return {by_mpfr(mpfr_acosh), logarithm_if_huge(by_sleef(sleef::acosh), M_LN2, false)};
}
Reference atanh() {
  return {by_mpfr(mpfr_atanh), identity_near_zero(by_sleef(sleef::atanh))};
}

Reference pow() {
  return {by_mpfr(mpfr_pow),
          {[](const NumberBlock& x, Block& out) { out = power(x, x.inputs[0], x.inputs[1]); }, 1}};
}

Reference powr() {
  const auto exact = [](const Numbers& x) {
    return is_invalid_powr(x.a, x.b) ? Real(not_a_number)
                                     : Real::of(mpfr_pow, Real(std::abs(x.a)), Real(x.b));
  };
  const auto estimate = [](const NumberBlock& x, Block& out) {
    const auto finish = [](double value, double base, double exponent) {
      return is_invalid_powr(base, exponent) ? not_a_number : value;
    };
    out = each(x.count, finish, power(x, magnitudes_of(x), x.inputs[1]), x.inputs[0], x.inputs[1]);
  };
  return {exact, {estimate, 1}};
}

Reference rootn() {
  return {exact_rootn, {estimate_rootn, 2}};
}
Reference cbrt() {
  return {by_mpfr(mpfr_cbrt), by_sleef(sleef::cbrt)};
}
Reference hypot() {
  const auto doubt_if_tiny = [](double value, double /*x*/) {
    return (value != 0) & (value < 0x1p-1000) ? unknown : value;
  };
  return {by_mpfr(mpfr_hypot), corrected(by_sleef(sleef::hypot), 1, doubt_if_tiny)};
}

Reference erf() {
  return {by_mpfr(mpfr_erf), corrected(by_sleef(sleef::erf), 1.5, [](double value, double x) {
            return std::abs(x) < tiny ? x * M_2_SQRTPI : value;
          })};
}

Reference erfc() {
  return {by_mpfr(mpfr_erfc), by_sleef(sleef::erfc, 2)};
}

Reference tgamma() {
  const auto correct = [](double value, double x) {
    const double underflow = sign_of_gamma(x) * 0.0;
    const double in_range = (x > 171) | (x < -170) ? unknown : std::abs(x) < tiny ? 1 / x : value;
    return (x < 0) & is_whole(x) ? not_a_number
           : x > 172             ? infinity
           : x < -190            ? underflow
                                 : in_range;
  };
  return {by_mpfr(mpfr_gamma), corrected(by_sleef(sleef::tgamma), 2, correct)};
}

/// lgamma has no limit, so the estimate only finds the edge cases and ranks the errors.
Reference lgamma() {
  const auto exact = [](const Numbers& x) {
    int sign = 0;
    return Real::of([&](mpfr_ptr out, mpfr_srcptr in,
                        mpfr_rnd_t mode) { return mpfr_lgamma(out, &sign, in, mode); },
                    Real(x.a));
  };
  const auto correct = [](double value, double x) {
    return is_gamma_pole(x) | (x == infinity) ? infinity : (x == 1) | (x == 2) ? 0 : value;
  };
  return {exact, corrected(by_sleef(sleef::lgamma), 1, correct)};
}

Reference gamma_sign() {
  return exactly([](const Numbers& x) { return sign_of_gamma(x.a); });
}

}  // namespace ref::math
