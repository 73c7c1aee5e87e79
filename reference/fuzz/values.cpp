// The types, constants, places and conversions of `Expressions`.
#include <algorithm>
#include <numeric>

#include "reference/fuzz/expressions.hpp"

namespace ref::fuzz {
namespace {

Node swizzle(Node vector, const std::vector<int>& lanes) {
  const Type type{vector.type.scalar, static_cast<int>(lanes.size())};
  Bits packed = 0;
  for (std::size_t position = 0; position < lanes.size(); ++position)
    packed |= static_cast<Bits>(lanes[position]) << (4 * position);
  return {Kind::swizzle, type, packed, {std::move(vector)}};
}

}  // namespace

Node SharedArray::own_cell() const {
  return element(array, query(space == Space::local ? Query::me : Query::id));
}

Node SharedArray::cell_of(Node member) const {
  if (space == Space::local) return element(array, std::move(member));
  const Node first = operation("multiply", {query(Query::group), query(Query::size)});
  return element(array, operation("add", {first, std::move(member)}));
}

Type Expressions::number_type() {
  constexpr std::size_t types_per_program = 5;
  if (number_types_.size() == types_per_program) return dice_.pick(number_types_);
  Type type;
  if (dice_.percent(theme_.mixed_integers)) type.scalar = dice_.pick(integer_types);
  if (dice_.percent(theme_.floats)) type.scalar = f32;
  if (dice_.percent(theme_.vectors)) type.width = dice_.one_of({2, 2, 3, 3, 4, 4, 4, 8, 16});
  return number_types_.emplace_back(type);
}

Type Expressions::aggregate_type() {
  if (dice_.percent(35)) {
    const Type element = number_type();
    return element.array(dice_.between(2, 6));
  }
  const Type record = !records_.empty() && dice_.percent(60)
                          ? Type{.record = dice_.pick(records_).get()}
                          : record_type(1);
  return dice_.percent(20) ? record.array(2) : record;
}

Type Expressions::record_type(int depth) {
  Record record{.is_union = dice_.percent(30)};
  const int union_size = dice_.one_of({4, 8, 8, 16});
  for (int fields = dice_.between(2, 4); fields > 0; --fields) {
    Type field{dice_.pick(integer_types)};
    if (record.is_union) {
      if (field.scalar.bits > 8 * union_size) field.scalar = u32;
      const int count = 8 * union_size / field.scalar.bits;
      if (count > 1) (count > 8 || dice_.percent(40) ? field.width : field.length) = count;
    } else if (depth > 0 && dice_.percent(15)) {
      field = record_type(depth - 1);
    } else {
      if (dice_.percent(50)) field = number_type();
      if (dice_.percent(20)) field.length = dice_.between(1, 3);
    }
    record.fields.push_back(field);
  }
  return {.record = records_.emplace_back(std::make_shared<Record>(record)).get()};
}

Node Expressions::constant(const Type& type) {
  const Scalar scalar = type.scalar;
  if (scalar.is_float()) return literal(type, from_double(f32, dice_.between(-24, 40) / 2.0));
  if (dice_.percent(50)) return literal(type, dice_.between(scalar.is_signed ? -4 : 0, 9));
  if (dice_.percent(25)) return literal(type, dice_.bits());
  // Limits, masks and powers of two.
  const Bits power = dice_.percent(40) ? scalar.sign_bit() : Bits{1} << dice_.below(scalar.bits);
  return literal(type, dice_.one_of({power, power, power - 1, power + 1, -power, scalar.mask()}));
}

Node Expressions::initial_value(const Type& type) {
  if (type.is_number()) return value(type);
  Node list{Kind::compose, type};
  std::vector<Type> parts(type.length, type.element());
  if (type.length == 0) parts = type.record->fields;
  if (type.length == 0 && type.record->is_union) parts.resize(1);
  for (const Type& part : parts)
    list.children.push_back(part.is_number() ? leaf(part, Spread::varying) : initial_value(part));
  return list;
}

const Variable* Expressions::variable(const std::function<bool(const Variable&)>& fits) {
  std::vector<const Variable*> fitting;
  for (const Variable& candidate : scope_.variables) {
    if (fits(candidate)) fitting.push_back(&candidate);
  }
  if (fitting.empty()) return nullptr;
  const int first_throw = dice_.below(fitting.size());
  return fitting[std::max(first_throw, dice_.below(fitting.size()))];
}

Node Expressions::part_of(Node whole, bool avoids_unions) {
  const Type type = whole.type;
  if (type.is_number()) return whole;
  if (type.points_into)
    return part_of({Kind::pointee, type.element(), 0, {std::move(whole)}}, avoids_unions);
  if (type.length != 0) {
    Node index = dice_.percent(50)
                     ? number(dice_.below(type.length))
                     : operation("remainder", {input(Spread::varying), number(type.length)});
    return part_of(element(std::move(whole), std::move(index)), avoids_unions);
  }
  if (avoids_unions && (type.record->is_union || dice_.percent(40))) return whole;
  const Bits field = dice_.below(type.record->fields.size());
  return part_of({Kind::member, type.record->fields[field], field, {std::move(whole)}},
                 avoids_unions);
}

Node Expressions::distinct_components(Node vector) {
  std::vector<int> lanes(vector.type.width);
  std::iota(lanes.begin(), lanes.end(), 0);
  for (std::size_t last = lanes.size() - 1; last > 0; --last)
    std::swap(lanes[last], lanes[dice_.below(last + 1)]);
  lanes.resize(std::min(dice_.one_of({1, 1, 2, 3, 4, 8}), vector.type.width));
  return swizzle(std::move(vector), lanes);
}

Node Expressions::converted(Node value, const Type& to) {
  if (value.type.width > 1 && value.type.width != to.width) {
    std::vector<int> lanes(to.width);
    for (int& lane : lanes)
      lane = dice_.below(value.type.width);
    value = swizzle(std::move(value), lanes);
  }
  value = with_elements(std::move(value), to.scalar);
  return value.type == to ? value : operation("cast", {std::move(value)}, to);
}

Node Expressions::with_elements(Node value, Scalar to) {
  const Scalar from = value.type.scalar;
  const Type result{to, value.type.width};
  const auto by = [&](std::string_view way) { return operation(way, {value}, result); };
  if (from == to) return value;
  if (from.is_float()) return by(dice_.one_of({"sat.default", "sat.rte", "sat.rtp", "sat.rtn"}));
  if (to.is_float() && from.bits > 8) value = with_elements(value, dice_.one_of({i8, u8}));
  if (to.is_float() || to.bits > from.bits) return by(result.width == 1 ? "cast" : "default");
  if (dice_.percent(20)) return by("sat.default");
  if (!to.is_signed) return by(result.width == 1 ? "cast" : "default");
  // What a cast to a signed type makes of a value that does not fit is not specified.
  value = with_elements(value, integer_type(to.bits, false));
  return by("as_type");
}

Node Expressions::digest(Node value) {
  const Type type = value.type;
  if (type.width > 1) {
    Node sum = digest(swizzle(value, {type.width - 1}));
    const int stride = std::max(type.width / 3, 1);
    for (int lane = dice_.below(stride); lane < type.width - 1; lane += stride) {
      const Node scaled = operation("multiply", {sum, number(31)});
      sum = operation("add", {scaled, digest(swizzle(value, {lane}))});
    }
    return sum;
  }
  if (type.scalar.is_float()) return digest(operation("sat.rtn", {value}, Type{i32}));
  if (type.scalar.bits == 64)
    value = operation("xor", {value, operation("shift_right", {value, literal(type, 29)})});
  return type.scalar == u32 ? value : operation("cast", {value}, Type{u32});
}

}  // namespace ref::fuzz
