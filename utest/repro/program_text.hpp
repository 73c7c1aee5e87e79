// Puts repro.c together: its opening comment, the support that it needs, and the calls.
#pragma once

#include "utest/report/record.hpp"
#include "utest/repro/slice.hpp"

namespace utest::repro {

/// What a reproducer is of.
struct Background {
  std::string test;
  std::string rule;
  std::string known_reason;  ///< What a baseline says of the failure.
  std::string rerun;
  DeviceRecord device;
  std::string library;  ///< If --icd named one.
  Strings extensions;   ///< That the test needs.
  bool needs_images = false;
  double timeout_seconds = 0;
};

struct Replay {
  Steps steps{};
  std::vector<Check> checks{};
  std::string failure{};  ///< The suite's explanation; empty if the test passed.
  bool is_fatal = false;  ///< The failure is a crash, an exit or a hang.
  /// Why checks that hold do not show that the driver is right.
  std::string doubt{};
  std::string remark{};  ///< On how far the program was tried.
};

std::string program_text(const Background& background, const Replay& replay);

}  // namespace utest::repro
