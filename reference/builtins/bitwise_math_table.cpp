// What math functions promise about bits and macros, and not about numbers.
#include "reference/builtins/bitwise_math_table.hpp"

#include "reference/builtins/bit_oracle.hpp"
#include "reference/builtins/signature.hpp"

namespace ref {
namespace {

Operation always_giving(Bits answer, const std::string& expression, const Signature& form,
                        Scalar type) {
  Operation operation = overloads_of(expression, form, type).front();
  set_oracle(operation, {[answer](BitBlock& block) { block.outputs[0].fill(answer); }});
  return operation;
}

/// Only the bits that make a NaN a quiet one are prescribed.
std::vector<Operation> nan_is_quiet(Scalar type) {
  const Bits quiet = type.infinity() | type.quiet_bit();
  const std::string bits(integer_type(type.bits, false).name);
  const std::string expression =
      "as_" + bits + "{n}(nan(a)) & (" + bits + ")" + std::to_string(quiet);
  return {always_giving(quiet, expression, {Slot::ugentype, {Slot::ugentype}}, type)};
}

std::vector<Operation> ilogb_agrees_with_macros(Scalar type) {
  Operation of_zero = always_giving(0, "ilogb(a) ^ FP_ILOGB0", {Slot::intn}, type);
  of_zero.labels = "operand=zero";
  of_zero.into_domain =
      case_by_case([type](std::span<Bits> inputs) { inputs[0] &= type.sign_bit(); });
  Operation of_nan = always_giving(0, "ilogb(a) ^ FP_ILOGBNAN", {Slot::intn}, type);
  of_nan.labels = "operand=nan";
  of_nan.into_domain = case_by_case(
      [type](std::span<Bits> inputs) { inputs[0] |= type.infinity() | type.quiet_bit(); });
  return {of_zero, of_nan};
}

}  // namespace

std::vector<Builtin> bitwise_math_builtins() {
  std::vector<Builtin> tests;
  for (const Scalar type : float_types) {
    tests.push_back({.name = dotted({"math.nan", type.name}),
                     .batch = "math.nan",
                     .rule = "OpenCL C, Math Functions: nan returns a quiet NaN",
                     .types = {type},
                     .operations = [type] { return nan_is_quiet(type); }});
    tests.push_back(
        {.name = dotted({"math.ilogb.macros", type.name}),
         .batch = "math.ilogb.macros",
         .rule = "OpenCL C, Floating-point Macros: ilogb returns FP_ILOGB0 and FP_ILOGBNAN",
         .types = {type},
         .operations = [type] { return ilogb_agrees_with_macros(type); }});
  }
  return tests;
}

}  // namespace ref
