#pragma once

#include <vector>

#include "utest/harness/drivers.hpp"

namespace utest {

/// Every device behind the open door. A refused query is noted and does not hide the device.
std::vector<DeviceHandle> query_devices();

}  // namespace utest
