#include "reference/builtins/real.hpp"

#include <algorithm>

namespace ref {

Real::Real(double value) {
  mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, precision, limbs_.data());
  mpfr_set_d(value_, value, MPFR_RNDN);
}

Real::Real(const Real& other) : Real() {
  *this = other;
}

Real& Real::operator=(const Real& other) {  // NOLINT: MPFR allows a number to be set to itself.
  mpfr_set(value_, other.value_, MPFR_RNDN);
  return *this;
}

Real Real::pi() {
  return of(mpfr_const_pi);
}

void Real::round_to_odd(int ternary) {
  if (ternary == 0 || mpfr_min_prec(value_) == precision) return;
  if (is_negative()) {
    mpfr_nextbelow(value_);
  } else {
    mpfr_nextabove(value_);
  }
}

Real Real::snapped() const {
  MPFR_DECL_INIT(shorter, precision - 8);
  mpfr_set(shorter, value_, MPFR_RNDN);
  Real result;
  mpfr_set(result.value_, shorter, MPFR_RNDN);
  return result;
}

Bits Real::rounded_to(Scalar type, Rounding rounding) const {
  if (!type.is_float() || mpfr_regular_p(value_) == 0) return from_double(type, to_double());
  // The top 64 bits, of which the last also stands for all below it.
  const long exponent = mpfr_get_exp(value_);
  const Real scaled = of(mpfr_mul_2si, abs(), 64 - exponent);
  const std::uint64_t top =
      mpfr_get_uj(scaled.value_, MPFR_RNDZ) | (mpfr_integer_p(scaled.value_) != 0 ? 0 : 1);
  return round_to(type, is_negative(), top,
                  static_cast<int>(std::clamp(exponent, -5000L, 5000L)) - 64, rounding);
}

Real Real::ulp_in(Scalar type) const {
  long binade = type.min_exponent();
  if (!is_zero()) binade = mpfr_get_exp(value_) - (mpfr_min_prec(value_) == 1 ? 2 : 1);
  binade = std::clamp<long>(binade, type.min_exponent(), type.max_exponent());
  return of(mpfr_mul_2si, Real(1), binade + 1 - type.precision);
}

}  // namespace ref
