#pragma once

#include "utest/device.hpp"

namespace utest::apply {

/// Loads the chosen device's driver, and no other, into this process. Either argument may be empty.
/// Throws SetupError.
Device open_device(const std::string& selector, const std::string& icd);

}  // namespace utest::apply
