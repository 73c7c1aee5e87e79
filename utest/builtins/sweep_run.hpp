// Runs an operation's overloads on a long sweep of cases.
//
// Each thread has two chunks in flight: while the device works on one and sends its results back
// through pinned memory, the thread checks the other and makes its next inputs.
#pragma once

#include "reference/builtins/cases.hpp"
#include "reference/builtins/checker.hpp"
#include "utest/builtins/kernel.hpp"

namespace utest::builtins {

struct SweepJob {
  /// So many confirmed failures say enough, and each costs the exact judge microseconds.
  static constexpr std::uint64_t max_wrong = 1000;

  const BuiltinKernel& kernel;
  std::span<const Overload> overloads;  ///< Of one operation.
  const ref::Sweep& sweep;
  ref::Arithmetic arithmetic;
  std::function<void(double fraction_done)> on_progress;
};

/// A score for each overload.
std::vector<ref::Score> run_sweep(Test& t, const SweepJob& job);

}  // namespace utest::builtins
