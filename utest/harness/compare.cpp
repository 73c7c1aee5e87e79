#include "utest/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "utest/harness/evidence.hpp"

namespace utest {
namespace {

bool is_nan(const Value& value) {
  return std::isnan(value.as_double());
}

bool is_poison(const Value& value) {
  const std::size_t unused_bits = 64 - 8 * value.type.size;
  return std::ranges::any_of(poison_patterns, [&](std::uint64_t byte) {
    return value.bits == byte * 0x0101'0101'0101'0101 >> unused_bits;
  });
}

std::string position_of(std::size_t index, std::size_t total, const Subject& subject) {
  if (subject.width == 0) return total == 1 ? "" : fmt::format("index {}", index);
  const std::size_t channels = std::max<std::size_t>(subject.channels.size(), 1);
  const std::size_t pixel = index / channels;
  const std::string place = fmt::format("x {}, y {}", pixel % subject.width, pixel / subject.width);
  if (subject.channels.empty()) return place;
  return fmt::format("{}, channel {}", place, subject.channels[index % channels]);
}

/// The gap between neighbours at `exact`. At a power of two it is the smaller of the two gaps.
template <class Float>
double gap_at(double exact) {
  using Limits = std::numeric_limits<Float>;
  int exponent = 0;
  const double fraction = std::frexp(std::abs(exact), &exponent);
  if (fraction == 0.5) --exponent;
  if (fraction == 0) exponent = Limits::min_exponent;
  exponent = std::clamp(exponent, Limits::min_exponent, Limits::max_exponent);
  return std::ldexp(1.0, exponent - Limits::digits);
}

template <class Float>
double error_in_ulp(double actual, double exact) {
  if (!std::isinf(actual)) return std::abs(actual - exact) / gap_at<Float>(exact);
  // Overflow is legal where a finite result beyond the range would have met the limit.
  constexpr double largest = std::numeric_limits<Float>::max();
  const double gap = gap_at<Float>(exact);
  const double short_of_largest = largest - (actual > 0 ? exact : -exact);
  return std::max(0.0, (short_of_largest + gap_at<Float>(largest)) / gap);
}

double error_of(const Value& actual, const Value& expected, bool in_ulp) {
  const double got = actual.as_double();
  const double exact = expected.as_double();
  if (got == exact || (std::isnan(got) && std::isnan(exact))) return 0;
  if (std::isnan(got) || !std::isfinite(exact)) return std::numeric_limits<double>::infinity();
  if (!in_ulp) return std::abs(got - exact);
  return actual.type.size == sizeof(float) ? error_in_ulp<float>(got, exact)
                                           : error_in_ulp<double>(got, exact);
}

Value nearest(ValueType type, const Value& value) {
  if (type == value.type) return value;
  if (type.kind == ValueType::Kind::floating)
    return type.size == sizeof(float) ? Value::of(static_cast<float>(value.as_double()))
                                      : Value::of(value.as_double());
  const auto bits = static_cast<std::uint64_t>(std::llround(value.as_double()));
  return {type, bits & (~std::uint64_t{0} >> (64 - 8 * type.size))};
}

/// Counts the values that `is_wrong`, and describes the first.
template <class Judge>
std::optional<Finding> find_wrong(Numbers actual, Numbers expected, const Subject& subject,
                                  Judge is_wrong, std::optional<std::size_t>& first_wrong) {
  Finding finding{.kind = FindingKind::wrong_value, .subject = subject.name};
  if (actual.size() != expected.size()) {
    finding.subject = "the length of " + subject.name;
    finding.allowed = {Value::of(expected.size())};
    finding.actual = Value::of(actual.size());
    finding.wrong = finding.total = 1;
    if (evidence::listener != nullptr) evidence::listener->unlinked();
    return finding;
  }
  const bool same_type = actual.type() == expected.type();
  if (actual.size() == 0 ||
      (same_type &&
       std::memcmp(actual.bytes().data(), expected.bytes().data(), actual.bytes().size()) == 0)) {
    return std::nullopt;
  }
  finding.total = actual.size();
  for (std::size_t i = 0; i < finding.total; ++i) {
    if (same_type && actual.bits(i) == expected.bits(i)) continue;
    const Value got = actual[i];
    if (!is_wrong(i, got, expected[i], finding)) continue;
    if (is_poison(got)) ++finding.poisoned;
    if (++finding.wrong > 1) continue;
    first_wrong = i;
    finding.position = position_of(i, finding.total, subject);
    finding.allowed = {expected[i]};
    finding.actual = got;
    if (subject.inputs) finding.inputs = subject.inputs(i);
  }
  if (finding.wrong == 0) return std::nullopt;
  return finding;
}

}  // namespace

Tolerance absolute(double limit) {
  return {[limit](std::size_t) { return limit; }, false};
}

Tolerance ulp(double limit) {
  return {[limit](std::size_t) { return limit; }, true};
}

std::optional<Finding> compare_exact(Numbers actual, Numbers expected, const Subject& subject) {
  if (actual.type() != expected.type()) {
    throw std::invalid_argument("an exact comparison needs values of one type: " + subject.name);
  }
  const auto is_wrong = [](std::size_t, const Value& got, const Value& wanted, Finding&) {
    return !(is_nan(got) && is_nan(wanted));  // Their bits are known to differ.
  };
  std::optional<std::size_t> first;
  std::optional<Finding> finding = find_wrong(actual, expected, subject, is_wrong, first);
  if (evidence::listener != nullptr && actual.size() == expected.size())
    evidence::listener->compared(actual, expected, first);
  return finding;
}

std::optional<Finding> compare_near(Numbers actual, Numbers expected, const Tolerance& tolerance,
                                    const Subject& subject) {
  const ValueType type = actual.type();
  if (type.kind != ValueType::Kind::floating && (tolerance.in_ulp || type.size > 4)) {
    throw std::invalid_argument("this tolerance does not suit the integers of " + subject.name);
  }
  const auto is_wrong = [&](std::size_t index, const Value& got, const Value& wanted,
                            Finding& finding) {
    const Deviation deviation{error_of(got, wanted, tolerance.in_ulp), tolerance.limit(index),
                              tolerance.in_ulp};
    if (deviation.error <= deviation.limit) return false;
    if (!finding.deviation) finding.deviation = deviation;
    return true;
  };
  std::optional<std::size_t> first;
  std::optional<Finding> finding = find_wrong(actual, expected, subject, is_wrong, first);
  if (evidence::listener != nullptr && first) {
    const Value wanted = expected[*first];
    const auto is_right = [&](const Value& value) {
      return error_of(value, wanted, tolerance.in_ulp) <= tolerance.limit(*first);
    };
    evidence::listener->wrong_element(actual.bytes(), *first * type.size, actual[*first],
                                      evidence::accepted_by(nearest(type, wanted), is_right));
  }
  return finding;
}

}  // namespace utest
