#pragma once

#include <string>

#include "utest/report/results.hpp"

namespace utest {

/// "platform: device, driver version"
std::string title_of(const DeviceRecord& device);

/// The verdict in words, such as "now passes".
std::string_view describe(Verdict verdict);

/// What ends a run on the console. The last line is "N passed, N failed, N skipped".
std::string summary_of(const Results& results, const std::string& folder = "");

}  // namespace utest
