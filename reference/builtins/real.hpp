// Real numbers with far more precision than a double, through MPFR.
#pragma once

#include <cstdint>  // Before mpfr.h, which then declares the functions on intmax_t.

#include <mpfr.h>

#include "reference/builtins/scalar.hpp"

namespace ref {

/// Inexact results are rounded to odd. So a Real is a short number only if the exact result is
/// that number, it is zero or infinite only if that is, and rounding it again is right in any mode.
class Real {
 public:
  Real(double value = 0);  // NOLINT: every double is one.
  Real(const Real& other);
  Real& operator=(const Real& other);

  /// The result of an MPFR function, given the arguments between its result and its rounding mode.
  template <class Function, class... Arguments>
  static Real of(Function function, const Arguments&... arguments) {
    Real result;
    result.round_to_odd(function(result.value_, unwrapped(arguments)..., MPFR_RNDZ));
    return result;
  }
  static Real pi();

  [[nodiscard]] bool is_nan() const { return mpfr_nan_p(value_) != 0; }
  [[nodiscard]] bool is_infinite() const { return mpfr_inf_p(value_) != 0; }
  [[nodiscard]] bool is_zero() const { return mpfr_zero_p(value_) != 0; }
  [[nodiscard]] bool is_negative() const { return mpfr_signbit(value_) != 0; }

  [[nodiscard]] Real abs() const { return of(mpfr_abs, *this); }
  /// Removes the rounding errors of a few steps from a result that may be a short number.
  [[nodiscard]] Real snapped() const;
  [[nodiscard]] Bits rounded_to(Scalar type, Rounding rounding = Rounding::nearest_even) const;
  [[nodiscard]] double to_double() const { return mpfr_get_d(value_, MPFR_RNDN); }
  /// The gap between the type's values here. At a power of two it is the smaller of the two gaps.
  [[nodiscard]] Real ulp_in(Scalar type) const;

  friend Real operator+(const Real& a, const Real& b) { return of(mpfr_add, a, b); }
  friend Real operator-(const Real& a, const Real& b) { return of(mpfr_sub, a, b); }
  friend Real operator*(const Real& a, const Real& b) { return of(mpfr_mul, a, b); }
  friend Real operator/(const Real& a, const Real& b) { return of(mpfr_div, a, b); }
  friend bool operator==(const Real& a, const Real& b) {
    return mpfr_equal_p(a.value_, b.value_) != 0;
  }
  friend bool operator<(const Real& a, const Real& b) {
    return mpfr_less_p(a.value_, b.value_) != 0;
  }
  friend bool operator<=(const Real& a, const Real& b) {
    return mpfr_lessequal_p(a.value_, b.value_) != 0;
  }

 private:
  static constexpr int precision = 127;  // With one more bit, MPFR leaves its code for two words.

  static mpfr_srcptr unwrapped(const Real& real) { return real.value_; }
  static auto unwrapped(const auto& other) { return other; }
  void round_to_odd(int ternary);

  std::array<mp_limb_t, 16 / sizeof(mp_limb_t)> limbs_{};
  mpfr_t value_;
};

}  // namespace ref
