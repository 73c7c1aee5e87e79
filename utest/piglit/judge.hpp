// Whether an output is what its arg_out line expects, by piglit's rules.
#pragma once

#include <optional>

#include "utest/piglit/argument.hpp"

namespace utest::piglit {

/// A tolerance of 2^24 ulp for a float, and its like, is how a file says "any result will do".
bool accepts_anything(const KernelArgument& output);

/// The two zeros are equal, and so are all NaNs. No tolerance reaches a NaN or an infinity.
bool accepts(const KernelArgument& output, std::size_t lane, std::uint64_t bits);

/// What an output starts with: in each lane, a poison pattern that is not accepted there.
Bytes poison_for(const KernelArgument& output);

std::optional<Finding> compare_output(const KernelArgument& output, const Bytes& actual);

}  // namespace utest::piglit
