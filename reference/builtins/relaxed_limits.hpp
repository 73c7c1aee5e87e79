// The table "ULP Values for Single-Precision Built-in Math Functions With Unsafe Math
// Optimizations". Where it allows a derived implementation, the limit here covers both that
// formula's error and the 8192 ULP of any other; where the formula breaks down, none is asserted.
#pragma once

#include "reference/builtins/float_function.hpp"

namespace ref::relaxed {

using Rule = Limit(const Numbers&, Limit usual);

Rule reciprocal, divide, multiply_add;
Rule sin_or_cos, sinpi_or_cospi, tan, tanpi;
Rule asin_or_acos, asinpi_or_acospi, atan, atanpi, atan2, atan2pi;
Rule sinh_or_tanh, cosh, asinh, acosh, atanh;
Rule exp, exp2, exp10, expm1, log, log1p;
Rule pow, powr, rootn, cbrt;

}  // namespace ref::relaxed
