#include "reference/builtins/math_row.hpp"

#include <algorithm>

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

bool all_finite(const Numbers& x) {
  return std::ranges::all_of(x.all, [](double input) { return std::isfinite(input); });
}

/// For arithmetic that promises nothing once an operand or the result is not finite.
void assert_only_finite(FloatOutput& output, Scalar type) {
  output.limit_at = [=, before = output.limit_at, exact = output.reference.exact](const Numbers& x,
                                                                                  Limit usual) {
    const bool is_finite = all_finite(x) && exact(x).abs() <= type.largest();
    return !is_finite ? undefined : before ? before(x, usual) : usual;
  };
}

std::vector<FloatOutput> outputs_of(const MathRow& row, Scalar type, bool relaxed,
                                    Arithmetic& arithmetic) {
  FloatBehaviour& behaviour = arithmetic.to_change(type);
  behaviour.flushes = behaviour.flushes || row.always_may_flush;

  FloatOutput first{
      .reference = row.reference(),
      .limit = row.accuracy.of(type, arithmetic.embedded),
      .limit_at = relaxed ? row.relaxed : row.limit_at,
      .edges = relaxed ? Edges::none : row.edges,
      .either_zero = row.either_zero || relaxed || (row.is_operator && arithmetic.embedded)};
  if (row.alternative != nullptr) first.alternatives.push_back(row.alternative());
  if (row.alternative_if_flushing != nullptr && behaviour.flushes) {
    first.alternatives.push_back(row.alternative_if_flushing());
  }
  if (row.is_operator && !behaviour.has_inf_nan) assert_only_finite(first, type);
  if (row.second.reference == nullptr) return {first};

  FloatOutput second =
      row.second.shares_limit ? first : FloatOutput{.limit_at = row.second.limit_at};
  second.reference = row.second.reference();
  second.canonical = row.second.canonical;
  return {first, second};
}

/// -cl-fast-relaxed-math lets the compiler assume that no operand is infinite or NaN.
void make_finite(std::span<Bits> inputs, const std::vector<Scalar>& types) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Scalar type = types[i];
    if (type.is_float() && (inputs[i] & type.infinity()) == type.infinity())
      inputs[i] ^= type.sign_bit() >> 1;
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
    if (row.into_domain != nullptr) operation.into_domain = on_numbers(type, row.into_domain);
    if (row.sharpen != nullptr) operation.sharpen = on_numbers(type, row.sharpen);
    if (relaxed) {
      operation.into_domain = [types = operation.input_types()](std::span<Bits> inputs) {
        make_finite(inputs, types);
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
          .rule = "OpenCL C, Relative Error as ULPs, and Edge Case Behavior",
          .dialect = row.dialect,
          .types = {type},
          .operations = [=, &row] { return operations_of(row, type, variant); }};
}

}  // namespace ref
