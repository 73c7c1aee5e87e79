// The table "ULP Values for Single-Precision Built-in Math Functions With Unsafe Math
// Optimizations". Where it allows a derived implementation, the limit here covers both that
// formula's error and the 8192 ULP of any other; where the formula breaks down, none is asserted.
#pragma once

#include "reference/builtins/limit.hpp"

namespace ref::relaxed {

extern const LimitRule reciprocal, divide, multiply_add;
extern const LimitRule sin_or_cos, sinpi_or_cospi, tan, tanpi;
extern const LimitRule asin_or_acos, asinpi_or_acospi, atan, atanpi, atan2, atan2pi;
extern const LimitRule sinh_or_tanh, cosh, asinh, acosh, atanh;
extern const LimitRule exp, exp2, exp10, expm1, log, log1p;
extern const LimitRule pow, powr, rootn, cbrt;

}  // namespace ref::relaxed
