// What a reproducer needs of the built-ins' engine.
#pragma once

#include "utest/builtins/list_run.hpp"

namespace utest::builtins {

/// Tells a recording where the wrong result of `example` lies, and which would have been right.
void describe_wrong_result(const ListRun& list, std::size_t overload_index,
                           const ref::Checker& checker, const ref::Example& example);

/// One call, on the operands of --input, in a program that holds nothing but this overload.
void run_single_call(Test& t, Overload overload, const ref::Arithmetic& arithmetic,
                     const std::string& build_options);

}  // namespace utest::builtins
