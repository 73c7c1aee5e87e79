#include "reference/atomic/plan.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace ref::atomic {
namespace {

std::vector<Bits> edge_values(Operation operation, Scalar type) {
  if (is_on_flag(operation)) return {0, 1};
  const Bits sign = type.sign_bit();
  if (!type.is_float()) {
    const Bits carry = Bits{1} << (type.bits / 2);
    return {0,        1,        2,         type.mask(), type.mask() - 1, sign,
            sign - 1, sign + 1, carry - 1, carry,       carry / 2,       type.mask() - carry + 1};
  }
  std::vector<Bits> values{type.infinity() | type.quiet_bit()};
  if (operation == Operation::min || operation == Operation::max) {
    values.push_back(type.infinity() | 1);  // A signalling NaN.
  }
  for (const double value : {0.0, 1.0, 1 + type.epsilon(), type.epsilon() / 2, type.largest(),
                             type.min_normal(), type.min_subnormal(), HUGE_VAL}) {
    values.push_back(from_double(type, value));
  }
  for (std::size_t i = 0, count = values.size(); i < count; ++i)
    values.push_back(values[i] | sign);
  return values;
}

class Planner {
 public:
  Planner(const Setup& setup, std::uint64_t seed)
      : setup_(setup), type_(setup.type), random_(seed) {
    const std::vector<Bits> edges = edge_values(setup.operation, type_);
    for (const Bits first : edges) {
      for (const Bits second : edges) {
        if (!is_fair(first, second)) continue;
        // Shuffled, so that a launch too small for all pairs gets a sample.
        edge_pairs_.emplace_back(first, second);
        std::swap(edge_pairs_.back(), edge_pairs_[random_() % edge_pairs_.size()]);
      }
    }
  }

  Plan plan() {
    for (std::size_t object = 0; object < setup_.groups * objects_per_group; ++object)
      plan_.initial.push_back(shared_start());
    for (std::size_t group = 0; group < setup_.groups; ++group) {
      for (std::size_t round = 0; round < setup_.rounds; ++round)
        add_round(group, round);
    }
    return std::move(plan_);
  }

 private:
  void add_round(std::size_t group, std::size_t round) {
    const bool has_one_operand = setup_.usage == Usage::one_object_and_operand;
    const bool has_one_object = has_one_operand || setup_.usage == Usage::one_object;
    const std::size_t first = plan_.objects.size();
    for (std::size_t item = 0; item < setup_.group_size; ++item) {
      const bool is_made = random_() % 8 != 0;
      plan_.is_made.push_back(is_made ? 1 : 0);
      if (is_made && round == 0 && !has_one_object) {
        add_lone_call(group * objects_per_group + item);
        continue;
      }
      const bool crosses_groups = setup_.sharing == Sharing::device && round % 3 != 1;
      const std::size_t shared = (crosses_groups ? 0 : group) * objects_per_group + max_group_size +
                                 random_() % (objects_per_group - max_group_size);
      plan_.objects.push_back(has_one_object && item != 0 ? plan_.objects[first] : shared);
      plan_.operands.push_back(has_one_operand && item != 0 ? plan_.operands[first]
                                                            : shared_operand());
      plan_.comparands.push_back(one_of_few());
    }
  }

  void add_lone_call(std::size_t object) {
    const auto [initial, argument] = lone_pair();
    plan_.initial[object] = initial;
    plan_.objects.push_back(object);
    plan_.operands.push_back(compares(setup_.operation) ? any_value() : argument);
    plan_.comparands.push_back(argument);
  }

  /// The object's value and the call's argument.
  std::pair<Bits, Bits> lone_pair() {
    if (used_pairs_ < edge_pairs_.size()) return edge_pairs_[used_pairs_++];
    while (true) {
      const Bits first = any_value();
      const Bits near = first ^ (random_() % 2 == 0 ? 0 : any_bit());
      const Bits second = random_() % 2 == 0 && is_plain(near) ? near : any_value();
      if (is_fair(first, second)) return {first, second};
    }
  }

  // The values of shared objects keep changing for long, and each call has one outcome.

  Bits shared_start() {
    switch (setup_.operation) {
      case Operation::add:
      case Operation::sub:
        return type_.is_float() ? whole_number(3) : any_value();
      case Operation::increment:
        return (any_value() | (type_.mask() >> (type_.bits / 2))) - 8;  // About to carry.
      case Operation::decrement:
        return (any_value() & ~(type_.mask() >> (type_.bits / 2))) + 8;
      case Operation::min:
      case Operation::max:
        return ascending(-2000);
      case Operation::bit_and:
        return type_.mask();
      case Operation::bit_or:
        return 0;
      default:
        return compares(setup_.operation) ? one_of_few() : any_value();
    }
  }

  Bits shared_operand() {
    switch (setup_.operation) {
      case Operation::add:
      case Operation::sub:
        return type_.is_float() ? whole_number(3) : any_value();
      case Operation::min:
      case Operation::max:
        return ascending(static_cast<int>(1900 * plan_.objects.size() / call_count()) * 2 - 1900 +
                         static_cast<int>(random_() % 64));
      case Operation::bit_and:
        return type_.mask() ^ any_bit();
      case Operation::bit_or:
        return any_bit();
      default:
        return compares(setup_.operation) ? one_of_few() : any_value();
    }
  }

  /// Values that min or max prefers more as `step` grows. They cross the change of the sign bit.
  [[nodiscard]] Bits ascending(int step) const {
    const int value = setup_.operation == Operation::min ? -step : step;
    if (type_.is_float()) return from_double(type_, value);
    const Bits middle = type_.is_signed ? 0 : type_.sign_bit();
    return (middle + static_cast<Bits>(value) * ((type_.mask() >> 12) | 1)) & type_.mask();
  }

  /// So few that comparisons often succeed. Each differs from another in one half only.
  Bits one_of_few() {
    const Bits choice = random_();
    return (type_.sign_bit() >> 1) | (choice & 1) | (choice & type_.sign_bit());
  }

  /// Not zero. Sums of these are exact.
  Bits whole_number(int limit) {
    const double magnitude = static_cast<double>(1 + random_() % limit);
    return from_double(type_, random_() % 2 == 0 ? magnitude : -magnitude);
  }

  Bits any_bit() { return Bits{1} << (random_() % type_.bits); }

  Bits any_value() {
    if (is_on_flag(setup_.operation)) return random_() % 2;
    while (true) {
      const Bits value = random_() & type_.mask();
      if (is_plain(value)) return value;
    }
  }

  [[nodiscard]] bool is_plain(Bits value) const {
    if (is_on_flag(setup_.operation)) return value <= 1;
    return !is_non_finite(value) && !type_.is_subnormal(value);
  }

  [[nodiscard]] bool is_non_finite(Bits value) const {
    return type_.is_float() && (value & type_.infinity()) == type_.infinity();
  }

  /// Whether the device owes an exact result.
  [[nodiscard]] bool is_fair(Bits old, Bits operand) const {
    if (!type_.is_float()) return true;
    const Operation operation = setup_.operation;
    const Bits result = outcomes(operation, type_, {.operand = operand, .old = old}).front();
    for (const Bits value : {old, operand, result}) {
      if (type_.is_subnormal(value) && !setup_.support.subnormals) return false;
      if (is_non_finite(value) && !setup_.support.infinities_and_nans) return false;
    }
    const bool may_round = (operation == Operation::add || operation == Operation::sub) &&
                           ((old ^ operand) & ~type_.sign_bit()) != 0;
    return setup_.support.rounds_to_nearest || (!may_round && !is_non_finite(result));
  }

  [[nodiscard]] std::size_t call_count() const {
    return setup_.groups * setup_.group_size * setup_.rounds;
  }

  const Setup& setup_;
  Scalar type_;
  std::mt19937_64 random_;
  std::vector<std::pair<Bits, Bits>> edge_pairs_;
  std::size_t used_pairs_ = 0;
  Plan plan_;
};

}  // namespace

Plan make_plan(const Setup& setup, std::uint64_t seed) {
  return Planner(setup, seed).plan();
}

Judgement judge(const Setup& setup, const Plan& plan, const Results& results) {
  std::vector<History> histories(plan.initial.size());
  for (std::size_t call = 0; call < plan.objects.size(); ++call) {
    if (plan.is_made[call] == 0) continue;
    histories[plan.objects[call]].calls.push_back({.operand = plan.operands[call],
                                                   .comparand = plan.comparands[call],
                                                   .old = results.olds[call],
                                                   .stored = results.verdicts[call] != 0});
  }
  Judgement judgement;
  for (std::size_t object = 0; object < histories.size(); ++object) {
    History& history = histories[object];
    history.initial = plan.initial[object];
    history.final = results.final[object];
    // Any value but zero is a flag that is set.
    if (is_on_flag(setup.operation)) history.final = history.final != 0 ? 1 : 0;
    history.has_results = setup.usage != Usage::result_unused && !only_writes(setup.operation);
    std::optional<Violation> violation = judge(setup.operation, setup.type, history);
    if (!violation) continue;
    if (++judgement.wrong_objects == 1 || history.calls.size() < judgement.history.calls.size()) {
      judgement.violation = std::move(violation);
      judgement.history = std::move(history);
    }
  }
  return judgement;
}

bool always_fails_spuriously(const Plan& plan, const Results& results) {
  constexpr std::size_t many = 32;
  std::size_t spurious_failures = 0;
  for (std::size_t call = 0; call < plan.objects.size(); ++call) {
    if (plan.is_made[call] == 0) continue;
    if (results.verdicts[call] != 0) return false;
    if (results.olds[call] == plan.comparands[call]) ++spurious_failures;
  }
  return spurious_failures >= many;
}

}  // namespace ref::atomic
