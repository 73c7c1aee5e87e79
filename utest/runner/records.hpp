// Making the records of a run and of its tests.
#pragma once

#include "utest/runner/options.hpp"

namespace utest {

/// `selected` holds the tests of all shards.
RunRecord record_of(const Options& options, const TestList& selected,
                    const std::vector<DeviceRecord>& devices);

/// Those of the device's extensions that no test needs or covers.
std::vector<std::string> untested_extensions(const DeviceRecord& device, const Catalog& catalog);

/// Without a verdict and attachments.
TestRecord record_of(const TestCase& test, const Outcome& outcome, const std::string& device,
                     const Options& options);

/// Not if a broken basic step blocked the test, or if it took the machine down.
bool can_be_recorded(const TestRecord& test);

/// For tests that are not run.
Outcome outcome_of_forbidden(const std::string& reason);
Outcome outcome_of_lost_machine();

}  // namespace utest
