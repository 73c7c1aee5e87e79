// The ways to make a program smaller. An edit keeps the types right and nothing else.
#pragma once

#include "reference/fuzz/interpreter.hpp"

namespace ref::fuzz {

struct Edit {
  std::pair<int, int> name;  ///< The id of its node, and which of that node's edits it is.
  int gain = 0;              ///< Roughly the weight that it takes away.
  /// Does nothing if other edits have removed its node.
  std::function<void(Program&)> apply{};
};

/// Lighter programs are easier to read. The reducer only goes down, so it ends.
int weight_of(const Program& program);

std::vector<Edit> statement_edits(const Program& program);
std::vector<Edit> expression_edits(const Program& program, const Results& results);
/// Of the shape and the build options.
std::vector<Edit> launch_edits(const Program& program);

/// Drops the variables, functions and labels that nothing names.
void drop_unused(Program& program);

}  // namespace ref::fuzz
