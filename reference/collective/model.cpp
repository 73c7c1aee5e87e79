#include "reference/collective/model.hpp"

#include <algorithm>
#include <bitset>
#include <limits>

namespace ref::collective {
namespace {

using Results = std::vector<std::optional<Vector>>;
using BitField = std::bitset<bit_field_size>;

Bits identity_of(Operator op, Scalar type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  switch (op) {
    case Operator::mul:
      return from_double(type, 1);
    case Operator::min:
      return type.is_float() ? from_double(type, infinity) : Bits(type.most());
    case Operator::max:
      return type.is_float() ? from_double(type, -infinity) : Bits(type.least()) & type.mask();
    case Operator::bitwise_and:
      return type.mask();
    case Operator::logical_and:
      return 1;
    default:
      return 0;
  }
}

bool is_less(Scalar type, Bits a, Bits b) {
  return type.is_float() ? to_double(type, a) < to_double(type, b) : type.wrap(a) < type.wrap(b);
}

Bits combine(Operator op, Scalar type, Bits a, Bits b) {
  switch (op) {
    case Operator::add:
      if (type.is_float()) return from_double(type, to_double(type, a) + to_double(type, b));
      return (a + b) & type.mask();
    case Operator::mul:
      if (type.is_float()) return from_double(type, to_double(type, a) * to_double(type, b));
      return (a * b) & type.mask();
    case Operator::min:
      return is_less(type, b, a) ? b : a;
    case Operator::max:
      return is_less(type, a, b) ? b : a;
    case Operator::bitwise_and:
      return a & b;
    case Operator::bitwise_or:
      return a | b;
    case Operator::bitwise_xor:
      return a ^ b;
    case Operator::logical_and:
      return a != 0 && b != 0;
    case Operator::logical_or:
      return a != 0 || b != 0;
    case Operator::logical_xor:
      return (a != 0) != (b != 0);
    case Operator::none:
      break;
  }
  return 0;
}

/// Reduces or scans the members from `first` to just before `end`.
void accumulate(const Call& call, const Team& team, std::size_t first, std::size_t end,
                Results& results) {
  Bits total = identity_of(call.op, call.type);
  for (std::size_t id = first; id < end; ++id) {
    if (!team.members[id].active) continue;
    const Bits before = total;
    total = combine(call.op, call.type, total, team.members[id].value[0]);
    results[id] = Vector{call.action == Action::scan_exclusive ? before : total};
  }
  if (call.action != Action::reduce) return;
  for (std::size_t id = first; id < end; ++id) {
    if (results[id]) results[id] = Vector{total};
  }
}

std::size_t first_active(const Team& team) {
  return std::ranges::find(team.members, true, &Member::active) - team.members.begin();
}

std::optional<Vector> are_all_equal(Scalar type, const Team& team) {
  const Bits first = team.members[first_active(team)].value[0];
  // A NaN that is alone is compared with nothing, or with itself.
  if (type.is_nan(first) && std::ranges::count(team.members, true, &Member::active) == 1) return {};
  const auto agrees = [&](const Member& member) {
    if (!member.active) return true;
    if (!type.is_float()) return member.value[0] == first;
    return to_double(type, member.value[0]) == to_double(type, first);
  };
  return Vector{std::ranges::all_of(team.members, agrees)};
}

const Vector* value_of(const Team& team, std::int64_t id, Vector Member::*which = &Member::value) {
  if (id < 0 || id >= std::ssize(team.members) || !team.members[id].active) return nullptr;
  return &(team.members[id].*which);
}

/// From the first values of a full team, followed by its second values.
const Vector* value_of_pair(const Team& team, std::int64_t position) {
  const auto size = static_cast<std::int64_t>(team.max_size);
  if (position < size) return value_of(team, position);
  return value_of(team, position - size, &Member::second_value);
}

BitField bits_below(std::size_t end) {
  return ~(~BitField() << end);
}

std::optional<Vector> read_bit_field(Action action, const Team& team, std::size_t id) {
  const Member& member = team.members[id];
  BitField bits;
  for (std::size_t word = 0; word < 4; ++word)
    bits |= BitField(member.value[word]) << (32 * word);
  bits &= bits_below(team.max_size);

  switch (action) {
    case Action::inverse_ballot:
      return Vector{bits[id]};
    case Action::bit_extract:
      if (member.index >= team.members.size()) return {};
      return Vector{bits[member.index]};
    case Action::bit_count:
      return Vector{bits.count()};
    case Action::bit_count_inclusive:
      return Vector{(bits & bits_below(id + 1)).count()};
    case Action::bit_count_exclusive:
      return Vector{(bits & bits_below(id)).count()};
    default:
      break;
  }
  for (std::size_t step = 0; step < team.max_size; ++step) {
    const std::size_t bit = action == Action::find_lsb ? step : team.max_size - 1 - step;
    if (bits[bit]) return Vector{bit};
  }
  return {};
}

bool has_bit(Action action, const Team& team, std::size_t id, std::size_t bit) {
  switch (action) {
    case Action::eq_mask:
      return bit == id;
    case Action::ge_mask:
      return bit >= id;
    case Action::gt_mask:
      return bit > id;
    case Action::le_mask:
      return bit <= id;
    case Action::lt_mask:
      return bit < id;
    default:
      break;
  }
  const Vector* predicate = value_of(team, static_cast<std::int64_t>(bit));
  return predicate != nullptr && (*predicate)[0] != 0;
}

Vector make_bit_field(Action action, const Team& team, std::size_t id) {
  Vector words{};
  for (std::size_t bit = 0; bit < team.max_size; ++bit)
    words.at(bit / 32) |= Bits{has_bit(action, team, id, bit)} << (bit % 32);
  return words;
}

std::optional<Vector> result_of(const Call& call, const Team& team, std::size_t id) {
  if (call.action == Action::elect) return Vector{id == first_active(team)};
  if (call.action == Action::all_equal) return are_all_equal(call.type, team);
  if (reads_bit_field(call.action)) return read_bit_field(call.action, team, id);
  if (makes_bit_field(call.action)) return make_bit_field(call.action, team, id);
  const Vector* value = moved_value(call, team, id);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

}  // namespace

const Vector* moved_value(const Call& call, const Team& team, std::size_t id) {
  const auto self = static_cast<std::int64_t>(id);
  const auto max_size = static_cast<std::int64_t>(team.max_size);
  const std::int64_t index = team.members[id].index;
  switch (call.action) {
    case Action::broadcast_first:
      return &team.members[first_active(team)].value;
    case Action::shuffle_xor:
      return value_of(team, self ^ index);
    case Action::shuffle_up:
      return value_of(team, self - index);
    case Action::shuffle_down:
      return value_of(team, self + index);
    case Action::shuffle_up_pair:
      return value_of_pair(team, max_size + self - index);
    case Action::shuffle_down_pair:
      return value_of_pair(team, self + index);
    case Action::rotate: {
      const std::int64_t ring = call.cluster_size == 0 ? max_size : std::int64_t(call.cluster_size);
      return value_of(team, self - self % ring + (self + index) % ring);
    }
    default:
      return value_of(team, index);
  }
}

std::vector<std::optional<Vector>> results_of(const Call& call, const Team& team) {
  const std::size_t size = team.members.size();
  Results results(size);
  if (call.op != Operator::none) {
    const std::size_t cluster = call.cluster_size == 0 ? size : call.cluster_size;
    for (std::size_t first = 0; first < size; first += cluster)
      accumulate(call, team, first, std::min(first + cluster, size), results);
    return results;
  }
  for (std::size_t id = 0; id < size; ++id) {
    if (team.members[id].active) results[id] = result_of(call, team, id);
  }
  return results;
}

}  // namespace ref::collective
