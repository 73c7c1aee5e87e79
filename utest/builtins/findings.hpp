// What a checker's scores say, as the harness takes it.
#pragma once

#include "reference/builtins/checker.hpp"
#include "utest/builtins/overload.hpp"
#include "utest/outcome.hpp"

namespace utest::builtins {

/// One for each kind of flaw.
std::vector<Finding> findings_of(const Overload& overload, const ref::Score& score);

/// `example` has an error.
WorstError worst_error_of(const Overload& overload, const ref::Example& example);

/// A line on one result of the user's operands.
std::string result_note(const Overload& overload, const ref::Example& example);

}  // namespace utest::builtins
