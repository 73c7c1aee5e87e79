#include "reference/fuzz/generator.hpp"

#include <algorithm>

#include "reference/fuzz/interpreter.hpp"
#include "reference/fuzz/statements.hpp"

namespace ref::fuzz {
namespace {

constexpr std::array<Theme, 11> all_themes{{
    {.name = "integers",
     .statements = 12,
     .expression_depth = 4,
     .mixed_integers = 90,
     .control = 2},
    {.name = "vectors",
     .statements = 10,
     .expression_depth = 3,
     .mixed_integers = 90,
     .vectors = 80,
     .control = 2},
    {.name = "floats",
     .statements = 10,
     .expression_depth = 3,
     .mixed_integers = 70,
     .vectors = 40,
     .floats = 65,
     .control = 3},
    {.name = "control", .statements = 26, .mixed_integers = 50, .control = 15, .calls = 3},
    {.name = "aggregates",
     .mixed_integers = 80,
     .vectors = 25,
     .floats = 10,
     .control = 5,
     .aggregates = 9,
     .pointers = 6,
     .calls = 6},
    {.name = "barriers",
     .statements = 18,
     .expression_depth = 1,
     .control = 15,
     .calls = 2,
     .barriers = 14,
     .exchanges = 2},
    {.name = "exchange",
     .statements = 12,
     .expression_depth = 1,
     .vectors = 15,
     .control = 4,
     .calls = 2,
     .barriers = 2,
     .exchanges = 14},
    {.name = "atomics", .statements = 14, .expression_depth = 1, .barriers = 2, .atomics = 12},
    {.name = "collectives",
     .statements = 12,
     .expression_depth = 1,
     .calls = 2,
     .barriers = 2,
     .collectives = 12},
    {.name = "generic",
     .statements = 14,
     .vectors = 15,
     .control = 5,
     .aggregates = 3,
     .pointers = 12,
     .calls = 6,
     .barriers = 1,
     .exchanges = 2,
     .generic_pointers = true},
    {.name = "mixed",
     .statements = 22,
     .mixed_integers = 60,
     .vectors = 25,
     .floats = 15,
     .aggregates = 4,
     .pointers = 3,
     .calls = 3,
     .barriers = 3,
     .exchanges = 3,
     .atomics = 1},
}};

Shape random_shape(Dice& dice) {
  Shape shape;
  if (dice.percent(75)) {
    shape.group[0] = dice.one_of({1, 2, 3, 4, 7, 8, 8, 12, 16, 16, 17, 24, 32, 33, 48, 64});
  } else {
    shape.group = {dice.one_of<std::size_t>({1, 2, 3, 4, 8}), dice.one_of<std::size_t>({2, 3, 4}),
                   dice.one_of<std::size_t>({1, 1, 2})};
  }
  shape.groups = dice.between(1, shape.size() > 16 ? 2 : 3);
  return shape;
}

Words random_input(Dice& dice) {
  Words words(in_length);
  for (std::uint32_t& word : words) {
    const auto any = static_cast<std::uint32_t>(dice.bits());
    word = dice.one_of({any, any, any, any % 8, any % 256, -(any % 8), 0x7FFF'FFFF + any % 2});
  }
  return words;
}

/// An operand of the same type, or else 1.
Node stand_in_for(const Node& expression) {
  const auto operand = std::ranges::find(expression.children, expression.type, &Node::type);
  if (expression.kind == Kind::operation && operand != expression.children.end()) return *operand;
  return literal(expression.type, from_double(expression.type.scalar, 1));
}

/// Whether arithmetic overflows depends on its values, so the interpreter finds the few places that
/// do, and they are cut out. Wrapping every operation in a guard would hide it from optimisers.
/// False if that does not mend the program.
bool mend(Program& program) {
  constexpr int max_cuts = 50;
  for (int cuts = 0; cuts < max_cuts; ++cuts) {
    tidy(program.root);
    if (!is_well_formed(program)) return false;
    const auto outcome = interpret(program);
    const auto* fault = std::get_if<Undefined>(&outcome);
    if (fault == nullptr) return true;
    change_each_node(program.root, [&](Node& node) {
      if (fault->expression != 0 && node.id == fault->expression) node = stand_in_for(node);
      if (fault->expression == 0 && node.id == fault->statement) node = {};
    });
  }
  return false;
}

}  // namespace

std::span<const Theme> themes() {
  return all_themes;
}

Program generate(const Theme& theme, std::uint64_t seed) {
  Dice dice(seed);
  while (true) {
    Program program = Statements(dice, theme).program();
    program.shape = random_shape(dice);
    program.in = random_input(dice);
    program.n = dice.between(1, 7);
    if (mend(program)) return program;
  }
}

}  // namespace ref::fuzz
