// One overload of a built-in: a subcase of its test, and a case of its kernel.
#pragma once

#include "reference/builtins/builtin.hpp"

namespace utest::builtins {

struct Overload {
  const ref::Operation* operation;
  int width;
  std::string_view space;  ///< Where a pointer argument points, if there is one.
  std::uint32_t number;    ///< Among those of its built-in.

  /// "width=4 space=local"
  [[nodiscard]] std::string labels() const;
  /// How many elements of the operand one call takes.
  [[nodiscard]] int elements_of(const ref::Operand& operand) const {
    return operand.uniform ? 1 : width * operand.count;
  }
  /// "float4"
  [[nodiscard]] std::string type_of(const ref::Operand& operand) const;
  /// "sin(a)"
  [[nodiscard]] std::string expression() const;
  /// "float4 sin(a) with float4 a"
  [[nodiscard]] std::string signature() const;
};

std::vector<Overload> overloads_of(const std::vector<ref::Operation>& operations);

/// What follows a type's or a function's name for so many elements.
inline std::string width_suffix(int elements) {
  return elements == 1 ? "" : std::to_string(elements);
}

inline std::size_t bytes_per_case(const ref::Operand& operand) {
  return operand.count * operand.type.size();
}

}  // namespace utest::builtins
