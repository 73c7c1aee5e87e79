// Programs that are compiled outside the run, for devices without a compiler.
//
// A program's files in the folder share a stem, <name>-<digest of its text and options>:
//   .cl and .options   what to compile, written by --export-programs
//   .bin or .spv       the device's binary, or SPIR-V, read by --programs
#pragma once

#include "utest/device.hpp"
#include "utest/harness/test_settings.hpp"

namespace utest {

/// What `Device::build` should do under these settings; null if it should just compile.
Device::Builder offline_builder(const TestSettings& settings);

}  // namespace utest
