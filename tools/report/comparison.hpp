// What changed from one run to another.
#pragma once

#include "utest/report/results.hpp"

namespace utest {

struct Comparison {
  std::string text;
  bool is_worse = false;
};

/// Baselines play no part: only what happened counts. A benchmark is slower if it takes over
/// `slowdown_percent` more time. Throws SetupError if the runs have no device to compare.
Comparison compare_runs(const Results& before, const Results& after, double slowdown_percent);

}  // namespace utest
