#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "utest/level.hpp"

namespace utest {

inline constexpr double default_timeout_seconds = 60;

/// Of a test's calls, for its reproducer.
struct Recording {
  std::string folder{};  ///< Empty for none.
  bool wants_smallest = false;
  bool wants_passed_checks = false;
};

struct TestSettings {
  Level level = Level::quick;
  std::uint64_t seed = 1;
  std::vector<std::string> subcases{};  ///< Labels of the form key=value.
  std::vector<std::string> inputs{};    ///< Each is the operands of one call, between commas.
  int repeat = 1;
  double timeout_seconds = default_timeout_seconds;  ///< 0 for none.
  std::string programs{};         ///< The folder to load programs from, instead of compiling.
  std::string export_programs{};  ///< The folder to write each program to.
  /// The parts of batches whose build has crashed or hung a worker.
  std::set<std::string> fatal_builds{};
  Recording recording{};
};

}  // namespace utest
