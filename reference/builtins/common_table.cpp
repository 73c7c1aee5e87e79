// The group `common`: "Common Functions" here, and "Geometric Functions" in geometric_table.cpp.
#include <algorithm>

#include "reference/builtins/geometric_table.hpp"
#include "reference/builtins/math_references.hpp"
#include "reference/builtins/math_row.hpp"

namespace ref {
namespace {

using namespace signature;

Reference clamp() {
  return exactly([](const Numbers& x) {
    const double raised = (x.a < x.b) | std::isnan(x.a) ? x.b : x.a;
    return (x.c < raised) | std::isnan(raised) ? x.c : raised;
  });
}

Reference step() {
  return exactly([](const Numbers& x) { return x.b < x.a ? 0.0 : 1.0; });
}

Reference sign() {
  return exactly([](const Numbers& x) { return x.a > 0 ? 1 : x.a < 0 ? -1 : x.a == 0 ? x.a : 0; });
}

/// The formula is the same for doubles and for Reals.
template <class Formula>
Reference by_formula(Formula formula) {
  return {[=](const Numbers& x) { return formula(Real(x.a), Real(x.b), Real(x.c)); },
          lanewise([=](const Numbers& x) { return formula(x.a, x.b, x.c); }, 1)};
}

Reference mix() {
  return by_formula([](const auto& x, const auto& y, const auto& a) { return x + (y - x) * a; });
}

Reference smoothstep() {
  return by_formula([]<class Number>(const Number& edge0, const Number& edge1, const Number& x) {
    const Number t = std::clamp<Number>((x - edge0) / (edge1 - edge0), 0, 1);
    return t * t * (Number(3) - t * 2);
  });
}

void make_finite(double& value, Scalar type) {
  value = std::abs(value) < INFINITY ? value : std::copysign(type.largest(), value);
}

void put_in_order(double& low, double& high) {
  const double lower = low > high ? high : low;
  high = low > high ? low : high;
  low = lower;
}

constexpr NumberChange finite_operands = lanewise_change([](Numbers& x) {
  make_finite(x.a, x.type);
  make_finite(x.b, x.type);
});

constexpr NumberChange ordered_bounds = lanewise_change([](Numbers& x) { put_in_order(x.b, x.c); });

/// Keeps the significand of a value that is too large.
void shrink_below(double& value, double bound, Scalar type) {
  make_finite(value, type);
  const auto fraction = std::bit_cast<double>((std::bit_cast<Bits>(value) & ~f64.infinity()) |
                                              std::bit_cast<Bits>(0.5));
  value = std::abs(value) > bound ? fraction * bound : value;
}

/// The blend is in [0, 1]. An absolute limit of 1e-3 can only be meant for values whose ULP is
/// less.
constexpr NumberChange blendable = lanewise_change([](Numbers& x) {
  shrink_below(x.a, 512, x.type);
  shrink_below(x.b, 512, x.type);
  shrink_below(x.c, 1, x.type);
  x.c = x.c < 0 ? -x.c : x.c;
});

/// edge0 < edge1, and the formula's differences neither overflow nor become subnormal.
constexpr NumberChange smoothable = lanewise_change([](Numbers& x) {
  const double bound = Scalar::power_of_two(x.type.max_exponent() - 3);
  shrink_below(x.a, bound, x.type);
  shrink_below(x.b, bound, x.type);
  shrink_below(x.c, bound, x.type);
  put_in_order(x.a, x.b);
  const bool are_apart = x.b - x.a >= x.type.min_normal() / x.type.epsilon();
  x.a = are_apart ? x.a : -1;
  x.b = are_apart ? x.b : 2;
});

/// Even without a limit, it is 0 and 1 outside the edges, but for the rounding of its formula.
constexpr LimitRule flat_outside_edges = lanewise_limit([](const Numbers& x, Limit usual) {
  const bool is_outside = (x.c <= x.a) | (x.c >= x.b);
  return either(is_outside & (usual.kind == Limit::Kind::unlimited), absolute(8 * x.type.epsilon()),
                usual);
});

/// Chance seldom puts x between two edges.
constexpr NumberChange between_edges = lanewise_change([](Numbers& x) {
  const Bits choice = from_double(x.type, x.c) % 1024;
  if (choice % 2 == 0) x.c = x.a + (x.b - x.a) * static_cast<double>(choice) / 1024;
});

constexpr Accuracy two_ulps{.f16 = ulps(2), .f32 = ulps(2)};

constexpr Accuracy only_for_float(Limit limit) {
  return {.f16 = unlimited, .f32 = limit, .f64 = unlimited, .embedded_f32 = unlimited};
}

const std::vector<MathRow>& rows() {
  static const std::vector<MathRow> table = {
      {.name = "clamp",
       .reference = clamp,
       .signature = clamping,
       .into_domain = ordered_bounds,
       .either_zero = true,
       .passes_operand = true},
      {.name = "max",
       .reference = math::fmax,
       .signature = binary_or_scalar,
       .into_domain = finite_operands,
       .either_zero = true,
       .passes_operand = true},
      {.name = "min",
       .reference = math::fmin,
       .signature = binary_or_scalar,
       .into_domain = finite_operands,
       .either_zero = true,
       .passes_operand = true},
      {.name = "degrees", .reference = math::degrees, .accuracy = two_ulps, .edges = Edges::none},
      {.name = "radians", .reference = math::radians, .accuracy = two_ulps, .edges = Edges::none},
      {.name = "sign", .reference = sign},
      {.name = "step",
       .reference = step,
       .signature = {.arguments = {gentype, gentype}, .mixed = {"a"}}},
      {.name = "mix",
       .reference = mix,
       .accuracy = only_for_float(absolute(1e-3)),
       .signature = {.arguments = ternary.arguments, .mixed = {"c"}},
       .into_domain = blendable,
       .edges = Edges::none},
      {.name = "smoothstep",
       .reference = smoothstep,
       .accuracy = only_for_float(absolute(1e-5)),
       .signature = {.arguments = ternary.arguments, .mixed = {"ab"}},
       .limit_at = flat_outside_edges,
       .into_domain = smoothable,
       .sharpen = between_edges,
       .edges = Edges::none},
  };
  return table;
}

}  // namespace

std::vector<Builtin> common_builtins() {
  std::vector<Builtin> tests = geometric_builtins();
  for (const MathRow& row : rows()) {
    for (const Scalar type : row.types)
      tests.push_back(builtin_of("common", row, type));
  }
  return tests;
}

}  // namespace ref
