// How users name tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "utest/harness/catalog.hpp"

namespace utest {

using TestList = std::vector<const TestCase*>;

bool is_glob(std::string_view pattern);
bool matches_glob(const std::string& glob, const std::string& text);

/// The test of that name; or else those whose name holds the pattern as a run of whole parts, or
/// matches it as a glob.
TestList tests_matching(const Catalog& catalog, const std::string& pattern);

/// A few patterns that match something and resemble this one, the likeliest first.
std::vector<std::string> similar_patterns(const Catalog& catalog, const std::string& pattern);

}  // namespace utest
