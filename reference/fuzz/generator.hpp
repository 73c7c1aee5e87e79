// Random programs whose results the specification fixes.
#pragma once

#include <span>

#include "reference/fuzz/program.hpp"

namespace ref::fuzz {

/// What a family of programs is made of. Small programs on one subject find more bugs in a second
/// than large ones, and reduce sooner.
struct Theme {
  std::string_view name;
  int statements = 16;
  int expression_depth = 2;

  // Percentages of the types.
  int mixed_integers = 25;  ///< Other than uint.
  int vectors = 0;
  int floats = 0;

  // Weights of the kinds of statement, where an assignment has 10.
  int control = 8;
  int aggregates = 0;
  int pointers = 0;
  int calls = 0;
  int barriers = 0;
  int exchanges = 0;
  int atomics = 0;
  int collectives = 0;

  bool generic_pointers = false;
};

std::span<const Theme> themes();

/// The program is tidy, and the interpreter accepts it.
Program generate(const Theme& theme, std::uint64_t seed);

}  // namespace ref::fuzz
