// Tests in piglit's declarative format, which need no C++.
#pragma once

#include <string>
#include <vector>

namespace utest::piglit {

/// Adds the tests of these files, and of those below these folders, to the group `piglit`.
/// Call it before the catalog is first used. Throws SetupError, naming the file and the line.
void register_tests(const std::vector<std::string>& paths);

}  // namespace utest::piglit
