// What the work-group and sub-group functions return to each work-item that calls them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "reference/builtins/scalar.hpp"

namespace ref::collective {

enum class Action {
  reduce,
  scan_inclusive,
  scan_exclusive,
  all_equal,
  elect,
  // These hand over one member's value.
  broadcast,
  broadcast_first,
  shuffle,
  shuffle_xor,
  shuffle_up,
  shuffle_down,
  shuffle_up_pair,  ///< Over two values from each member, laid end to end.
  shuffle_down_pair,
  rotate,
  // These read a bit field that has a bit for each member.
  inverse_ballot,
  bit_extract,
  bit_count,
  bit_count_inclusive,
  bit_count_exclusive,
  find_lsb,
  find_msb,
  // These make one.
  ballot,
  eq_mask,
  ge_mask,
  gt_mask,
  le_mask,
  lt_mask,
};

constexpr bool moves_value(Action action) {
  return action >= Action::broadcast && action <= Action::rotate;
}
constexpr bool reads_bit_field(Action action) {
  return action >= Action::inverse_ballot && action <= Action::find_msb;
}
constexpr bool makes_bit_field(Action action) {
  return action >= Action::ballot;
}

enum class Operator {
  none,
  add,
  mul,
  min,
  max,
  bitwise_and,
  bitwise_or,
  bitwise_xor,
  logical_and,
  logical_or,
  logical_xor,
};

constexpr bool is_logical(Operator op) {
  return op >= Operator::logical_and;
}

/// A bit field is a uint4.
inline constexpr std::size_t bit_field_size = 128;

/// The components of a vector; a scalar is the first.
using Vector = std::array<Bits, 16>;

struct Member {
  bool active = true;       ///< It takes part in the call.
  std::uint32_t index = 0;  ///< The index, mask or distance that it passes.
  Vector value{};
  Vector second_value{};
};

/// A sub-group, or a work-group.
struct Team {
  std::size_t max_size = 0;
  std::vector<Member> members{};  ///< By their ids.
};

struct Call {
  Action action{};
  Operator op = Operator::none;
  Scalar type{};
  std::size_t cluster_size = 0;  ///< 0 for a function of the whole team.
};

/// What a function that moves a value gives member `id`, or null where that is undefined.
const Vector* moved_value(const Call& call, const Team& team, std::size_t id);

/// A result for each member, or none where it is inactive or the result is undefined. True is 1.
/// Floating-point sums and products must be exact, and signed ones in range.
std::vector<std::optional<Vector>> results_of(const Call& call, const Team& team);

}  // namespace ref::collective
