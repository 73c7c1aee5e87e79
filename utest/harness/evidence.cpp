#include "utest/harness/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "utest/test.hpp"

namespace utest::evidence {
namespace {

/// Numbers the values of a type in their order.
class Ranking {
 public:
  explicit Ranking(ValueType type)
      : type_(type), sign_(std::uint64_t{1} << (8 * type.size - 1)), mask_(sign_ | (sign_ - 1)) {}

  [[nodiscard]] bool is_float() const { return type_.kind == ValueType::Kind::floating; }

  [[nodiscard]] std::uint64_t rank_of(std::uint64_t bits) const {
    if (type_.kind == ValueType::Kind::unsigned_integer) return bits;
    return is_float() && (bits & sign_) != 0 ? ~bits & mask_ : bits ^ sign_;
  }
  [[nodiscard]] Value at(std::uint64_t rank) const {
    if (type_.kind == ValueType::Kind::unsigned_integer) return {type_, rank};
    return {type_, is_float() && (rank & sign_) == 0 ? ~rank & mask_ : rank ^ sign_};
  }

  [[nodiscard]] std::uint64_t lowest() const { return mask_ - highest(); }
  [[nodiscard]] std::uint64_t highest() const {
    if (!is_float()) return mask_;
    const int fraction_bits = type_.size == 2 ? 10 : type_.size == 4 ? 23 : 52;
    return mask_ >> fraction_bits << fraction_bits;
  }
  [[nodiscard]] Value nan() const { return at(mask_); }

 private:
  ValueType type_;
  std::uint64_t sign_;
  std::uint64_t mask_;
};

/// The rank nearest to `limit` that is still right, going out from the right rank `start`.
std::uint64_t edge(std::uint64_t start, std::uint64_t limit,
                   const std::function<bool(std::uint64_t)>& is_right) {
  const bool is_upwards = limit > start;
  const auto at = [&](std::uint64_t steps) { return is_upwards ? start + steps : start - steps; };
  std::uint64_t right = 0;
  std::uint64_t furthest = is_upwards ? limit - start : start - limit;
  while (right < furthest) {
    // Steps double before they halve, so that a wrong value nearby is not jumped over.
    const std::uint64_t next = right + std::min(right + 1, (furthest - right - 1) / 2 + 1);
    if (is_right(at(next))) {
      right = next;
    } else {
      furthest = next - 1;
    }
  }
  return at(right);
}

}  // namespace

Allowed exactly(const Value& value) {
  return between(value, value);
}

Allowed between(const Value& low, const Value& high) {
  return {.spans = {{low, high}}};
}

bool expect_between(Test& t, const NamedValue& actual, std::int32_t low, std::int32_t high,
                    std::string_view claim, Location where) {
  const bool holds = low <= actual.value.as_signed() && actual.value.as_signed() <= high;
  if (!holds && listener != nullptr)
    listener->wrong_value(actual.value, between(Value::of(low), Value::of(high)));
  return t.expect(holds, claim, {actual}, where);
}

Allowed accepted_by(const Value& expected, const std::function<bool(const Value&)>& is_right) {
  const Ranking ranking(expected.type);
  std::vector<std::uint64_t> starts;
  if (!std::isnan(expected.as_double())) starts.push_back(ranking.rank_of(expected.bits));
  std::vector<std::uint64_t> zeros{ranking.rank_of(0)};
  if (ranking.is_float()) zeros.push_back(zeros.front() - 1);
  starts.insert(starts.end(), zeros.begin(), zeros.end());
  starts.insert(starts.end(), {ranking.lowest(), ranking.highest()});

  Allowed allowed;
  const auto is_right_rank = [&](std::uint64_t rank) { return is_right(ranking.at(rank)); };
  for (const std::uint64_t start : starts) {
    const auto holds_start = [&](const Allowed::Span& span) {
      return ranking.rank_of(span.low.bits) <= start && start <= ranking.rank_of(span.high.bits);
    };
    if (std::ranges::any_of(allowed.spans, holds_start) || !is_right_rank(start)) continue;
    // A zero may be the only wrong value, which a search would step over.
    std::uint64_t low = ranking.lowest();
    std::uint64_t high = ranking.highest();
    for (const std::uint64_t rank : zeros) {
      if (is_right_rank(rank)) continue;
      if (rank < start) low = std::max(low, rank + 1);
      if (rank > start) high = std::min(high, rank - 1);
    }
    allowed.spans.push_back({ranking.at(edge(start, low, is_right_rank)),
                             ranking.at(edge(start, high, is_right_rank))});
  }
  if (ranking.is_float() && is_right(ranking.nan()))
    allowed.spans.push_back({ranking.nan(), ranking.nan()});
  return allowed;
}

}  // namespace utest::evidence
