// The group `convert`: convert_ functions, casts, implicit conversions and as_type. Also the tests
// `vload.values`, which put every value through the loads and stores of halves.
#include <algorithm>

#include "reference/builtins/bit_oracle.hpp"
#include "reference/builtins/conversion.hpp"

namespace ref {
namespace {

std::string text(std::initializer_list<std::string_view> pieces) {
  std::string joined;
  for (const std::string_view piece : pieces)
    joined += piece;
  return joined;
}

/// A cast or an assignment of a scalar. In C99 it is undefined if a floating-point value does not
/// fit.
Operation scalar_conversion(Scalar from, Scalar to, std::string expression) {
  Operation operation = operation_of({from, to}, std::move(expression));
  operation.widths = {1};
  if (!from.is_float() || to.is_float()) return operation;
  operation.into_domain =
      case_by_case([=, least = static_cast<double>(to.least()),
                    most = static_cast<double>(to.most())](std::span<Bits> inputs) {
        const double value = to_double(from, inputs[0]);
        if (!(value >= least && value <= most && value < most + 1)) inputs[0] = 0;
      });
  return operation;
}

/// A cast of a scalar to a vector type converts it, and then repeats it.
std::vector<Operation> casts(Scalar from, Scalar to) {
  Operation operation = scalar_conversion(from, to, text({"(", to.name, "{n})a"}));
  Operation widening = operation;
  widening.widths = vector_widths;
  widening.labels = "scalar=a";
  widening.arguments[0].uniform = true;
  return {operation, widening};
}

std::vector<Operation> reinterpretations(Scalar from, Scalar to) {
  const BitReference same_bits{[](BitBlock& block) {
    std::copy_n(block.inputs.begin(), block.outputs.size(), block.outputs.begin());
  }};
  Operation plain{
      .expression = text({"as_", to.name, "{n}(a)"}), .arguments = {{from}}, .results = {{to}}};
  // The only change in the number of elements that is not implementation-defined.
  Operation four_to_three{.expression = text({"as_", to.name, "3(a)"}),
                          .arguments = {{from, 4}},
                          .results = {{to, 3}},
                          .widths = {1},
                          .labels = "width=3 from=4"};
  set_oracle(plain, same_bits);
  set_oracle(four_to_three, same_bits);
  return {plain, four_to_three};
}

void add_conversions(Scalar from, Scalar to, std::vector<Builtin>& tests) {
  const auto add = [&](std::string_view variant, std::string_view rule, auto operations) {
    tests.push_back({.name = dotted({"convert", from.name, to.name, variant}),
                     .batch = dotted({"convert", from.name, std::to_string(to.bits),
                                      to.is_float() ? "float" : ""}),
                     .rule = rule,
                     .types = {from, to},
                     .operations = operations});
  };
  for (const bool saturates : {false, true}) {
    if (saturates && to.is_float()) continue;
    for (const RoundingSuffix& mode : rounding_suffixes) {
      add(dotted({saturates ? "sat" : "", mode.name}), "OpenCL C, Explicit Conversions", [=] {
        const std::string call =
            text({"convert_", to.name, "{n}", saturates ? "_sat" : "", mode.suffix, "(a)"});
        return std::vector{operation_of({from, to, mode.rounding, saturates}, call)};
      });
    }
  }
  add("cast", "OpenCL C, Explicit Casts", [=] { return casts(from, to); });
  add("implicit", "OpenCL C, Implicit Conversions",
      [=] { return std::vector{scalar_conversion(from, to, "a")}; });
  if (from.bits == to.bits) {
    add("as_type", "OpenCL C, Reinterpreting Data as Another Type",
        [=] { return reinterpretations(from, to); });
  }
}

Builtin storage_test(const std::string& name, Scalar type, const Conversion& conversion,
                     const std::string& call) {
  const auto operations = [=] {
    Operation operation = operation_of(conversion, call);
    (conversion.from == f16 ? operation.arguments : operation.results)[0].in_memory = true;
    return std::vector{operation};
  };
  return {.name = "vload.values." + name,
          .batch = "vload.values",
          .rule = "OpenCL C, Vector Data Load and Store Functions",
          .types = {type},
          .operations = operations};
}

}  // namespace

std::vector<Builtin> convert_builtins() {
  std::vector<Builtin> tests;
  for (const Scalar from : all_types) {
    for (const Scalar to : all_types)
      add_conversions(from, to, tests);
  }
  return tests;
}

std::vector<Builtin> half_storage_builtins() {
  std::vector tests{storage_test("vload_half", f32, {.from = f16, .to = f32, .is_storage = true},
                                 "vload_half{n}(i, in)")};
  for (const Scalar type : {f32, f64}) {
    for (const RoundingSuffix& mode : rounding_suffixes) {
      const Conversion conversion{
          .from = type, .to = f16, .rounding = mode.rounding, .is_storage = true};
      tests.push_back(storage_test(dotted({"vstore_half", type.name, mode.name}), type, conversion,
                                   text({"vstore_half{n}", mode.suffix, "(a, i, out)"})));
    }
  }
  return tests;
}

}  // namespace ref
