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
  const QuickUnderflow underflow(x.type != f64);
  out = each(x.count, finish, sleef::sinpi(rests_of(x), x.count), x.inputs[0]);
}

void estimate_cospi(const NumberBlock& x, Block& out) {
  const auto finish = [](double cosine, double input) {
    return std::abs(rest_of(input)) == 0.5 ? 0 : cosine * turn_of(input);
  };
  const QuickUnderflow underflow(x.type != f64);
  out = each(x.count, finish, sleef::cospi(rests_of(x), x.count), x.inputs[0]);
}

/// For each binade of floats, how many half turns its last place is worth, modulo 2, as three
/// doubles. The first two are short enough for their products with a significand to be exact.
struct HalfTurnTable {
  std::array<std::array<double, 256>, 3> parts{};

  HalfTurnTable() {
    MPFR_DECL_INIT(value, 400);
    MPFR_DECL_INIT(two, 2);
    mpfr_set_ui(two, 2, MPFR_RNDN);
    for (int binade = 0; binade < 256; ++binade) {
      mpfr_const_pi(value, MPFR_RNDN);
      mpfr_ui_div(value, 1, value, MPFR_RNDN);
      mpfr_mul_2si(value, value, std::max(binade, 1) - 150, MPFR_RNDN);
      mpfr_fmod(value, value, two, MPFR_RNDN);
      for (std::size_t part = 0; part < parts.size(); ++part) {
        const Bits kept = part == 2 ? ~Bits{0} : ~Bits{0} << 25;
        parts[part][binade] =
            std::bit_cast<double>(std::bit_cast<Bits>(mpfr_get_d(value, MPFR_RNDZ)) & kept);
        mpfr_sub_d(value, value, parts[part][binade], MPFR_RNDN);
      }
    }
  }
};

/// sin(x + quarter_turns * pi/2) of floats. SLEEF would reduce each as if it were any huge double.
Block sine_of_floats(const NumberBlock& x, int quarter_turns) {
  static const HalfTurnTable table;
  const auto reduce = [&parts = table.parts, shift = 0.5 * quarter_turns,
                       is_sine = quarter_turns == 0](double input) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(input));
    const int binade = static_cast<int>(bits >> 23 & 0xFF);
    const double significand = static_cast<int>((bits & 0x7F'FFFF) | (binade == 0 ? 0 : 0x80'0000));
    const double high = significand * parts[0][binade];
    const double middle = significand * parts[1][binade];
    const double whole = std::nearbyint(high + shift + middle);
    const double rest = (high - (whole - shift)) + middle + significand * parts[2][binade];
    const double angle = rest * (is_whole(whole / 2) ? M_PI : -M_PI);
    return (is_sine ? angle * std::copysign(1.0, input) : angle) *
           (std::abs(input) < infinity ? 1 : not_a_number);
  };
  const Block angles = each(x.count, reduce, x.inputs[0]);
  const QuickUnderflow underflow(true);
  return sleef::rough::sin(angles, x.count);
}

/// `for_floats` serves halves too.
Estimate by_type(const Estimate& for_doubles, Block (*for_floats)(const NumberBlock&)) {
  const auto compute = [=](const NumberBlock& x, Block& out) {
    if (x.type == f64) return for_doubles.compute(x, out);
    out = for_floats(x);
  };
  return {compute, for_doubles.error};
}

Block sin_of_floats(const NumberBlock& x) {
  return sine_of_floats(x, 0);
}
Block cos_of_floats(const NumberBlock& x) {
  return sine_of_floats(x, 1);
}
Block tan_of_floats(const NumberBlock& x) {
  return each(x.count, std::divides(), sin_of_floats(x), cos_of_floats(x));
}

}  // namespace

Reference sin() {
  return {by_mpfr(mpfr_sin), by_type(by_sleef(sleef::sin), sin_of_floats)};
}
Reference cos() {
  return {by_mpfr(mpfr_cos), by_type(by_sleef(sleef::cos), cos_of_floats)};
}
Reference tan() {
  return {by_mpfr(mpfr_tan), by_type(identity_near_zero(by_sleef(sleef::tan)), tan_of_floats)};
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
    const QuickUnderflow underflow(x.type != f64);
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
