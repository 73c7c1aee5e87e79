#pragma once

#include "utest/report/results.hpp"
#include "utest/runner/options.hpp"

namespace utest {

/// Each throws SetupError if it cannot even begin.
ExitStatus list_tests(const Options& options);
ExitStatus list_devices(const Options& options);
ExitStatus run_tests(const Options& options);

}  // namespace utest
