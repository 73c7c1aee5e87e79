// Registration in the classic API.
#pragma once

#include <iomanip>
#include <iostream>
#include <vector>

#include "utest/classic.hpp"
#include "utest_exception.hpp"

// The test is classic.<function>, unless members of utest::TestInfo follow:
//   MAKE_UTEST_FROM_FUNCTION(rotate_wraps, .name = "integer.rotate.wraps", .rule = "…");
// The lambdas admit whatever can be called as FN(), with any result or default arguments.

#define MAKE_UTEST_FROM_FUNCTION(FN, ...)                                                \
  static const ::utest::classic::RegisterFunction utest_register_##FN([] { FN(); }, #FN, \
                                                                      {__VA_ARGS__});

#define MAKE_UTEST_FROM_FUNCTION_WITH_ISSUE(FN) MAKE_UTEST_FROM_FUNCTION(FN, .known_issue = true)

/// The tests of a file for which KEEP_PROGRAM is true build each program once between them.
#define MAKE_UTEST_FROM_FUNCTION_KEEP_PROGRAM(FN, KEEP_PROGRAM)                              \
  static const ::utest::classic::RegisterFunction utest_register_##FN([] { FN(); }, #FN, {}, \
                                                                      KEEP_PROGRAM);

/// FN returns a measurement in UNIT, such as "GB/S". It runs only with --bench.
#define MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(FN, KEEP_PROGRAM, UNIT) \
  static const ::utest::classic::RegisterBenchmark utest_register_##FN(   \
      []() -> double { return FN(); }, #FN, UNIT, KEEP_PROGRAM);

#define MAKE_BENCHMARK_FROM_FUNCTION(FN, UNIT) \
  MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(FN, false, UNIT)

/// Gigabytes a second. It ends its statement, as Beignet's does, and existing files may rely on
/// that.
#define BANDWIDTH(BYTES, MILLISECONDS) (static_cast<double>(BYTES) / 1e6 / (MILLISECONDS));
