// The arithmetic helpers of the classic API.
#include <bit>
#include <cmath>
#include <limits>

#include "utest_helper.hpp"
// This one must follow the configuration of the Khronos headers.
#include <CL/cl_half.h>

float as_float(uint32_t bits) {
  return std::bit_cast<float>(bits);
}

uint32_t as_uint(float value) {
  return std::bit_cast<uint32_t>(value);
}

float cl_FLT_ULP(float value) {
  using Limits = std::numeric_limits<float>;
  if (!std::isfinite(value)) return Limits::quiet_NaN();
  if (!std::isnormal(value)) return Limits::denorm_min();
  return std::ldexp(Limits::epsilon(), std::ilogb(value));
}

int cl_INT_ULP(int /*value*/) {
  return 0;
}

float select_ulpsize(float fast_math, float strict) {
  const char* setting = std::getenv("OCL_STRICT_CONFORMANCE");
  return setting != nullptr && std::string_view(setting) == "0" ? fast_math : strict;
}

uint32_t __half_to_float(uint16_t half, bool* is_infinite, bool* is_plus_infinity) {
  const float value = cl_half_to_float(half);
  if (is_infinite != nullptr) *is_infinite = std::isinf(value);
  if (is_plus_infinity != nullptr) *is_plus_infinity = std::isinf(value) && value > 0;
  return as_uint(value);
}

uint16_t __float_to_half(uint32_t bits) {
  return cl_half_from_float(as_float(bits), CL_HALF_RTE);
}

double time_subtract(timeval* stop, timeval* start, timeval* difference) {
  timeval elapsed{};
  timersub(stop, start, &elapsed);
  if (elapsed.tv_sec < 0) return -1;
  if (difference != nullptr) *difference = elapsed;
  return static_cast<double>(elapsed.tv_sec) * 1e3 + static_cast<double>(elapsed.tv_usec) / 1e3;
}
