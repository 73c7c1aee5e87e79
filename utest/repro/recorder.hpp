#pragma once

#include "utest/device.hpp"
#include "utest/harness/test_settings.hpp"

namespace utest::repro {

/// From now until the process ends, streams every call and check into the recording's folder, and
/// the backtrace of a crash. The device must not have made any object yet.
void start_recording(const Recording& recording, const Device& device);

}  // namespace utest::repro
