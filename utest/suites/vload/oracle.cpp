#include "utest/suites/vload/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace utest::vload {
namespace {

constexpr double smallest_normal_half = 0x1p-14;

bool is_subnormal(double value, double smallest_normal) {
  return value != 0 && std::abs(value) < smallest_normal;
}

bool is_nan(std::uint64_t bits, const Element& element) {
  if (element.size == sizeof(cl_half)) return (bits & 0x7FFF) > 0x7C00;
  return std::isnan(Value{{element.kind, element.size}, bits}.as_double());
}

void add(std::vector<std::uint64_t>& results, std::uint64_t result) {
  if (std::ranges::count(results, result) == 0) results.push_back(result);
}

}  // namespace

Oracle::Oracle(const Form& form, const Device& device) : form_(form) {
  if (!form.builtin.converts) return;
  cl_device_fp_config single = 0;
  check_call(
      clGetDeviceInfo(device.id(), CL_DEVICE_SINGLE_FP_CONFIG, sizeof single, &single, nullptr),
      "clGetDeviceInfo");
  // The embedded profile may flush subnormal halves, and its default mode may be round to zero.
  const bool is_embedded = !device.capabilities().full_profile;
  may_flush_halves_ = is_embedded;
  may_round_to_zero_ =
      is_embedded && form.rounding.suffix.empty() && (single & CL_FP_ROUND_TO_NEAREST) == 0;
  // Edge Case Behavior in Flush to Zero Mode. Doubles always have subnormals.
  may_flush_operands_ = form.in_lanes.size == sizeof(float) && (single & CL_FP_DENORM) == 0;
}

std::vector<std::uint64_t> Oracle::allowed(std::uint64_t operand) const {
  if (!form_.builtin.converts) return {operand};
  return form_.is_store() ? allowed_halves(operand) : allowed_floats(static_cast<cl_half>(operand));
}

bool Oracle::accepts(std::uint64_t operand, std::uint64_t result) const {
  if (!form_.builtin.converts) return result == operand;
  const Element& from = form_.is_store() ? form_.in_lanes : form_.in_memory;
  const Element& to = form_.is_store() ? form_.in_memory : form_.in_lanes;
  if (is_nan(operand, from)) return is_nan(result, to);
  return std::ranges::count(allowed(operand), result) != 0;
}

std::vector<std::uint64_t> Oracle::allowed_floats(cl_half half) const {
  const float value = cl_half_to_float(half);
  std::vector<std::uint64_t> results = {Value::of(value).bits};
  if (may_flush_halves_ && is_subnormal(value, smallest_normal_half)) {
    add(results, Value::of(0.0F).bits);
    add(results, Value::of(-0.0F).bits);
  }
  return results;
}

std::vector<std::uint64_t> Oracle::allowed_halves(std::uint64_t operand) const {
  const double value = Value{{ValueType::Kind::floating, form_.in_lanes.size}, operand}.as_double();
  std::vector<std::uint64_t> results = {cl_half_from_double(value, form_.rounding.mode)};
  if (may_round_to_zero_) add(results, cl_half_from_double(value, CL_HALF_RTZ));
  if ((may_flush_halves_ && is_subnormal(value, smallest_normal_half)) ||
      (may_flush_operands_ && is_subnormal(value, std::numeric_limits<float>::min()))) {
    add(results, 0x0000);
    add(results, 0x8000);  // The sign of a flushed zero is undefined.
  }
  return results;
}

}  // namespace utest::vload
