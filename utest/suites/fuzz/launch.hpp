// Running generated programs: in this process, or in a second one that may die of them.
#pragma once

#include "reference/fuzz/reducer.hpp"
#include "utest/test.hpp"

namespace utest::fuzz {

using ref::fuzz::Case;

std::string options_of(const Case& program);

/// Builds, launches and checks one program here. Returns whether it passed.
bool check_here(Test& t, const Case& program);

struct Verdict {
  std::optional<Finding> failure{};
  std::string skip_reason{};
};

/// Builds the programs together as far as their options and the driver allow, and checks each.
/// `patience` is how long one build or launch may take.
std::vector<Verdict> check_elsewhere(Test& t, std::span<const Case> programs,
                                     std::chrono::duration<double> patience);

}  // namespace utest::fuzz
