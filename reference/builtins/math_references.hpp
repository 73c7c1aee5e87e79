// The math functions' exact values and their estimates, with the edge cases that C99's Annex F and
// OpenCL's "Additional Requirements Beyond C99 TC2" prescribe.
#pragma once

#include "reference/builtins/float_function.hpp"

namespace ref::math {

// trigonometric.cpp
Reference sin(), cos(), tan(), sinpi(), cospi(), tanpi();
Reference asin(), acos(), atan(), atan2(), asinpi(), acospi(), atanpi(), atan2pi();
Reference degrees(), radians();

// exponential.cpp
Reference exp(), exp2(), exp10(), expm1(), log(), log2(), log10(), log1p();
Reference sinh(), cosh(), tanh(), asinh(), acosh(), atanh();
Reference pow(), powr(), rootn(), cbrt(), hypot();
Reference erf(), erfc(), tgamma(), lgamma(), gamma_sign();

// arithmetic.cpp
Reference add(), subtract(), multiply(), divide(), reciprocal(), negate(), identity();
Reference fma(), multiply_then_add(), flushed_multiply_then_add();
Reference sqrt(), rsqrt(), unsigned_rsqrt(), fdim(), ldexp(), fract();
Reference fmod(), remainder(), remquo_quotient();
Reference ceil(), floor(), trunc(), rint(), round(), modf();
Reference fabs(), copysign(), fmax(), fmin(), maxmag(), minmag();
Reference frexp(), frexp_exponent(), logb(), ilogb(), other_ilogb();
Reference nextafter(), nextafter_that_stays(), nextafter_without_subnormals();

/// Keeps what remquo must get right of a quotient: its sign and its low seven bits.
double low_quotient_bits(double quotient);

}  // namespace ref::math
