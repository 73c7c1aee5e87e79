#include "utest/piglit/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace utest::piglit {
namespace {

struct FloatFormat {
  int digits;
  int min_exponent;  ///< Of the smallest normal number.
};

FloatFormat format_of(const Type& type) {
  if (type.scalar.size == sizeof(double)) return {.digits = 53, .min_exponent = -1022};
  if (type.scalar.size == sizeof(float)) return {.digits = 24, .min_exponent = -126};
  return {.digits = 11, .min_exponent = -14};
}

/// The gap to the next number away from zero, which at a power of two is the larger gap.
double one_ulp(double expected, FloatFormat format) {
  return std::ldexp(1.0, std::max(std::ilogb(expected), format.min_exponent) - format.digits + 1);
}

Deviation floating_deviation(const KernelArgument& output, double actual, double expected) {
  const Slack& slack = output.slack;
  const bool in_ulp = slack.distance == 0;
  Deviation deviation{.limit = in_ulp ? static_cast<double>(slack.steps) : slack.distance,
                      .in_ulp = in_ulp};
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return deviation;
  if (!std::isfinite(actual) || !std::isfinite(expected)) {
    deviation.error = std::numeric_limits<double>::infinity();
  } else {
    deviation.error = std::abs(actual - expected);
    if (in_ulp) deviation.error /= one_ulp(expected, format_of(output.type));
  }
  return deviation;
}

/// In integers, since a double cannot tell large longs apart.
std::uint64_t integer_distance(const Value& a, const Value& b) {
  if (a.type.kind == ValueType::Kind::unsigned_integer) {
    return std::max(a.bits, b.bits) - std::min(a.bits, b.bits);
  }
  return static_cast<std::uint64_t>(std::max(a.as_signed(), b.as_signed())) -
         static_cast<std::uint64_t>(std::min(a.as_signed(), b.as_signed()));
}

Deviation deviation_of(const KernelArgument& output, const Value& actual, const Value& expected) {
  if (output.type.is_floating()) {
    return floating_deviation(output, actual.as_double(), expected.as_double());
  }
  return {.error = static_cast<double>(integer_distance(actual, expected)),
          .limit = static_cast<double>(output.slack.steps)};
}

std::uint64_t poison_bits(std::uint8_t pattern, const Type& type) {
  std::uint64_t bits = 0;
  std::memset(&bits, pattern, type.scalar.size);
  return bits;
}

bool is_poison(std::uint64_t bits, const Type& type) {
  return std::ranges::any_of(
      poison_patterns, [&](std::uint8_t pattern) { return bits == poison_bits(pattern, type); });
}

std::string position_of(const KernelArgument& output, std::size_t lane) {
  const std::size_t element = lane / output.type.lanes;
  const std::size_t width = output.image.width;
  const std::string place = output.kind == KernelArgument::Kind::image
                                ? fmt::format("x {}, y {}", element % width, element / width)
                                : fmt::format("element {}", element);
  if (output.type.lanes == 1) return place;
  return fmt::format("{}, lane {}", place, lane % output.type.lanes);
}

void describe(const KernelArgument& output, std::size_t lane, std::uint64_t bits,
              Finding& finding) {
  const Value expected = value_of(output.bits_of(lane), output.type);
  finding.position = position_of(output, lane);
  finding.allowed = {expected};
  finding.actual = value_of(bits, output.type);
  const Deviation deviation = deviation_of(output, *finding.actual, expected);
  if (deviation.limit != 0 && std::isfinite(deviation.error)) finding.deviation = deviation;
}

}  // namespace

bool accepts_anything(const KernelArgument& output) {
  return output.type.is_floating() && output.slack.steps >> format_of(output.type).digits != 0;
}

bool accepts(const KernelArgument& output, std::size_t lane, std::uint64_t bits) {
  if (bits == output.bits_of(lane) || accepts_anything(output)) return true;
  const Value actual = value_of(bits, output.type);
  const Value expected = value_of(output.bits_of(lane), output.type);
  if (!output.type.is_floating()) return integer_distance(actual, expected) <= output.slack.steps;
  const Deviation deviation = deviation_of(output, actual, expected);
  return deviation.error <= deviation.limit;
}

Bytes poison_for(const KernelArgument& output) {
  Bytes poison(output.size_in_bytes(), poison_patterns[0]);
  const std::uint64_t usual = poison_bits(poison_patterns[0], output.type);
  for (std::size_t lane = 0; lane < output.lane_count(); ++lane) {
    if (!accepts(output, lane, usual)) continue;
    std::memset(&poison[output.offset_of(lane)], poison_patterns[1], output.type.scalar.size);
  }
  return poison;
}

std::optional<Finding> compare_output(const KernelArgument& output, const Bytes& actual) {
  Finding finding{.kind = FindingKind::wrong_value,
                  .subject = fmt::format("argument {}", output.index),
                  .total = output.lane_count()};
  for (std::size_t lane = 0; lane < finding.total; ++lane) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &actual[output.offset_of(lane)], output.type.scalar.size);
    if (accepts(output, lane, bits)) continue;
    if (is_poison(bits, output.type)) ++finding.poisoned;
    if (++finding.wrong == 1) describe(output, lane, bits, finding);
  }
  if (finding.wrong == 0) return std::nullopt;
  return finding;
}

}  // namespace utest::piglit
