#include "reference/fuzz/evaluator.hpp"

#include <algorithm>

namespace ref::fuzz {
namespace {

std::size_t chosen_lane(const Node& swizzle, int position) {
  return swizzle.number >> (4 * position) & 0xF;
}

Value applied(const Primitive& primitive, std::span<const Value> operands) {
  const std::optional<Value> result = primitive.apply(operands);
  if (!result) throw Undefined{"an operation without one exact result"};
  return *result;
}

}  // namespace

void Evaluator::start_group(std::size_t group) {
  group_ = group;
  memory.start_group(group);
}

Value Evaluator::value_of(const Node& expression, std::size_t item) {
  try {
    const Value value = compute(expression, item);
    if (item == 0 && expression.type.is_scalar()) samples.try_emplace(expression.id, value[0]);
    return value;
  } catch (Undefined& undefined) {
    if (undefined.expression == 0 && expression.type.is_number())
      undefined.expression = expression.id;
    throw;
  }
}

Value Evaluator::compute(const Node& node, std::size_t item) {
  Value value{};
  switch (node.kind) {
    case Kind::literal:
      value.fill(node.number);
      return value;
    case Kind::query:
      return {answer(static_cast<Query>(node.number), item)};
    case Kind::operation:
      return operate(node, item);
    case Kind::choice:
      return value_of(node[holds(node[0], item) ? 1 : 2], item);
    case Kind::compose: {
      auto* end = value.data();
      for (const Node& part : node.children)
        end = std::copy_n(value_of(part, item).begin(), part.type.width, end);
      return value;
    }
    case Kind::swizzle: {
      const Value whole = value_of(node[0], item);
      for (int position = 0; position < node.type.width; ++position)
        value[position] = whole[chosen_lane(node, position)];
      return value;
    }
    case Kind::address: {
      const Address at = place_of(node[0], item);
      return {at.variable, at.offset, static_cast<Bits>(std::max(node[0].type.length, 1))};
    }
    default:
      return memory.load(place_of(node, item), node.type, item);
  }
}

Value Evaluator::operate(const Node& node, std::size_t item) {
  std::array<Value, 3> operands;
  operands[0] = value_of(node[0], item);
  if (node.type.width == 1 && !node[0].type.scalar.is_float()) {
    const bool is_true = operands[0][0] != 0;
    if (node.primitive->name == (is_true ? "logical_or" : "logical_and")) return {Bits{is_true}};
  }
  for (std::size_t i = 1; i < node.children.size(); ++i)
    operands[i] = value_of(node[i], item);
  return applied(*node.primitive, operands);
}

Bits Evaluator::answer(Query what, std::size_t item) const {
  switch (what) {
    case Query::me:
      return item;
    case Query::id:
      return group_ * shape_.size() + item;
    case Query::size:
      return shape_.size();
    case Query::group:
      break;
  }
  return group_;
}

Address Evaluator::place_of(const Node& place, std::size_t item) {
  if (place.kind == Kind::variable) return memory.address_of(place.number, item);
  const Node& whole = place[0];
  Address at;
  if (whole.type.points_into) {
    const Value pointer = value_of(whole, item);
    at = {pointer[0], pointer[1], pointer[2]};
  } else {
    at = place_of(whole, item);
    at.elements = whole.type.length;
  }
  if (place.kind == Kind::member) at.offset += whole.type.record->offset_of(place.number);
  if (place.kind == Kind::index) {
    const Wide index = place[1].type.scalar.wrap(value_of(place[1], item)[0]);
    if (index < 0 || index >= at.elements) throw Undefined{"an index out of bounds"};
    at.offset += static_cast<Bits>(index) * place.type.size();
  }
  return at;
}

void Evaluator::initialise(Address at, const Node& value, std::size_t item) {
  if (!value.type.is_aggregate()) return memory.store(at, value.type, value_of(value, item), item);
  if (value.kind != Kind::compose) return memory.copy(at, place_of(value, item), value.type, item);
  for (const Node& part : value.children) {
    initialise(at, part, item);
    at.offset += part.type.size();
  }
}

void Evaluator::assign(const Node& assignment, std::size_t item) {
  const Node& target = assignment[0];
  if (target.type.is_aggregate()) return initialise(place_of(target, item), assignment[1], item);
  Value value = value_of(assignment[1], item);
  if (assignment.primitive != nullptr)
    value = applied(*assignment.primitive, std::array{compute(target, item), value});
  if (target.kind != Kind::swizzle)
    return memory.store(place_of(target, item), target.type, value, item);

  // A device may rewrite the whole vector, so the other components count as written too.
  const Address at = place_of(target[0], item);
  Value whole = memory.load(at, target[0].type, item);
  for (int position = 0; position < target.type.width; ++position)
    whole[chosen_lane(target, position)] = value[position];
  memory.store(at, target[0].type, whole, item);
}

}  // namespace ref::fuzz
