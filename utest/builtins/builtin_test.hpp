#pragma once

#include "utest/finding.hpp"

namespace utest::builtins {

/// Makes a test of every built-in in the tables of reference/builtins.
void register_tests(Location where);

}  // namespace utest::builtins
