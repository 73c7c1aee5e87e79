// Shrinks a failing program while it stays valid and still fails.
#pragma once

#include "reference/fuzz/interpreter.hpp"

namespace ref::fuzz {

/// A valid program with its right results.
struct Case {
  Program program;
  Results expected;
};

/// Nothing if the program is not valid.
std::optional<Case> case_of(Program program);

/// Says for each case whether it fails as the first one did. It gets several at once, since a
/// compiler's time goes mostly into starting.
using Trial = std::function<std::vector<bool>(std::span<const Case>)>;

/// Tries about `max_trials` cases at most, and returns the smallest that failed.
Case reduce(Case failing, const Trial& fails, int max_trials);

}  // namespace ref::fuzz
