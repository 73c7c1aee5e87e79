// Runs a program as a device must, and refuses it unless every device must give the same results.
#pragma once

#include <unordered_map>
#include <variant>

#include "reference/fuzz/memory.hpp"

namespace ref::fuzz {

struct Results {
  Words out;
  Words mem;
  /// By id, a value that each scalar expression had in the first work-item of a group.
  std::unordered_map<int, Bits> samples;
};

/// The program must be tidy and well formed.
std::variant<Results, Undefined> interpret(const Program& program);

}  // namespace ref::fuzz
