// The names of classic tests, which come from C++ functions and so need not be valid or unique.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "utest/harness/catalog.hpp"

namespace utest::classic {

std::string test_name_for(std::string_view function_name);

/// Classic tests that share a name get their file's name as a further part, and a number if that
/// is shared too. The function's name then still selects them all.
std::vector<TestCase> with_distinct_names(std::vector<TestCase> tests);

}  // namespace utest::classic
