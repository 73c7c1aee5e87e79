// SLEEF's functions on doubles, a block at a time. Some miss their stated accuracy at the ends of
// their range, which trigonometric.cpp and exponential.cpp correct.
#pragma once

#include "reference/builtins/column.hpp"

// UNARY or BINARY(name, SLEEF's suffix for the accuracy)
#define REF_SLEEF_FUNCTIONS(UNARY, BINARY) \
  UNARY(acos, u10)                         \
  UNARY(acosh, u10)                        \
  UNARY(asin, u10)                         \
  UNARY(asinh, u10)                        \
  UNARY(atan, u10)                         \
  UNARY(atanh, u10)                        \
  UNARY(cbrt, u10)                         \
  UNARY(cos, u10)                          \
  UNARY(cosh, u10)                         \
  UNARY(cospi, u05)                        \
  UNARY(erf, u10)                          \
  UNARY(erfc, u15)                         \
  UNARY(exp, u10)                          \
  UNARY(exp10, u10)                        \
  UNARY(exp2, u10)                         \
  UNARY(expm1, u10)                        \
  UNARY(lgamma, u10)                       \
  UNARY(log, u10)                          \
  UNARY(log10, u10)                        \
  UNARY(log1p, u10)                        \
  UNARY(log2, u10)                         \
  UNARY(sin, u10)                          \
  UNARY(sinh, u10)                         \
  UNARY(sinpi, u05)                        \
  UNARY(tan, u10)                          \
  UNARY(tanh, u10)                         \
  UNARY(tgamma, u10)                       \
  BINARY(atan2, u10)                       \
  BINARY(hypot, u05)                       \
  BINARY(pow, u10)
#define REF_ROUGH_SLEEF_FUNCTIONS(UNARY) UNARY(log, u35) UNARY(sin, u35) UNARY(exp2, u35)

namespace ref::sleef {

#define REF_DECLARE_UNARY(name, accuracy) Block name(const Block& x, std::size_t count);
#define REF_DECLARE_BINARY(name, accuracy) \
  Block name(const Block& x, const Block& y, std::size_t count);
REF_SLEEF_FUNCTIONS(REF_DECLARE_UNARY, REF_DECLARE_BINARY)

/// Within 3.5 ULP, and quicker.
namespace rough {
REF_ROUGH_SLEEF_FUNCTIONS(REF_DECLARE_UNARY)
}
#undef REF_DECLARE_UNARY
#undef REF_DECLARE_BINARY

}  // namespace ref::sleef
