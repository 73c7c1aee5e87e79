// The group `relational`: comparisons and classification here, and choices in selection_table.cpp.
#include "reference/builtins/float_function.hpp"
#include "reference/builtins/integer_row.hpp"
#include "reference/builtins/selection_table.hpp"

namespace ref {
namespace {

const Signature property{.result = Slot::truth};
const Signature relation{.result = Slot::truth, .arguments = signature::binary.arguments};
const Signature relation_operator{
    .result = Slot::truth, .arguments = signature::binary.arguments, .mixed = {"a", "b"}};

struct FloatRow {
  std::string_view name;
  Reference holds;  ///< 1 or 0.
  Signature signature;
  std::string_view expression{};
  Dialect dialect = Dialect::plain;
};

template <class Predicate>
Reference truth_of(Predicate holds) {
  return exactly([=](const Numbers& x) { return holds(x) ? 1.0 : 0.0; });
}

/// A true vector element has all its bits set.
Reference negated(const Reference& truth) {
  const auto estimate = [=](const NumberBlock& block, Block& out) {
    truth.estimate.compute(block, out);
    for (double& value : out)
      value = -value;
  };
  return {[=](const Numbers& x) { return Real(0) - truth.exact(x); }, {estimate, 0}};
}

struct Tables {
  std::vector<FloatRow> floats;
  std::vector<IntegerRow> integers;

  /// An operator on all types, and the function that does the same on floating-point ones, if any.
  template <class Predicate>
  void add_operator(std::string_view name, std::string_view expression, std::string_view function,
                    Predicate holds) {
    const Signature& form = expression.starts_with('!') ? property : relation_operator;
    // Before OpenCL C 1.2, the logical operators take no floating-point vectors.
    const Dialect dialect = function.empty() ? Dialect::opencl_c_1_2 : Dialect::plain;
    integers.push_back({.name = name,
                        .function = holds,
                        .signature = form,
                        .expression = expression,
                        .dialect = dialect});
    floats.push_back({name, truth_of(holds), form, expression, dialect});
    if (!function.empty()) floats.push_back({function, floats.back().holds, relation});
  }
};

Tables make_tables() {
  using X = const Numbers&;
  Tables tables;
  tables.floats = {
      {"islessgreater", truth_of([](X x) { return (x.a < x.b) | (x.a > x.b); }), relation},
      {"isordered", truth_of([](X x) { return !std::isnan(x.a) & !std::isnan(x.b); }), relation},
      {"isunordered", truth_of([](X x) { return std::isnan(x.a) | std::isnan(x.b); }), relation},
      {"isfinite", truth_of([](X x) { return std::isfinite(x.a); }), property},
      {"isinf", truth_of([](X x) { return std::isinf(x.a); }), property},
      {"isnan", truth_of([](X x) { return std::isnan(x.a); }), property},
      {"isnormal",
       truth_of([](X x) { return std::isfinite(x.a) & (std::abs(x.a) >= x.type.min_normal()); }),
       property},
      {"signbit", truth_of([](X x) { return std::signbit(x.a); }), property},
  };
  tables.add_operator("equal", "a == b", "isequal", [](const auto& x) { return x.a == x.b; });
  tables.add_operator("not_equal", "a != b", "isnotequal",
                      [](const auto& x) { return x.a != x.b; });
  tables.add_operator("less", "a < b", "isless", [](const auto& x) { return x.a < x.b; });
  tables.add_operator("less_equal", "a <= b", "islessequal",
                      [](const auto& x) { return x.a <= x.b; });
  tables.add_operator("greater", "a > b", "isgreater", [](const auto& x) { return x.a > x.b; });
  tables.add_operator("greater_equal", "a >= b", "isgreaterequal",
                      [](const auto& x) { return x.a >= x.b; });
  tables.add_operator("logical_and", "a && b", "",
                      [](const auto& x) { return (x.a != 0) & (x.b != 0); });
  tables.add_operator("logical_or", "a || b", "",
                      [](const auto& x) { return (x.a != 0) | (x.b != 0); });
  tables.add_operator("logical_not", "!a", "", [](const auto& x) { return x.a == 0; });
  return tables;
}

constexpr LimitRule unless_nan = lanewise_limit(
    [](const Numbers& x, Limit usual) { return only_if(!std::isunordered(x.a, x.b), usual); });

std::vector<Operation> operations_of(const FloatRow& row, Scalar type) {
  const bool is_operator = !row.expression.empty();
  std::vector<Operation> operations =
      overloads_of(is_operator ? std::string(row.expression) : call_of(row.name, row.signature),
                   row.signature, type);
  for (Operation& operation : operations) {
    const Reference reference = is_scalar_only(operation) ? row.holds : negated(row.holds);
    set_oracle(operation, type, [=](const Arithmetic& arithmetic) {
      // On an embedded device without NaNs, the operators' result for one is
      // implementation-defined.
      const bool lacks_nan = is_operator && !arithmetic.of(type).has_inf_nan;
      return std::vector{
          FloatOutput{.reference = reference, .limit_at = lacks_nan ? unless_nan : nullptr}};
    });
  }
  return operations;
}

}  // namespace

std::vector<Builtin> relational_builtins() {
  static const Tables tables = make_tables();
  std::vector<Builtin> tests = selection_builtins();
  for (const IntegerRow& row : tables.integers) {
    for (const Scalar type : row.types)
      tests.push_back(builtin_of("relational", row, type));
  }
  for (const FloatRow& row : tables.floats) {
    const bool is_operator = !row.expression.empty();
    for (const Scalar type : float_types) {
      tests.push_back(
          {.name = dotted({"relational", row.name, type.name}),
           .batch = dotted({"relational", is_operator ? row.name : type.name}),
           .rule = is_operator ? "OpenCL C, Operators" : "OpenCL C, Relational Functions",
           .dialect = row.dialect,
           .types = {type},
           .operations = [&row, type] { return operations_of(row, type); }});
    }
  }
  return tests;
}

}  // namespace ref
