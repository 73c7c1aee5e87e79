// --update-baseline
#pragma once

#include "utest/report/results.hpp"
#include "utest/runner/baseline.hpp"

namespace utest {

/// The file that a device's results go into: one of the baseline's, or a new one. `given` is the
/// value of --baseline. Throws SetupError if that is a file for other devices.
BaselineFile file_to_update(const std::filesystem::path& given, const Baseline& baseline,
                            const DeviceRecord& device, std::string_view level);

/// The new texts of the files that must change to expect these results of one device. An entry
/// changes where it stands, and new ones go into `file`. Comments stay, as do the entries of tests
/// that did not run. Only a run of the `whole_suite` can drop a reason to skip.
std::map<std::filesystem::path, std::string> updated_texts(const BaselineFile& file,
                                                           const Baseline& baseline,
                                                           std::vector<const TestRecord*> tests,
                                                           bool whole_suite);

}  // namespace utest
