// The group `integer`: "Integer Functions", "Extended Bit Operations" and the operators.
#include <algorithm>
#include <bit>

#include "reference/builtins/integer_row.hpp"

namespace ref {
namespace {

using namespace signature;
using X = const Integers&;
__extension__ using UnsignedWide = unsigned __int128;

Wide magnitude(Wide value) {
  const Wide sign = value >> 127;
  return (value ^ sign) - sign;
}
Bits pattern(X x) {
  return static_cast<Bits>(x.a) & x.type.mask();
}
Bits low_ones(Wide count) {
  return static_cast<Bits>((Wide{1} << count) - 1);
}
int shift_count(X x) {
  return static_cast<int>(x.b) & (x.type.bits - 1);
}

/// Only the product of two ulongs does not fit a Wide.
UnsignedWide unsigned_product(X x) {
  return static_cast<UnsignedWide>(x.a) * static_cast<UnsignedWide>(x.b);
}
Wide high_product(X x) {
  return static_cast<Wide>(unsigned_product(x) >> x.type.bits);
}

Wide mad_sat(X x) {
  const bool is_vast = !x.type.is_signed && unsigned_product(x) >> 64 != 0;
  return is_vast ? x.type.most() : x.type.saturate(x.a * x.b + x.c);
}

Bits rotate(X x) {
  const int count = shift_count(x);
  return count == 0 ? pattern(x) : pattern(x) << count | pattern(x) >> (x.type.bits - count);
}

Bits bit_reverse(X x) {
  Bits bits = __builtin_bswap64(pattern(x));
  bits = (bits & 0x0F0F'0F0F'0F0F'0F0F) << 4 | (bits >> 4 & 0x0F0F'0F0F'0F0F'0F0F);
  bits = (bits & 0x3333'3333'3333'3333) << 2 | (bits >> 2 & 0x3333'3333'3333'3333);
  bits = (bits & 0x5555'5555'5555'5555) << 1 | (bits >> 1 & 0x5555'5555'5555'5555);
  return bits >> (64 - x.type.bits);
}

Wide unsigned_field(X x) {
  return Wide{pattern(x)} >> x.b & low_ones(x.c);
}
Wide signed_field(X x) {
  return unsigned_field(x) - (x.c == 0 ? 0 : unsigned_field(x) >> (x.c - 1) << x.c);
}
Wide inserted_field(X x) {
  const UnsignedWide field = UnsignedWide{low_ones(x.d)} << x.c;
  return static_cast<Wide>((x.a & ~field) | (static_cast<UnsignedWide>(x.b) << x.c & field));
}

// Domains

/// As in C99, signed overflow is undefined. The operands lose as many bits as the result has too
/// many, so that it stays near the limit.
template <Wide (*result)(X)>
constexpr auto without_overflow = [](Integers& x) {
  while (x.type.is_signed && x.type.wrap(result(x)) != result(x)) {
    const auto overflow = static_cast<Bits>(magnitude(result(x)) >> (x.type.bits - 1));
    const auto excess = static_cast<int>(std::bit_width(overflow));
    const int from_first = (excess + (magnitude(x.a) >= magnitude(x.b) ? 1 : 0)) / 2;
    x.a = static_cast<std::int64_t>(x.a) >> from_first;
    x.b = static_cast<std::int64_t>(x.b) >> (excess - from_first);
  }
};

Wide sum(X x) {
  return x.a + x.b;
}
Wide difference(X x) {
  return x.a - x.b;
}
Wide product(X x) {
  return static_cast<Wide>(unsigned_product(x));
}
Wide negation(X x) {
  return -x.a;
}
Wide successor(X x) {
  return x.a + 1;
}
Wide predecessor(X x) {
  return x.a - 1;
}

/// The result of dividing by zero, or of a quotient that overflows, is unspecified.
constexpr auto divisible = [](Integers& x) {
  if (x.b == 0 || (x.b == -1 && x.a == x.type.least())) x.b = 1;
};

constexpr auto ordered_bounds = [](Integers& x) {
  const Wide lower = std::min(x.b, x.c);
  x.c = std::max(x.b, x.c);
  x.b = lower;
};

constexpr auto factors_of_24_bits = [](Integers& x) {
  const Scalar narrow{"", 24, x.type.is_signed};
  x.a = narrow.wrap(x.a);
  x.b = narrow.wrap(x.b);
};

void fit_field(Wide& offset, Wide& count, Scalar type) {
  offset = static_cast<unsigned>(offset) % (type.bits + 1);
  count = static_cast<unsigned>(count) % (type.bits + 1 - static_cast<unsigned>(offset));
}
constexpr auto field_to_extract = [](Integers& x) { fit_field(x.b, x.c, x.type); };
constexpr auto field_to_insert = [](Integers& x) { fit_field(x.c, x.d, x.type); };

// The tables

std::vector<IntegerRow> function_rows() {
  const std::vector<Slot> field{gentype, scalar_uint, scalar_uint};
  return {
      {.name = "abs",
       .function = [](X x) { return magnitude(x.a); },
       .signature = {.result = ugentype}},
      {.name = "abs_diff",
       .function = [](X x) { return magnitude(x.a - x.b); },
       .signature = {ugentype, binary.arguments}},
      {.name = "add_sat",
       .function = [](X x) { return x.type.saturate(x.a + x.b); },
       .signature = binary},
      {.name = "sub_sat",
       .function = [](X x) { return x.type.saturate(x.a - x.b); },
       .signature = binary},
      {.name = "hadd", .function = [](X x) { return (x.a + x.b) >> 1; }, .signature = binary},
      {.name = "rhadd", .function = [](X x) { return (x.a + x.b + 1) >> 1; }, .signature = binary},
      {.name = "clamp",
       .function = [](X x) { return std::min(std::max(x.a, x.b), x.c); },
       .signature = clamping,
       .into_domain = ordered_bounds},
      {.name = "max",
       .function = [](X x) { return std::max(x.a, x.b); },
       .signature = binary_or_scalar},
      {.name = "min",
       .function = [](X x) { return std::min(x.a, x.b); },
       .signature = binary_or_scalar},
      {.name = "clz",
       .function = [](X x) { return std::countl_zero(pattern(x)) - (64 - x.type.bits); }},
      {.name = "ctz",
       .function = [](X x) { return std::min(std::countr_zero(pattern(x)), x.type.bits); },
       .dialect = Dialect::opencl_c_2_0},
      {.name = "popcount",
       .function = [](X x) { return std::popcount(pattern(x)); },
       .dialect = Dialect::opencl_c_1_2},
      {.name = "mul_hi", .function = [](X x) { return high_product(x); }, .signature = binary},
      {.name = "mad_hi",
       .function = [](X x) { return high_product(x) + x.c; },
       .signature = ternary},
      {.name = "mad_sat", .function = [](X x) { return mad_sat(x); }, .signature = ternary},
      {.name = "rotate", .function = [](X x) { return rotate(x); }, .signature = binary},
      {.name = "upsample",
       .function = [](X x) { return x.a << x.type.bits | x.b; },
       .signature = {wider, {gentype, ugentype}},
       .types = {i8, u8, i16, u16, i32, u32}},
      {.name = "mul24",
       .function = [](X x) { return x.a * x.b; },
       .signature = binary,
       .into_domain = factors_of_24_bits,
       .types = {i32, u32}},
      {.name = "mad24",
       .function = [](X x) { return x.a * x.b + x.c; },
       .signature = ternary,
       .into_domain = factors_of_24_bits,
       .types = {i32, u32}},
      {.name = "bitfield_insert",
       .function = [](X x) { return inserted_field(x); },
       .signature = {.arguments = {gentype, gentype, scalar_uint, scalar_uint}},
       .into_domain = field_to_insert,
       .dialect = Dialect::extended_bit_operations},
      {.name = "bitfield_extract_signed",
       .function = [](X x) { return signed_field(x); },
       .signature = {igentype, field},
       .into_domain = field_to_extract,
       .dialect = Dialect::extended_bit_operations},
      {.name = "bitfield_extract_unsigned",
       .function = [](X x) { return unsigned_field(x); },
       .signature = {ugentype, field},
       .into_domain = field_to_extract,
       .dialect = Dialect::extended_bit_operations},
      {.name = "bit_reverse",
       .function = [](X x) { return bit_reverse(x); },
       .dialect = Dialect::extended_bit_operations},
  };
}

std::vector<IntegerRow> operator_rows() {
  std::vector<IntegerRow> rows = {
      {"add", [](X x) { return sum(x); }, binary_operator, "a + b", "a += b",
       without_overflow<sum>},
      {"subtract", [](X x) { return difference(x); }, binary_operator, "a - b", "a -= b",
       without_overflow<difference>},
      {"multiply", [](X x) { return product(x); }, binary_operator, "a * b", "a *= b",
       without_overflow<product>},
      {"divide", [](X x) { return x.a / x.b; }, binary_operator, "a / b", "a /= b", divisible},
      {"remainder", [](X x) { return x.a % x.b; }, binary_operator, "a % b", "a %= b", divisible},
      {"and", [](X x) { return x.a & x.b; }, binary_operator, "a & b", "a &= b"},
      {"or", [](X x) { return x.a | x.b; }, binary_operator, "a | b", "a |= b"},
      {"xor", [](X x) { return x.a ^ x.b; }, binary_operator, "a ^ b", "a ^= b"},
      {"shift_left", [](X x) { return x.a << shift_count(x); }, binary_or_scalar, "a << b",
       "a <<= b"},
      {"shift_right", [](X x) { return x.a >> shift_count(x); }, binary_or_scalar, "a >> b",
       "a >>= b"},
      {"complement", [](X x) { return ~x.a; }, unary, "~a"},
      {"plus", [](X x) { return x.a; }, unary, "+a"},
      {"negate", negation, unary, "-a", "", without_overflow<negation>},
  };
  for (IntegerRow& row : rows)
    row.promotes = true;
  return rows;
}

std::vector<IntegerRow> step_rows() {
  const auto unchanged = [](X x) { return x.a; };
  return {
      {"pre_increment", successor, unary, "++a", "", without_overflow<successor>},
      {"pre_decrement", predecessor, unary, "--a", "", without_overflow<predecessor>},
      {"post_increment.value", unchanged, unary, "a++", "", without_overflow<successor>},
      {"post_decrement.value", unchanged, unary, "a--", "", without_overflow<predecessor>},
      {"post_increment.effect", successor, unary, "(a++, a)", "", without_overflow<successor>},
      {"post_decrement.effect", predecessor, unary, "(a--, a)", "", without_overflow<predecessor>},
  };
}

struct DotProduct {
  std::string signs;  ///< Of the two vectors: "uu", "ss", "us" or "su".
  bool is_packed;
  bool accumulates;

  [[nodiscard]] Scalar element(std::size_t vector) const { return signs[vector] == 's' ? i8 : u8; }
  [[nodiscard]] Scalar result() const { return signs == "uu" ? u32 : i32; }
  [[nodiscard]] std::string function() const {
    const std::string packing = "_4x8packed_" + signs + "_" + std::string(result().name);
    return (accumulates ? "dot_acc_sat" : "dot") + (is_packed ? packing : "");
  }

  void compute(BitBlock& block) const {
    for (std::size_t i = 0; i < block.count; ++i) {
      const auto value = [&](std::size_t vector, std::size_t lane) {
        return element(vector).wrap(is_packed ? block.inputs[vector][i] >> 8 * lane
                                              : block.inputs[4 * vector + lane][i]);
      };
      Wide total = accumulates ? result().wrap(block.inputs.back()[i]) : 0;
      for (std::size_t lane = 0; lane < 4; ++lane)
        total += value(0, lane) * value(1, lane);
      block.outputs[0][i] = static_cast<Bits>(result().saturate(total));
    }
  }

  [[nodiscard]] Operation operation() const {
    const auto vector = [&](std::size_t index) {
      return is_packed ? Operand{u32} : Operand{element(index), 4};
    };
    Operation made{.expression = function() + (accumulates ? "(a, b, c)" : "(a, b)"),
                   .arguments = {vector(0), vector(1)},
                   .results = {{result()}},
                   .widths = {1},
                   .labels = "width=4"};
    if (accumulates) made.arguments.push_back({result()});
    set_oracle(made, {[*this](BitBlock& block) { compute(block); }});
    return made;
  }
};

void add_dot_products(std::vector<Builtin>& tests) {
  for (const bool is_packed : {false, true}) {
    for (const bool accumulates : {false, true}) {
      for (const char* signs : {"uu", "ss", "us", "su"}) {
        const DotProduct dot{signs, is_packed, accumulates};
        const std::string types =
            is_packed ? "uint" : dotted({dot.element(0).name, dot.element(1).name});
        tests.push_back({.name = dotted({"integer", dot.function(), types}),
                         .batch = is_packed ? "integer.packed_dot" : "integer.dot",
                         .rule = "OpenCL C, Integer Functions",
                         .dialect = is_packed ? Dialect::packed_dot_product : Dialect::dot_product,
                         .operations = [dot] { return std::vector{dot.operation()}; }});
      }
    }
  }
}

}  // namespace

std::vector<Builtin> integer_builtins() {
  static const std::array tables{function_rows(), operator_rows(), step_rows()};
  std::vector<Builtin> tests;
  for (const std::vector<IntegerRow>& table : tables) {
    for (const IntegerRow& row : table) {
      for (const Scalar type : row.types) {
        tests.push_back(builtin_of("integer", row, type));
      }
    }
  }
  add_dot_products(tests);
  return tests;
}

}  // namespace ref
