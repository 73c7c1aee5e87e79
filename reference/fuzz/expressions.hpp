// Random types, places and expressions over the variables in scope.
#pragma once

#include "reference/fuzz/primitives.hpp"
#include "reference/fuzz/scope.hpp"

namespace ref::fuzz {

/// A uniform expression has one value throughout the group.
enum class Spread { uniform, varying };

class Expressions {
 public:
  Expressions(Dice& dice, const Theme& theme, const Scope& scope);

  Type number_type();
  Type aggregate_type();
  [[nodiscard]] const auto& records() const { return records_; }

  Node constant(const Type& type);
  Node value(const Type& type, Spread spread = Spread::varying);
  /// For a declaration of any type but a pointer.
  Node initial_value(const Type& type);
  Node condition(Spread spread);
  /// A uint below `limit`.
  Node below(int limit, Spread spread);
  /// The place in the group of some work-item.
  Node other_member();

  /// A scalar or vector within `whole`. A pointer must not lead into a union.
  Node part_of(Node whole, bool avoids_unions = false);
  /// Some components of a vector, none twice, so that they can be assigned to.
  Node distinct_components(Node vector);
  /// Recent variables are likelier. Null if none fits.
  const Variable* variable(const std::function<bool(const Variable&)>& fits);

  Node converted(Node value, const Type& to);
  /// A uint that depends on as much of the value as is cheap.
  Node digest(Node value);

 private:
  Node value(const Type& type, Spread spread, int depth);
  Node leaf(const Type& type, Spread spread);
  Node input(Spread spread);
  Node operation_giving(const Type& type, Spread spread, int depth);
  Node operand_of(const Primitive& primitive, std::size_t position, Spread spread, int depth);
  Node vector_literal(const Type& type, Spread spread, int depth);
  Node idiom(const Type& type, Spread spread, int depth);
  Node with_elements(Node value, Scalar to);
  Type record_type(int depth);

  Dice& dice_;
  const Theme& theme_;
  const Scope& scope_;
  std::vector<std::string_view> operations_;  ///< Each program leaves some out.
  std::vector<Type> number_types_;            ///< Few, so that values meet without conversions.
  std::vector<std::shared_ptr<const Record>> records_;
};

}  // namespace ref::fuzz
