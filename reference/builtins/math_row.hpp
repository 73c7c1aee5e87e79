// A floating-point built-in as a row of a table, and its expansion into tests.
#pragma once

#include "reference/builtins/float_function.hpp"
#include "reference/builtins/signature.hpp"

namespace ref {

/// From the tables of "Relative Error as ULPs". An entry that is left out is the one before it:
/// double's is float's, and the embedded profile's is the full profile's.
struct Accuracy {
  Limit f16 = correctly_rounded;
  Limit f32 = correctly_rounded;
  std::optional<Limit> f64{};
  std::optional<Limit> embedded_f16{};
  std::optional<Limit> embedded_f32{};

  [[nodiscard]] Limit of(Scalar type, bool embedded) const;
};

using MakeReference = Reference (*)();

/// A result that goes through a pointer.
struct SecondResult {
  MakeReference reference = nullptr;
  bool shares_limit = false;  ///< Otherwise it is exact.
  LimitRule limit_at = nullptr;
  double (*canonical)(double) = nullptr;
};

struct MathRow {
  std::string_view name;
  MakeReference reference;
  Accuracy accuracy{};
  Signature signature{};
  std::string_view expression{};  ///< If it is no call of `name`. {T} is the element type.
  SecondResult second{};

  /// Positive inputs near which the function, or a usual implementation of it, changes its ways.
  std::vector<double> (*thresholds)(Scalar) = nullptr;
  LimitRule limit_at = nullptr;
  LimitRule relaxed =
      nullptr;  ///< The limit under -cl-unsafe-math-optimizations, if it has its own.
  NumberChange into_domain = nullptr;
  NumberChange sharpen = nullptr;

  Edges edges = Edges::annex_f;
  bool either_zero = false;
  bool passes_operand = false;
  std::optional<Rounding> rounding{};  ///< If not that of the device's arithmetic.
  MakeReference alternative = nullptr;
  MakeReference alternative_if_flushing = nullptr;
  bool is_operator = false;  ///< Embedded devices may give +0, and may lack infinity and NaN.
  bool always_may_flush = false;
  std::vector<Scalar> types{f16, f32, f64};
  Dialect dialect = Dialect::plain;
  std::string_view pragma{};
};

/// The test <group>.<name>[.<variant>].<type>. `row` must outlive it.
Builtin builtin_of(std::string_view group, const MathRow& row, Scalar type,
                   std::string_view variant = "");

}  // namespace ref
