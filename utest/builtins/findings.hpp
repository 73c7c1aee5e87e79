// What a checker's scores say, as the harness takes it.
#pragma once

#include "reference/builtins/checker.hpp"
#include "utest/builtins/overload.hpp"
#include "utest/test.hpp"

namespace utest::builtins {

using ExampleHandler = std::function<void(const ref::Example&)>;

/// Records a finding for each kind of flaw, after it has passed the flaw's example to `describe`.
void report_flaws(Test& t, const Overload& overload, const ref::Score& score,
                  const ExampleHandler& describe);

/// `example` has an error.
WorstError worst_error_of(const Overload& overload, const ref::Example& example);

/// A line on one result of the user's operands.
std::string result_note(const Overload& overload, const ref::Example& example);

}  // namespace utest::builtins
