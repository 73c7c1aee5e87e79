// Vector literals, components, and the operators that have rules of their own for vectors, for
// every element type and width.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "utest/suites/language/vector_listing.hpp"

namespace utest::language {
namespace {

/// Suffixes to apply one after the other.
using Path = std::vector<std::string>;

struct WidthRow {
  std::size_t width;
  std::vector<std::vector<std::size_t>> literals;  ///< The widths of each literal's operands.
  std::vector<Path> reads;
  std::vector<Path> writes;  ///< They go to private, local and global memory in turn.
};

const std::vector<WidthRow> width_rows{
    {.width = 2,
     .literals = {{1}, {1, 1}},
     .reads = {{"yx"}, {"xyy"}, {"s10010110"}},
     .writes = {{"yx"}, {"odd"}, {"lo"}}},
    {.width = 3,
     .literals = {{1}, {1, 2}, {2, 1}},
     .reads = {{"zxy"}, {"lo"}, {"even"}, {"hi", "x"}, {"odd", "lo"}, {"S2201"}},
     .writes = {{"zx"}, {"s201"}, {"even"}}},
    {.width = 4,
     .literals = {{1, 1, 1, 1}, {1, 2, 1}, {3, 1}, {1, 3}},
     .reads = {{"wzyx"}, {"wyw"}, {"zwx", "yz", "y"}, {"s3210012323011032"}},
     .writes = {{"wxz"}, {"hi", "yx"}, {"odd"}, {"s3102"}}},
    {.width = 8,
     .literals = {{1}, {3, 2, 3}, {1, 4, 3}},
     .reads = {{"s705"}, {"s76543210"}},
     .writes = {{"even"}, {"s72"}, {"hi", "odd", "y"}, {"s614"}}},
    {.width = 16,
     .literals = {{8, 8}, {1, 8, 3, 4}},
     .reads = {{"odd", "hi", "even", "lo"}, {"sFa9"}, {"SfEdCbA9876543210"}},
     .writes = {{"odd"}, {"hi", "even"}, {"sB0e7"}, {"lo", "hi"}, {"sf"}}},
};

Selection follow(Selection selection, const Path& path) {
  for (const std::string& suffix : path)
    selection = selection.swizzle(suffix);
  return selection;
}

/// Its operands are parts of `c16`, from the last lane down.
Selection literal(ref::Scalar type, std::size_t width, const std::vector<std::size_t>& parts) {
  const std::string digits = "fedcba9876543210";
  std::vector<std::string> texts;
  std::vector<int> lanes;
  for (const std::size_t part_width : parts) {
    const Selection part = operand(c, 16).swizzle("s" + digits.substr(lanes.size(), part_width));
    texts.push_back(part.text);
    lanes.insert(lanes.end(), part.lanes.begin(), part.lanes.end());
  }
  lanes.resize(width, int{lanes.front()});
  return {fmt::format("(({})({}))", vector_type(type, width), fmt::join(texts, ", ")), lanes};
}

/// Fills `place` from `c`, overwrites a part from `d`, and reads all of it.
void add_write(Listing& listing, std::size_t width, const Path& path, std::size_t space) {
  const std::array<std::string, 3> places{"own", fmt::format("tile[me].of{}", width),
                                          width == 3 ? "own" : "place[0]"};
  Selection whole = operand(c, width);
  whole.text = places[space % places.size()];
  const Selection target = follow(whole, path);
  const Selection source = operand(d, target.lanes.size());
  for (std::size_t i = 0; i < target.lanes.size(); ++i)
    whole.lanes[target.lanes[i] - c] = source.lanes[i];
  listing.add(whole, fmt::format("{} own; {} = c{}; {} = {}; ", vector_type(listing.type(), width),
                                 whole.text, width, target.text, source.text));
}

/// Each half of each vector that has even halves, and each half of those of one width.
void list_halves(Listing& listing) {
  constexpr std::array halves{"lo", "hi", "even", "odd"};
  for (const char* half : halves) {
    for (const std::size_t width : {2, 4, 8, 16})
      listing.add(operand(c, width).swizzle(half));
    for (const char* quarter : halves)
      listing.add(follow(operand(c, 8), {half, quarter}));
  }
}

void list_components(Listing& listing) {
  list_halves(listing);
  for (const WidthRow& row : width_rows) {
    for (const auto& parts : row.literals)
      listing.add(literal(listing.type(), row.width, parts));
    for (const Path& path : row.reads)
      listing.add(follow(operand(c, row.width), path));
    for (std::size_t i = 0; i < row.writes.size(); ++i)
      add_write(listing, row.width, row.writes[i], i);
  }
  // The digits beyond 9 are the only names of single components with two spellings.
  for (const char* suffix : {"sa", "sB", "Sc", "SD", "sE", "sF"})
    listing.add(operand(c, 16).swizzle(suffix));
  listing.add(literal(listing.type(), 8, {3, 1, 4}).swizzle("odd"));
  // The right side is read before any of the left is written.
  listing.add({"own", {c + 3, c, c + 1, c + 2}},
              vector_type(listing.type(), 4) + " own = c4; own.yzwx = own; ");
}

void list_logic(Listing& listing, std::size_t width) {
  const ref::Scalar type = listing.type();
  const ref::Bits counted = type.is_float() ? ~type.sign_bit() : type.mask();
  const auto add = [&](const char* expression, std::size_t b_stride, bool (*holds)(bool, bool)) {
    listing.add({.expression = fmt::format(fmt::runtime(expression), width),
                 .type = width == 1 ? ref::i32 : ref::integer_type(type.bits, true),
                 .width = width,
                 .lane = [=](const Operands& operands, std::size_t lane) -> ref::Bits {
                   const bool left = (operands[a + lane] & counted) != 0;
                   const bool right = (operands[b + lane * b_stride] & counted) != 0;
                   if (!holds(left, right)) return 0;
                   return width == 1 ? 1 : type.mask();
                 }});
  };
  add("!a{0}", 1, [](bool left, bool /*right*/) { return !left; });
  add("a{0} && b{0}", 1, [](bool left, bool right) { return left && right; });
  add("a{0} || b{0}", 1, [](bool left, bool right) { return left || right; });
  if (width == 4) add("b1 && a{0}", 0, [](bool left, bool right) { return left && right; });
  if (width == 8) add("a{0} || b1", 0, [](bool left, bool right) { return left || right; });
}

/// A vector condition chooses by the top bit of each lane, whether or not its type has a sign.
void add_choice(Listing& listing, std::size_t width, bool is_signed, std::size_t other_width) {
  const ref::Scalar type = listing.type();
  const std::string mask = vector_type(ref::integer_type(type.bits, is_signed), width);
  listing.add({.expression = fmt::format("as_{0}(a{1}) ? c{1} : d{2}", mask, width, other_width),
               .type = type,
               .width = width,
               .lane = [=](const Operands& operands, std::size_t lane) {
                 const bool is_set = (operands[a + lane] & type.sign_bit()) != 0;
                 return operands[is_set ? c + lane : d + lane % other_width];
               }});
}

void add_scalar_choice(Listing& listing, std::size_t width) {
  const ref::Scalar type = listing.type();
  listing.add({.expression = fmt::format("as_{0}(a1) ? c{1} : d{1}",
                                         ref::integer_type(type.bits, true).name, width),
               .type = type,
               .width = width,
               .lane = [](const Operands& operands, std::size_t lane) {
                 return operands[(operands[a] != 0 ? c : d) + lane];
               }});
}

struct Step {
  const char* expression;
  int change;  ///< Of the expression's value.
};
constexpr std::array<Step, 6> steps{{{"own++", 0},
                                     {"--own", -1},
                                     {"(own++, own)", 1},
                                     {"own--", 0},
                                     {"++own", 1},
                                     {"(own--, own)", -1}}};

/// Unsigned lanes start at their limits, so that a carry into the next lane shows.
void add_step(Listing& listing, std::size_t width, const Step& step) {
  const ref::Scalar type = listing.type();
  const Operand start = type.is_signed ? c : a;
  listing.add(
      {.setup = fmt::format("{} own = {}; ", vector_type(type, width), operand(start, width).text),
       .expression = step.expression,
       .type = type,
       .width = width,
       .lane = [=](const Operands& operands, std::size_t lane) {
         return operands[start + lane] + step.change;
       }});
}

void list_operators(Listing& listing) {
  const ref::Scalar type = listing.type();
  list_logic(listing, 1);
  std::size_t step = 0;
  for (const std::size_t width : vector_widths) {
    list_logic(listing, width);
    add_choice(listing, width, type.is_signed, width);
    for (int i = 0; i < 3 && !type.is_float(); ++i)
      add_step(listing, width, steps[step++ % steps.size()]);
  }
  add_choice(listing, 4, !type.is_signed, 1);
  add_scalar_choice(listing, 3);
  listing.add({"(c8, d3)", operand(d, 3).lanes});
  // With vectors, both sides of a logical operator are evaluated.
  const std::string own = vector_type(type, 2) + " own = c2; ";
  listing.add({"own", operand(d, 2).lanes}, own + "(void)(a2 && (own = d2)); ");
  listing.add({"own", operand(d, 2).lanes}, own + "(void)(a2 || (own = d2)); ");
}

std::vector<Requirement> needs_of(ref::Scalar type) {
  if (type == ref::f16) return {needs::fp16()};
  if (type == ref::f64) return {needs::fp64(), needs::int64()};
  if (type.bits == 64) return {needs::int64()};
  return {};
}

struct Family {
  const char* name;
  const char* rule;
  void (*list)(Listing&);
  Dialect for_floats{};
};

const std::array families{
    Family{.name = "components",
           .rule = "A literal lays its operands end to end, and a suffix reads or writes exactly "
                   "the lanes that it names.",
           .list = list_components},
    Family{.name = "operators",
           .rule = "On vectors, logical operators give -1 for true and evaluate both sides, ?: "
                   "chooses by each lane's top bit, and ++ and -- step each lane.",
           .list = list_operators,
           .for_floats = c_1_2},  // Logical operators took no floats before.
};

void register_family(const Family& family, ref::Scalar type) {
  const auto listing = std::make_shared<Listing>(type);
  family.list(*listing);
  register_case(
      {.info = {.name = fmt::format("language.vector.{}.{}", family.name, type.name),
                .rule = family.rule,
                .needs = needs_of(type),
                .batch = fmt::format("language.vector.{}", family.name)},
       .dialect = type.is_float() ? family.for_floats : Dialect{},
       .text = [listing] { return listing->text(); },
       .model = [listing](WorkItem& item) { listing->model(item); },
       .slots = listing->slots(),
       .turns = 1,
       .shape_operands = [type](std::span<Word> row,
                                Random& random) { shape_vector_operands(type, row, random); }});
}

const RegisterLater tests{[] {
  for (const Family& family : families) {
    for (const ref::Scalar type : ref::all_types)
      register_family(family, type);
  }
}};

}  // namespace
}  // namespace utest::language
