// The operations, idioms and conditions of `Expressions`.
#include "reference/fuzz/expressions.hpp"

#include <algorithm>

namespace ref::fuzz {
namespace {

constexpr std::array everyday_operations{"add",        "subtract",    "multiply", "and",
                                         "or",         "xor",         "min",      "max",
                                         "shift_left", "shift_right", "add",      "subtract"};
constexpr std::array comparisons{"less",          "less_equal", "greater",
                                 "greater_equal", "equal",      "not_equal"};
constexpr std::array rarer_operations{
    "divide", "remainder", "complement",    "negate",    "logical_and", "logical_or", "logical_not",
    "less",   "equal",     "greater_equal", "not_equal", "conditional", "select",     "bitselect",
    "abs",    "abs_diff",  "add_sat",       "sub_sat",   "hadd",        "rhadd",      "clamp",
    "clz",    "popcount",  "mul_hi",        "mad_hi",    "mad_sat",     "rotate",     "upsample",
    "mul24",  "mad24",     "any",           "all",       "shuffle",     "shuffle2",   "fma",
    "fabs",   "fmin",      "fmax",          "floor",     "ceil",        "trunc",      "rint",
    "round",  "step"};

}  // namespace

Expressions::Expressions(Dice& dice, const Theme& theme, const Scope& scope)
    : dice_(dice),
      theme_(theme),
      scope_(scope),
      operations_(everyday_operations.begin(), everyday_operations.end()) {
  const int share = theme.expression_depth > 1 ? dice_.between(15, 70) : 5;
  for (const char* name : rarer_operations) {
    if (dice_.percent(share)) operations_.emplace_back(name);
  }
}

Node Expressions::value(const Type& type, Spread spread) {
  return value(type, spread, dice_.between(theme_.expression_depth / 2, theme_.expression_depth));
}

Node Expressions::value(const Type& type, Spread spread, int depth) {
  if (depth <= 0 || dice_.percent(12)) return leaf(type, spread);
  if (type.width > 1 && dice_.percent(15)) return vector_literal(type, spread, depth - 1);
  if (dice_.percent(12)) return converted(value(number_type(), spread, depth - 1), type);
  if (dice_.percent(7)) {
    return {Kind::choice,
            type,
            0,
            {condition(spread), value(type, spread, depth - 1), value(type, spread, depth - 1)}};
  }
  const bool takes_idioms = !type.scalar.is_float() && (type.width > 1 || type.scalar.bits >= 32);
  if (takes_idioms && theme_.expression_depth > 1 && dice_.percent(12))
    return idiom(type, spread, depth - 1);
  return operation_giving(type, spread, depth - 1);
}

Node Expressions::leaf(const Type& type, Spread spread) {
  if (dice_.percent(18)) return constant(type);
  const bool wants_same_type = dice_.percent(60);
  const Variable* source = variable([&](const Variable& candidate) {
    return (candidate.is_uniform || spread == Spread::varying) &&
           (!wants_same_type || candidate.place.type == type);
  });
  if (source != nullptr && dice_.percent(85)) return converted(part_of(source->place), type);
  if (type.width > 1) return vector_literal(type, spread, 0);
  if (type.scalar.bits < 64 || dice_.percent(50)) return converted(input(spread), type);
  return converted(operation("upsample", {input(spread), input(spread)}), type);
}

/// A uint that the compiler cannot know.
Node Expressions::input(Spread spread) {
  if (spread == Spread::varying) {
    if (!scope_.is_in_kernel || dice_.percent(50))
      return query(dice_.one_of({Query::me, Query::me, Query::id}));
    return element(buffer(in_variable, in_length), query(Query::id));
  }
  if (!scope_.is_in_kernel || dice_.percent(15))
    return query(dice_.one_of({Query::size, Query::group}));
  if (dice_.percent(50)) return {Kind::variable, {u32}, n_variable};
  return element(buffer(in_variable, in_length), number(dice_.below(8)));
}

Node Expressions::operation_giving(const Type& type, Spread spread, int depth) {
  // Operators on narrow scalars give an int, so few overloads give such a scalar.
  const bool is_narrow = type.width == 1 && type.scalar.bits < 32;
  if (is_narrow && dice_.percent(50))
    return converted(operation_giving({i32}, spread, depth), type);
  std::vector<const Primitive*> fitting;
  while (fitting.empty()) {
    for (const Primitive& primitive : overloads(dice_.pick(operations_))) {
      const bool takes_floats = primitive.operands[0].scalar.is_float();
      if (primitive.result == type && (theme_.floats != 0 || !takes_floats))
        fitting.push_back(&primitive);
    }
  }
  const auto usual = std::ranges::find_if(
      fitting, [&](const Primitive* primitive) { return primitive->operands[0] == type; });
  const Primitive& chosen =
      usual != fitting.end() && dice_.percent(55) ? **usual : *dice_.pick(fitting);
  Node node{Kind::operation, type, 0, {}, &chosen};
  for (std::size_t position = 0; position < chosen.operands.size(); ++position)
    node.children.push_back(operand_of(chosen, position, spread, depth));
  return node;
}

/// Leans towards the operation's domain, in the ways that programmers do.
Node Expressions::operand_of(const Primitive& primitive, std::size_t position, Spread spread,
                             int depth) {
  const std::string_view name = primitive.name;
  const Type& type = primitive.operands[position];
  if (name == "clamp" && position > 0) {
    const int bound = position == 1 ? dice_.between(-9, 9) : dice_.between(9, 127);
    return literal(type, from_double(type.scalar, bound));
  }
  const bool divides = position == 1 && (name == "divide" || name == "remainder");
  const bool shifts = position == 1 && (name.starts_with("shift") || name == "rotate");
  if ((divides || shifts) && dice_.percent(60))
    return dice_.percent(70) ? literal(type, dice_.between(1, type.scalar.bits)) : constant(type);

  Node operand = value(type, spread, depth);
  const auto with = [&](std::string_view how, Bits bits) {
    return converted(operation(how, {operand, literal(type, bits)}), type);
  };
  if (divides) return with("or", 1);
  if (name == "mul24" || name == "mad24") return with("shift_right", dice_.between(8, 20));
  const bool may_overflow = type.scalar.is_signed && !type.scalar.is_float() &&
                            primitive.result == type &&
                            (name == "add" || name == "subtract" || name == "multiply");
  if (!may_overflow || operand.kind == Kind::literal || dice_.percent(35)) return operand;
  return with("shift_right", name == "multiply" ? type.scalar.bits / 2 : 1);
}

Node Expressions::vector_literal(const Type& type, Spread spread, int depth) {
  Node node{Kind::compose, type};
  for (int left = type.width; left > 0;) {
    const int wanted =
        type.width > 4 ? dice_.one_of({1, 2, 4, 4, 8}) : dice_.one_of({1, 1, 1, 2, 3});
    const int width = wanted <= left && wanted < type.width ? wanted : 1;
    node.children.push_back(value({type.scalar, width}, spread, left == type.width ? depth : 0));
    left -= width;
  }
  return node;
}

/// Shapes that optimisers recognise and replace.
Node Expressions::idiom(const Type& type, Spread spread, int depth) {
  const Node x = leaf(type, spread);
  const Node y = value(type, spread, depth);
  const Bits bits = type.scalar.bits;
  const Bits count = dice_.between(1, type.scalar.bits - 1);
  const auto k = [&](Bits value) { return literal(type, value); };
  const auto choose = [&](const Node& condition, const Node& yes, const Node& no) {
    if (type.width == 1) return Node{Kind::choice, type, 0, {condition, yes, no}};
    return operation("conditional", {no, yes, condition});
  };
  const auto op = [](std::string_view name, const Node& a, const Node& b) {
    return operation(name, {a, b});
  };
  switch (dice_.below(10)) {
    case 0:  // Rotation, or a funnel shift.
      return op("or", op("shift_left", x, k(count)),
                op("shift_right", dice_.percent(60) ? x : y, k(bits - count)));
    case 1:  // A bit field.
      return op("and", op("shift_right", y, k(count)), k((Bits{1} << dice_.below(bits)) - 1));
    case 2:  // Extension of a narrower number.
      return op("shift_right", op("shift_left", y, k(count)), k(count));
    case 3:  // The least or the greatest.
      return choose(op(dice_.pick(comparisons), x, y), x, y);
    case 4:  // Saturating subtraction.
      return choose(op("greater", x, y), op("subtract", x, y), k(0));
    case 5:  // Saturating addition.
      return choose(op("less", op("add", x, y), x), k(type.scalar.mask()), op("add", x, y));
    case 6:  // Without its lowest bit.
      return op("and", x, op("subtract", x, k(1)));
    case 7:  // A remainder.
      return op("subtract", x, op("multiply", op("divide", x, k(count)), k(count)));
    case 8:  // A guarded division.
      return choose(op("not_equal", x, k(0)), op("divide", y, x), y);
    default:  // A merge under a mask.
      return op("xor", x, op("and", op("xor", x, y), constant(type)));
  }
}

Node Expressions::condition(Spread spread) {
  if (dice_.percent(12)) {
    const char* junction = dice_.one_of({"logical_and", "logical_or"});
    return operation(junction,
                     {condition(spread), condition(dice_.percent(50) ? spread : Spread::uniform)});
  }
  const char* comparison = dice_.pick(comparisons);
  if (spread == Spread::varying && dice_.percent(40))
    return operation(comparison, {query(Query::me), below(8, Spread::uniform)});
  if (dice_.percent(60)) {
    const int limit = dice_.between(2, 5);
    return operation(comparison, {below(limit, spread), number(dice_.below(limit))});
  }
  const Type type{number_type().scalar};
  return operation(comparison, {value(type, spread, 1), leaf(type, spread)});
}

Node Expressions::below(int limit, Spread spread) {
  if (spread == Spread::uniform && dice_.percent(20)) return number(dice_.below(limit));
  Node any = dice_.percent(40) ? input(spread) : value({u32}, spread, dice_.below(2));
  if (std::has_single_bit(static_cast<unsigned>(limit)))
    return operation("and", {std::move(any), number(limit - 1)});
  return operation("remainder", {std::move(any), number(limit)});
}

Node Expressions::other_member() {
  const Node me = query(Query::me);
  const Node size = query(Query::size);
  switch (dice_.below(5)) {
    case 0:
      return operation("subtract", {operation("subtract", {size, number(1)}), me});
    case 1:
      return number(0);
    case 2:
      return operation("remainder", {value({u32}), size});
    default:
      return operation("remainder", {operation("add", {me, number(dice_.between(1, 3))}), size});
  }
}

}  // namespace ref::fuzz
