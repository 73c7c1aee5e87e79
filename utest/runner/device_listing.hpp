#pragma once

#include <string>

#include "utest/runner/discovery.hpp"

namespace utest {

/// The text of --list-devices.
std::string device_listing(const Discovery& discovery, const std::vector<ListedDevice>& devices,
                           bool verbose);

}  // namespace utest
