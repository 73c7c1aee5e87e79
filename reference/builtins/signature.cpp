#include "reference/builtins/signature.hpp"

namespace ref {
namespace {

Operand operand_of(Slot slot, Scalar type) {
  switch (slot) {
    case Slot::igentype:
    case Slot::truth:
      return {integer_type(type.bits, true)};
    case Slot::ugentype:
      return {integer_type(type.bits, false)};
    case Slot::wider:
      return {integer_type(2 * type.bits, type.is_signed)};
    case Slot::intn:
      return {i32};
    case Slot::scalar_uint:
      return {.type = u32, .uniform = true};
    case Slot::none:
    case Slot::gentype:
      break;
  }
  return {type};
}

}  // namespace

std::string call_of(std::string_view name, const Signature& signature) {
  const std::string_view arguments =
      std::string_view("a, b, c, d").substr(0, 3 * signature.arguments.size() - 2);
  return std::string(name) + "(" + std::string(arguments) +
         (signature.pointer == Slot::none ? ")" : ", p)");
}

std::vector<Operation> overloads_of(const std::string& expression, const Signature& signature,
                                    Scalar type, bool scalar_differs) {
  Operation plain{
      .expression = expression, .arguments = {}, .results = {operand_of(signature.result, type)}};
  for (const Slot slot : signature.arguments)
    plain.arguments.push_back(operand_of(slot, type));
  if (signature.pointer != Slot::none) {
    plain.results.push_back(operand_of(signature.pointer, type));
    plain.pointer = Pointer::named_spaces;
  }

  std::vector<Operation> operations;
  if (scalar_differs || signature.result == Slot::truth) {
    Operation& scalar = operations.emplace_back(plain);
    scalar.widths = {1};
    if (signature.result == Slot::truth) scalar.results = {{i32}};
    plain.widths = vector_widths;
  }
  operations.push_back(plain);
  for (const std::string& scalars : signature.mixed) {
    Operation& mixed = operations.emplace_back(plain);
    mixed.widths = vector_widths;
    mixed.labels = "scalar=" + scalars;
    for (const char argument : scalars)
      mixed.arguments.at(argument - 'a').uniform = true;
  }
  return operations;
}

}  // namespace ref
