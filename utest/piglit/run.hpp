// The body of the test that a file describes.
#pragma once

#include "utest/piglit/test_file.hpp"
#include "utest/test.hpp"

namespace utest::piglit {

/// Builds the program, then runs each [test] section as the subcase `test=<label>`.
void run_file(Test& t, const TestFile& file);

}  // namespace utest::piglit
