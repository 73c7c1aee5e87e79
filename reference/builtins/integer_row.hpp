// An integer built-in or operator as a row of a table, and its expansion into tests.
#pragma once

#include "reference/builtins/bit_oracle.hpp"
#include "reference/builtins/signature.hpp"

namespace ref {

struct IntegerRow {
  std::string_view name;
  IntegerFunction function;  ///< A truth is 1 or 0.
  Signature signature{};
  std::string_view expression{};  ///< If it is no call of `name`.
  std::string_view assignment{};  ///< The same operator as a compound assignment.
  IntegerDomain into_domain{};
  /// An operator on scalars narrower than int works on ints, and gives one.
  bool promotes = false;
  std::vector<Scalar> types{integer_types.begin(), integer_types.end()};
  Dialect dialect = Dialect::plain;
};

/// The test <group>.<name>.<type>. `row` must outlive it.
Builtin builtin_of(std::string_view group, const IntegerRow& row, Scalar type);

}  // namespace ref
