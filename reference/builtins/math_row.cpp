#include "reference/builtins/math_row.hpp"

#include <algorithm>

#include "reference/builtins/relaxed_limits.hpp"

namespace ref {
namespace {

std::vector<Bits> values_near(const std::vector<double>& thresholds, Scalar type) {
  std::vector<Bits> values;
  for (const double threshold : thresholds) {
    const Bits nearest = from_double(type, threshold);
    if (nearest == 0 || nearest >= type.infinity()) continue;
    for (const Bits value : {nearest - 1, nearest, nearest + 1}) {
      values.insert(values.end(), {value, value | type.sign_bit()});
    }
  }
  return values;
}

/// For arithmetic that promises nothing once an operand or the result is not finite.
void assert_only_finite(FloatOutput& output) {
  output.limit_at = [before = output.limit_at, exact = output.reference.exact](
                        const NumberBlock& block, Limit usual, LimitBlock& limits) {
    if (before) before(block, usual, limits);
    for (std::size_t i = 0; i < block.count; ++i) {
      const Numbers x{block.inputs[0][i], block.inputs[1][i], block.inputs[2][i], block.type};
      const bool is_finite = std::isfinite(x.a) && std::isfinite(x.b) && std::isfinite(x.c) &&
                             exact(x).abs() <= x.type.largest();
      limits.set(i, only_if(is_finite, before ? limits.at(i) : usual));
    }
  };
}

std::vector<FloatOutput> outputs_of(const MathRow& row, Scalar type, bool relaxed,
                                    Arithmetic& arithmetic) {
  FloatBehaviour& behaviour = arithmetic.to_change(type);
  behaviour.flushes = behaviour.flushes || row.always_may_flush;

  FloatOutput first{.reference = row.reference(),
                    .limit = row.accuracy.of(type, arithmetic.embedded),
                    .limit_at = relaxed ? row.relaxed : row.limit_at,
                    .edges = relaxed ? Edges::none : row.edges,
                    .either_zero = row.either_zero || relaxed ||
                                   (row.is_operator && arithmetic.embedded && type == f32),
                    .passes_operand = row.passes_operand,
                    .rounding = row.rounding};
  if (row.alternative != nullptr) first.alternatives.push_back(row.alternative());
  if (row.alternative_if_flushing != nullptr && behaviour.flushes) {
    first.alternatives.push_back(row.alternative_if_flushing());
  }
  if (row.is_operator && !behaviour.has_inf_nan) assert_only_finite(first);
  if (row.second.reference == nullptr) return {first};

  FloatOutput second =
      row.second.shares_limit ? first : FloatOutput{.limit_at = row.second.limit_at};
  second.reference = row.second.reference();
  second.canonical = row.second.canonical;
  return {first, second};
}

/// -cl-fast-relaxed-math lets the compiler assume that no operand or result is infinite or NaN, in
/// any lane. So a case for which nothing is promised becomes a harmless one.
void into_relaxed_domain(const MathRow& row, const std::vector<Scalar>& types,
                         const CaseTable& cases) {
  for (std::size_t input = 0; input < cases.inputs; ++input) {
    for (std::size_t i = 0; types[input].is_float() && i < cases.count; ++i) {
      if ((cases.at(i, input) & f32.infinity()) == f32.infinity())
        cases.at(i, input) ^= f32.sign_bit() >> 1;
    }
  }
  // These stay finite, and their huge angles are the neighbours that vector code gets wrong.
  if (row.relaxed == relaxed::sin_or_cos || row.relaxed == relaxed::sinpi_or_cospi) return;

  std::array<Lanes<double>, 3> values{};
  for (std::size_t input = 0; input < cases.inputs; ++input)
    decode(cases.column(input, types[input]), cases.count, values.at(input));
  LimitBlock limits;
  row.relaxed({values, cases.count, f32}, ulps(1), limits);
  Lanes<Bits> is_undefined;
  fill_lanes(is_undefined.data(), cases.count,
             [&](std::size_t i) -> Bits { return limits.kind[i] == Limit::Kind::undefined; });
  for (std::size_t input = 0; input < cases.inputs; ++input) {
    Lanes<Bits> harmless;
    harmless.fill(from_double(types[input], input != 0 ? 2 : row.name == "acosh" ? 1.5 : 0.75));
    cases.replace(input, is_undefined, harmless);
  }
}

/// A formula of several steps may turn a signalling NaN into any of its operands.
void quieten(const CaseTable& cases, Scalar type) {
  for (std::size_t input = 0; input < cases.inputs; ++input) {
    for (std::size_t i = 0; i < cases.count; ++i) {
      if (type.is_nan(cases.at(i, input))) cases.at(i, input) |= type.quiet_bit();
    }
  }
}

std::vector<Operation> operations_of(const MathRow& row, Scalar type, std::string_view variant) {
  std::string expression =
      row.expression.empty() ? call_of(row.name, row.signature) : std::string(row.expression);
  if (const std::size_t at = expression.find("{T}"); at != std::string::npos)
    expression.replace(at, 3, type.name);
  const bool relaxed = variant == "relaxed";

  std::vector<Operation> operations = overloads_of(expression, row.signature, type);
  for (Operation& operation : operations) {
    operation.pragma = row.pragma;
    if (variant == "generic") operation.pointer = Pointer::generic;
    if (row.thresholds != nullptr)
      operation.arguments[0].special_values = values_near(row.thresholds(type), type);
    if (row.into_domain != nullptr) {
      operation.into_domain = [type,
                               change = on_numbers(type, row.into_domain)](const CaseTable& cases) {
        quieten(cases, type);
        change(cases);
      };
    }
    if (row.sharpen != nullptr) operation.sharpen = on_numbers(type, row.sharpen);
    if (relaxed) {
      operation.into_domain = [&row, types = operation.input_types()](const CaseTable& cases) {
        into_relaxed_domain(row, types, cases);
      };
    }
    set_oracle(operation, type, [=, &row](Arithmetic& arithmetic) {
      return outputs_of(row, type, relaxed, arithmetic);
    });
  }
  return operations;
}

}  // namespace

Limit Accuracy::of(Scalar type, bool embedded) const {
  if (type == ref::f64) return f64.value_or(f32);
  if (type == ref::f32) return embedded ? embedded_f32.value_or(f32) : f32;
  return embedded ? embedded_f16.value_or(f16) : f16;
}

Builtin builtin_of(std::string_view group, const MathRow& row, Scalar type,
                   std::string_view variant) {
  return {.name = dotted({group, row.name, variant, type.name}),
          .batch = dotted({group, row.name, variant}),
          .rule = group == "common" ? "OpenCL C, Common Functions, and Relative Error as ULPs"
                                    : "OpenCL C, Relative Error as ULPs, and Edge Case Behavior",
          .dialect = row.dialect,
          .types = {type},
          .operations = [=, &row] { return operations_of(row, type, variant); }};
}

}  // namespace ref
