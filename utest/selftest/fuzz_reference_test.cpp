// The fuzzer's generator, interpreter and reducer, without any driver.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "reference/fuzz/generator.hpp"
#include "reference/fuzz/printer.hpp"
#include "reference/fuzz/reducer.hpp"
#include "reference/fuzz/scope.hpp"
#include "utest/harness/digest.hpp"

namespace ref::fuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Node me = query(Query::me);
const Node cells{Kind::variable, Type{u32}.array(4), 10};
const Node declare_cells{
    .kind = Kind::declare, .type = cells.type, .number = 10, .space = Space::local};
const Node local_barrier{Kind::barrier, {}, local_fence};
const Node global_barrier{Kind::barrier, {}, global_fence};

Node op(std::string_view name, const Node& a, const Node& b) {
  return operation(name, {a, b});
}
Node store(const Node& place, const Node& value) {
  return {Kind::assign, {}, 0, {place, value}};
}
Node out(const Node& index) {
  return element(buffer(out_variable, out_length), index);
}
Node output(const Node& value) {
  return store(out(me), value.type == Type{u32} ? value : operation("cast", {value}, Type{u32}));
}
Node only_if(const Node& condition, const Node& statement) {
  return {Kind::branch, {}, 0, {condition, block({statement}), {}}};
}
Node atomic(std::string_view name, const Node& place) {
  return {Kind::atomic, {}, 0, {place, me}, op(name, me, me).primitive};
}
Node real(double value) {
  return literal({f32}, from_double(f32, value));
}

Node mirrored() {
  return element(cells, op("subtract", number(3), me));
}
Node fill_cells() {
  return store(element(cells, me), op("multiply", me, number(10)));
}

Program kernel(std::vector<Node> statements, std::size_t groups = 1) {
  Program program{.root = block({{Kind::function, {}, the_kernel, {{}, block(statements)}}}),
                  .shape = {{4, 1, 1}, groups},
                  .in = Words(in_length)};
  tidy(program.root);
  return program;
}

Words results_of(std::vector<Node> statements) {
  Words words = std::get<Results>(interpret(kernel(statements))).out;
  words.resize(4);
  return words;
}

std::string fault_of(std::vector<Node> statements, std::size_t groups = 1) {
  const auto outcome = interpret(kernel(statements, groups));
  const auto* undefined = std::get_if<Undefined>(&outcome);
  return undefined == nullptr ? "none" : std::string(undefined->reason);
}

TEST(FuzzInterpreter, RunsAWholeGroup) {
  EXPECT_THAT(results_of({declare_cells, fill_cells(), local_barrier, output(mirrored())}),
              ElementsAre(30, 20, 10, 0));
  const Node first = element(cells, number(0));
  EXPECT_THAT(results_of({declare_cells, fill_cells(), local_barrier, atomic("add", first),
                          local_barrier, output(first)}),
              ElementsAre(6, 6, 6, 6));
  EXPECT_THAT(results_of({only_if(op("equal", me, number(2)), {Kind::give_back}), output(me)}),
              ElementsAre(0, 1, unwritten, 3));
}

TEST(FuzzInterpreter, RefusesArithmeticWithoutOneResult) {
  const Node most = literal({i32}, 0x7FFF'FFFF);
  for (const Node& value :
       {op("add", most, literal({i32}, 1)), op("divide", number(1), me),
        operation("cast", {number(0x8000'0000)}, Type{i32}),
        operation("cast", {real(-2)}, Type{u32}), op("multiply", real(0.0625), real(0.5)),
        op("multiply", real(256), real(256)), operation("clamp", {me, number(2), number(1)})}) {
    EXPECT_THAT(fault_of({output(value)}), HasSubstr("one exact result"))
        << source_of(kernel({output(value)}));
  }
  EXPECT_EQ(fault_of({output(op("logical_and", me, op("divide", number(1), me)))}), "none");
}

TEST(FuzzInterpreter, RefusesBadAccesses) {
  EXPECT_THAT(fault_of({declare_cells, output(mirrored())}), HasSubstr("uninitialised"));
  EXPECT_THAT(fault_of({declare_cells, store(element(cells, op("add", me, number(1))), me)}),
              HasSubstr("out of bounds"));
}

TEST(FuzzInterpreter, RefusesRaces) {
  const Node first = element(cells, number(0));
  const std::vector<std::vector<Node>> racy{
      {store(first, me)},
      {fill_cells(), output(mirrored())},
      {fill_cells(), global_barrier, output(mirrored())},
      {fill_cells(), local_barrier, output(mirrored()), fill_cells()},
      {fill_cells(), atomic("add", first)},
      {fill_cells(), local_barrier, atomic("add", first), atomic("xor", first)},
      {fill_cells(), local_barrier, atomic("add", first), output(first)}};
  for (const std::vector<Node>& steps : racy) {
    EXPECT_EQ(fault_of({declare_cells, block(steps)}), "a data race")
        << source_of(kernel({declare_cells, block(steps)}));
  }
  EXPECT_EQ(fault_of({output(me), global_barrier}, 2), "a data race");
}

TEST(FuzzInterpreter, RefusesDivergentBarriersAndEndlessLoops) {
  EXPECT_THAT(fault_of({only_if(me, local_barrier)}), HasSubstr("only some"));
  EXPECT_THAT(fault_of({only_if(me, {Kind::give_back}), local_barrier}), HasSubstr("only some"));
  const Node falls_through{Kind::dispatch,
                           {},
                           0,
                           {me,
                            {Kind::label, {}, 0, {Node{}}},
                            {Kind::label, {}, default_label, {block({local_barrier})}}}};
  EXPECT_THAT(fault_of({falls_through}), HasSubstr("only some"));
  EXPECT_THAT(fault_of({{Kind::loop, {}, 0, {{}, me, {}, {}}}}), HasSubstr("may not end"));
}

TEST(FuzzPrograms, NeedTheirNamesAndTargets) {
  EXPECT_TRUE(is_well_formed(kernel({declare_cells, fill_cells()})));
  EXPECT_FALSE(is_well_formed(kernel({only_if(me, declare_cells), fill_cells()})));
  for (const Kind jump : {Kind::leave, Kind::next_turn, Kind::go_to})
    EXPECT_FALSE(is_well_formed(kernel({{jump}})));
}

/// The baselines name programs by their seeds, so a change here needs new baselines.
TEST(FuzzPrograms, DoNotSpellACastLikeAVectorLiteral) {
  const Node vector = literal({i16, 3}, 0);
  const Node component{Kind::swizzle, {i16}, 0, {vector}};
  const Node widened = operation("cast", {component}, vector.type);
  const std::string source = source_of(kernel({output({Kind::swizzle, {i16}, 0, {widened}})}));
  EXPECT_THAT(source, HasSubstr("(short3)(((short3)(0))."));
}

TEST(FuzzGenerator, GivesTheSameProgramsOnEveryHost) {
  std::string all;
  for (const Theme& theme : themes()) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      const Case made = case_of(generate(theme, seed)).value();
      all += source_of(made.program) + testing::PrintToString(made.program.shape.group);
      for (const std::uint32_t word : made.expected.out)
        all += std::to_string(word);
    }
  }
  EXPECT_EQ(utest::digest_of(all), 14031266722159094316U);
}

TEST(FuzzGenerator, MakesEveryKindOfNodeAndPointer) {
  std::set<Kind> kinds;
  std::set<Space> spaces;
  for (const Theme& theme : themes()) {
    for (std::uint64_t seed = 1; seed <= 25; ++seed) {
      for_each_node(generate(theme, seed).root, [&](const Node& node) {
        kinds.insert(node.kind);
        if (node.type.points_into) spaces.insert(*node.type.points_into);
      });
    }
  }
  EXPECT_EQ(kinds.size(), static_cast<std::size_t>(Kind::function) + 1);
  EXPECT_EQ(spaces.size(), static_cast<std::size_t>(Space::generic) + 1);
}

/// A compiler that takes each ^ for an |.
bool is_miscompiled(const Case& candidate) {
  Program wrong = candidate.program;
  change_each_node(wrong.root, [](Node& node) {
    if (node.primitive != nullptr && node.primitive->name == "xor")
      node.primitive = operation("or", node.children).primitive;
  });
  const std::optional<Case> result = case_of(wrong);
  return result && result->expected.out != candidate.expected.out;
}

TEST(FuzzReducer, ShrinksAMiscompilationToAFewLines) {
  const Trial fails = [](std::span<const Case> candidates) {
    std::vector<bool> verdicts;
    for (const Case& candidate : candidates)
      verdicts.push_back(is_miscompiled(candidate));
    return verdicts;
  };
  for (const Theme& theme : themes()) {
    std::uint64_t seed = 1;
    while (!is_miscompiled(*case_of(generate(theme, seed))))
      ++seed;
    const Case small = reduce(*case_of(generate(theme, seed)), fails, 1000);
    const std::string source = source_of(small.program);
    EXPECT_TRUE(is_miscompiled(small)) << source;
    EXPECT_LE(std::ranges::count(source, '\n'), 15) << source;
  }
}

}  // namespace
}  // namespace ref::fuzz
