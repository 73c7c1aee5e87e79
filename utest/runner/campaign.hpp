// The `fuzz` group on one device: its tests once, then with ever new seeds until --duration is
// spent. A test only finds failures. Run for one program alone, it also reduces that, and a
// campaign chooses which failures are worth the time.
#pragma once

#include "utest/runner/discovery.hpp"
#include "utest/runner/journal.hpp"

namespace utest {

bool is_fuzz_test(const TestCase* test);

/// Throws DeviceLost, or Cancelled after Ctrl-C.
void run_campaign(const FoundDriver& driver, const ListedDevice& device, const TestList& tests,
                  std::size_t lanes, const Options& options, Journal& journal);

}  // namespace utest
