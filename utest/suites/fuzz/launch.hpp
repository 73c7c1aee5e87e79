// Running generated programs: in a second process, which may die of them.
#pragma once

#include "reference/fuzz/reducer.hpp"
#include "utest/test.hpp"

namespace utest::fuzz {

using ref::fuzz::Case;

std::string options_of(const Case& program);

/// Has the test's reproducer made of these programs.
void offer_for_reproducer(Test& t, std::span<const Case> programs);

struct Verdict {
  std::optional<Finding> failure{};
  std::string skip_reason{};
};

/// Builds the programs together as far as their options and the driver allow, and checks each.
/// `patience` is how long one build or launch may take.
std::vector<Verdict> check_elsewhere(Test& t, std::span<const Case> programs,
                                     std::chrono::duration<double> patience);

}  // namespace utest::fuzz
