// The operators and built-ins of generated programs. Their spelling, their domains and their
// results all come from the tables in reference/builtins.
#pragma once

#include <span>

#include "reference/builtins/builtin.hpp"
#include "reference/collective/model.hpp"
#include "reference/fuzz/program.hpp"

namespace ref::fuzz {

/// The components of a vector; a scalar is the first.
using Value = collective::Vector;

class Reference;

/// One overload.
struct Primitive {
  std::string_view name;
  std::string expression;  ///< In OpenCL C, with the operands a, b and c.
  std::vector<Type> operands;
  Type result;
  std::shared_ptr<Reference> reference;

  /// Nothing if the result is undefined or left to the implementation, or is a float that a
  /// device might have to round.
  [[nodiscard]] std::optional<Value> apply(std::span<const Value> values) const;
};

/// `name` is as in the names of the tests: "add", "clz", or for a conversion "sat.rte" or "cast".
const std::vector<Primitive>& overloads(std::string_view name);

/// The overload for these operands. A conversion also needs its `result`. Throws if there is none.
Node operation(std::string_view name, std::vector<Node> operands,
               std::optional<Type> result = std::nullopt);

struct Collective {
  std::string_view name;
  collective::Action action;
  collective::Operator op = collective::Operator::none;
};

/// The work-group functions. A broadcast is from the first work-item.
std::span<const Collective> collectives();

}  // namespace ref::fuzz
