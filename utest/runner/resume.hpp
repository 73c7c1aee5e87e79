#pragma once

#include "utest/report/results.hpp"

namespace utest {

/// Throws SetupError unless `run` on `devices` would give results that belong with `earlier`.
void check_resumable(const Results& earlier, const RunRecord& run,
                     const std::vector<DeviceRecord>& devices);

}  // namespace utest
