// Operands as users write them after --input, and as reports show them.
#pragma once

#include "reference/builtins/cases.hpp"
#include "utest/value.hpp"

namespace utest::builtins {

Value value_of(ref::Scalar type, ref::Bits bits);

/// Exact, and in a form that --input takes.
std::string text_of(ref::Scalar type, ref::Bits bits);
/// The same for several, with commas between them.
std::string text_of(std::span<const ref::Scalar> types, std::span<const ref::Bits> values);

/// The cases that the user gave, one for each value of --input. Throws Misfit, with the reason, if
/// they are not inputs of this operation.
ref::CaseList parse_cases(const ref::Operation& operation, const std::vector<std::string>& given);

}  // namespace utest::builtins
