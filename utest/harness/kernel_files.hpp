#pragma once

#include <filesystem>
#include <optional>

namespace utest {

/// The folder that OCL_KERNEL_PATH names. Throws SetupError if it is set and is no folder.
std::optional<std::filesystem::path> kernel_override_folder();

}  // namespace utest
