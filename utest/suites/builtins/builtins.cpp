// The groups integer, relational, common, convert and math, and vload.values. Their tables are in
// reference/builtins, and their engine is in utest/builtins.
#include "utest/builtins/builtin_test.hpp"
#include "utest/registry.hpp"

static const utest::RegisterLater builtins([] {
  utest::builtins::register_tests(utest::Location::here());
});
