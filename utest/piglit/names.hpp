// Test names and subcase labels, made from the names of files and sections.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace utest::piglit {

/// The letters and digits of `text` in lower case, with one _ for whatever lies between them.
std::string name_part(std::string_view text);

/// "piglit.<stem>" for each file, so that a name does not depend on how the file was found. Files
/// that would share a name add their extension, then one folder after another. Throws SetupError.
std::vector<std::string> test_names(const std::vector<std::filesystem::path>& files);

}  // namespace utest::piglit
