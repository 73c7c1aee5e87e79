// Decides whether the calls on one atomic object can have happened one after another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/builtins/scalar.hpp"

namespace ref::atomic {

enum class Operation {
  add,
  sub,
  increment,
  decrement,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  cmpxchg,  ///< Returns the old value, where the next two return whether they stored.
  compare_strong,
  compare_weak,
  load,
  store,
  test_and_set,
  clear,
};

constexpr bool returns_verdict(Operation operation) {
  return operation == Operation::compare_strong || operation == Operation::compare_weak;
}
constexpr bool compares(Operation operation) {
  return operation == Operation::cmpxchg || returns_verdict(operation);
}
constexpr bool only_writes(Operation operation) {
  return operation == Operation::store || operation == Operation::clear;
}
/// The value of a flag is 0 or 1 here.
constexpr bool is_on_flag(Operation operation) {
  return operation == Operation::test_and_set || operation == Operation::clear;
}

struct Call {
  Bits operand = 0;
  Bits comparand = 0;
  Bits old = 0;         ///< What the call says it found in the object.
  bool stored = false;  ///< The verdict, if the call returns one.
};

struct History {
  Bits initial = 0;
  std::vector<Call> calls{};  ///< In any order.
  Bits final = 0;
  bool has_results = true;  ///< Otherwise only the calls' arguments are known.
};

struct Violation {
  std::string what;
  Bits actual = 0;
  std::vector<Bits> allowed{};  ///< Empty if there is no short list.
  std::optional<Call> call{};
};

/// What the object may hold after `call` found `call.old` there. A NaN that is computed stands for
/// every NaN.
std::vector<Bits> outcomes(Operation operation, Scalar type, const Call& call);

/// Where there are several calls, each must have one outcome. Without results, the calls must also
/// commute, or overwrite the object.
std::optional<Violation> judge(Operation operation, Scalar type, const History& history);

}  // namespace ref::atomic
