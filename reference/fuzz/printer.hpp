#pragma once

#include "reference/fuzz/program.hpp"

namespace ref::fuzz {

/// The program in OpenCL C. Names are numbered in their order of appearance, so programs that
/// differ only in their history get the same text. Those at file scope end in `suffix`, so that
/// several programs can be built as one. The kernel is "k" and the suffix.
std::string source_of(const Program& program, const std::string& suffix = "");

}  // namespace ref::fuzz
