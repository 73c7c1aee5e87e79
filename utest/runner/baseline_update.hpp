// --update-baseline
#pragma once

#include "utest/report/results.hpp"
#include "utest/runner/baseline.hpp"

namespace utest {

/// The file that a device's results go into: one of the baseline's, or a new one. `given` is the
/// value of --baseline. Throws SetupError if that is a file for other devices.
BaselineFile file_to_update(const std::filesystem::path& given, const Baseline& baseline,
                            const DeviceRecord& device, std::string_view level);

/// The file's text, changed to expect these results of one device. Comments stay, as do the
/// entries of tests that did not run. Only a run of the `whole_suite` can drop a reason to skip.
std::string updated_text(const BaselineFile& file, const Baseline& baseline,
                         const std::vector<const TestRecord*>& tests, bool whole_suite);

}  // namespace utest
