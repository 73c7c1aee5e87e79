#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace utest {

/// The folder that OCL_KERNEL_PATH names. Throws SetupError if it is set and is no folder.
std::optional<std::filesystem::path> kernel_override_folder();

/// Says where the running test came from. A test from another folder finds the kernels of that
/// folder first, then those of other such folders, then the suite's, whose tests see only those.
void set_kernel_origin(std::string_view origin);

/// Where kernel_file_on_disk may write. Its owner removes it, even after a crash of this process.
void set_kernel_scratch(const std::filesystem::path& folder);

/// The path of the file that load_source would read, written out with its neighbours if it is
/// embedded. If there is no such file, there is none at the path either.
std::filesystem::path kernel_file_on_disk(std::string_view file);

}  // namespace utest
