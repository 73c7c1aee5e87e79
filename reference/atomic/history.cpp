#include "reference/atomic/history.hpp"

#include <algorithm>
#include <utility>

namespace ref::atomic {
namespace {

bool computes_floats(Operation operation, Scalar type) {
  return type.is_float() && (operation == Operation::add || operation == Operation::sub ||
                             operation == Operation::min || operation == Operation::max);
}

/// The one outcome, or one of several.
Bits outcome(Operation operation, Scalar type, const Call& call) {
  const Bits x = call.old;
  const Bits y = call.operand;
  // A double has over twice the precision of the narrower types, so rounding twice does no harm.
  const auto sum = [&](int sign) {
    if (type.is_float()) return from_double(type, to_double(type, x) + sign * to_double(type, y));
    return (x + static_cast<Bits>(sign) * y) & type.mask();
  };
  const auto is_less = [&](Bits a, Bits b) {
    return type.is_float() ? to_double(type, a) < to_double(type, b) : type.wrap(a) < type.wrap(b);
  };
  switch (operation) {
    case Operation::add:
      return sum(1);
    case Operation::sub:
      return sum(-1);
    case Operation::increment:
      return (x + 1) & type.mask();
    case Operation::decrement:
      return (x - 1) & type.mask();
    case Operation::min:
      return type.is_nan(x) || is_less(y, x) ? y : x;
    case Operation::max:
      return type.is_nan(x) || is_less(x, y) ? y : x;
    case Operation::bit_and:
      return x & y;
    case Operation::bit_or:
      return x | y;
    case Operation::bit_xor:
      return x ^ y;
    case Operation::exchange:
    case Operation::store:
      return y;
    case Operation::cmpxchg:
      return x == call.comparand ? y : x;
    case Operation::compare_strong:
    case Operation::compare_weak:
      return call.stored ? y : x;
    case Operation::load:
      return x;
    case Operation::test_and_set:
      return 1;
    case Operation::clear:
      return 0;
  }
  return x;
}

std::optional<Violation> judge_verdict(Operation operation, const Call& call) {
  const bool matches = call.old == call.comparand;
  if (call.stored && !matches) {
    return Violation{"the expected value after success", call.old, {call.comparand}, call};
  }
  if (!call.stored && matches && operation == Operation::compare_strong) {
    return Violation{
        "the expected value after failure, which must have changed,", call.old, {}, call};
  }
  return std::nullopt;
}

std::optional<Violation> judge_single(Operation operation, Scalar type, const History& history) {
  const auto is_same = [&](Bits a, Bits b) {
    return a == b || (computes_floats(operation, type) && type.is_nan(a) && type.is_nan(b));
  };
  Call call = history.calls.front();
  if (history.has_results && !is_same(call.old, history.initial)) {
    return Violation{"the old value", call.old, {history.initial}, call};
  }
  call.old = history.initial;
  const std::vector<Bits> allowed = outcomes(operation, type, call);
  if (std::ranges::any_of(allowed, [&](Bits value) { return is_same(value, history.final); })) {
    return std::nullopt;
  }
  return Violation{"the new value", history.final, allowed, call};
}

std::optional<Violation> judge_total(Operation operation, Scalar type, const History& history) {
  const bool overwrites = operation == Operation::exchange || operation == Operation::store;
  Bits total = history.initial;
  for (Call call : history.calls) {
    call.old = total;
    total = outcome(operation, type, call);
    if (overwrites && total == history.final) return std::nullopt;
  }
  if (total == history.final) return std::nullopt;
  if (overwrites && !history.calls.empty()) {
    return Violation{"the final value, which no call stored,", history.final};
  }
  return Violation{"the final value", history.final, {total}};
}

/// A call is an edge from the value that it found to the value that it left. The calls have an
/// order if the edges form one path from the initial to the final value: by Euler's theorem, if
/// each value is found as often as it is left, and the initial value leads to every edge.
std::optional<Violation> judge_order(Operation operation, Scalar type, const History& history) {
  using Edge = std::pair<Bits, Bits>;
  std::vector<Edge> edges;
  std::vector<Bits> left{history.initial};
  std::vector<Bits> found{history.final};
  for (const Call& call : history.calls) {
    edges.emplace_back(call.old, outcome(operation, type, call));
    found.push_back(call.old);
    left.push_back(edges.back().second);
  }
  std::ranges::sort(left);
  std::ranges::sort(found);
  std::vector<Bits> surplus;
  std::ranges::set_difference(found, left, std::back_inserter(surplus));
  if (!surplus.empty()) {
    return Violation{"an old or final value, seen more often than it was stored,", surplus.front()};
  }

  std::ranges::sort(edges);
  std::vector<bool> is_reached(edges.size());
  for (std::vector<Bits> pending{history.initial}; !pending.empty();) {
    const Bits value = pending.back();
    pending.pop_back();
    std::size_t i = std::ranges::lower_bound(edges, Edge{value, 0}) - edges.begin();
    for (; i < edges.size() && edges[i].first == value && !is_reached[i]; ++i) {
      is_reached[i] = true;
      pending.push_back(edges[i].second);
    }
  }
  const auto stray = std::find(is_reached.begin(), is_reached.end(), false);
  if (stray == is_reached.end()) return std::nullopt;
  return Violation{"an old value, which the object never held,",
                   edges[stray - is_reached.begin()].first};
}

}  // namespace

std::vector<Bits> outcomes(Operation operation, Scalar type, const Call& call) {
  if (type.is_float() && (operation == Operation::min || operation == Operation::max)) {
    const auto signals = [&](Bits x) { return type.is_nan(x) && (x & type.quiet_bit()) == 0; };
    const bool are_zeros = ((call.old | call.operand) & ~type.sign_bit()) == 0;
    if (are_zeros || signals(call.old) || signals(call.operand)) return {call.old, call.operand};
  }
  return {outcome(operation, type, call)};
}

std::optional<Violation> judge(Operation operation, Scalar type, const History& history) {
  if (returns_verdict(operation)) {
    for (const Call& call : history.calls) {
      if (auto violation = judge_verdict(operation, call)) return violation;
    }
  }
  if (history.calls.size() == 1) return judge_single(operation, type, history);
  if (history.calls.empty() || !history.has_results) return judge_total(operation, type, history);
  return judge_order(operation, type, history);
}

}  // namespace ref::atomic
