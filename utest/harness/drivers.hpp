// Which drivers a machine has, and loading exactly one of them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "utest/capabilities.hpp"

struct _cl_platform_id;
struct _cl_device_id;

namespace utest {

struct Driver {
  /// As an .icd file or --icd names it. Empty for whatever the system's libOpenCL offers.
  std::string library{};
  bool named_by_user = false;
};

/// The drivers that --icd names or, without it, those that an ICD loader would load.
std::vector<Driver> drivers_to_test(const std::vector<std::string>& icd_options);

/// Gives drivers an empty kernel cache in `folder`, since a stale one would hide a compiler change.
void use_fresh_kernel_cache(const std::filesystem::path& folder);

struct DeviceHandle {
  _cl_platform_id* platform = nullptr;
  _cl_device_id* id = nullptr;
  Capabilities capabilities{};
};

struct LoadedDriver {
  enum class State { loaded, absent, broken };
  State state = State::loaded;
  std::string problem{};   ///< Why it did not load.
  std::string path{};      ///< Of the library, with links resolved.
  std::string build_id{};  ///< The linker's, in hex, if the library has one.
  std::vector<DeviceHandle> devices{};
};

/// Call once in a process. It writes into the folder `scratch`.
LoadedDriver load_driver(const Driver& driver, const std::filesystem::path& scratch);

}  // namespace utest
