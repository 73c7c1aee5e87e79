// A built-in's generic signature, from which its overloads for one type follow.
#pragma once

#include "reference/builtins/builtin.hpp"

namespace ref {

/// A parameter's or result's type, given the generic type.
enum class Slot {
  none,
  gentype,
  igentype,  ///< The signed integer type of the same size.
  ugentype,
  wider,  ///< The integer type of twice the size.
  intn,
  scalar_uint,  ///< Even beside vectors.
  truth,        ///< An int for scalars, and an igentype for vectors.
};

struct Signature {
  Slot result = Slot::gentype;
  std::vector<Slot> arguments{Slot::gentype};
  Slot pointer = Slot::none;  ///< A second result, through a last parameter.
  /// For each further overload, the arguments that are scalars in it, such as "bc" for clamp.
  std::vector<std::string> mixed{};
};

namespace signature {

using enum Slot;
inline const Signature unary{};
inline const Signature binary{.arguments = {gentype, gentype}};
inline const Signature ternary{.arguments = {gentype, gentype, gentype}};
inline const Signature binary_or_scalar{.arguments = {gentype, gentype}, .mixed = {"b"}};
inline const Signature binary_operator{.arguments = {gentype, gentype}, .mixed = {"a", "b"}};
inline const Signature clamping{.arguments = {gentype, gentype, gentype}, .mixed = {"bc"}};

}  // namespace signature

/// "name(a, b, p)"
std::string call_of(std::string_view name, const Signature& signature);

/// The operations, without their oracles. The scalar overload is one of its own if the result is a
/// truth or if `scalar_differs`.
std::vector<Operation> overloads_of(const std::string& expression, const Signature& signature,
                                    Scalar type, bool scalar_differs = false);

inline bool is_scalar_only(const Operation& operation) {
  return operation.widths.back() == 1;
}

}  // namespace ref
