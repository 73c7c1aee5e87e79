#pragma once

#include <string>

#include "reference/convolve.hpp"

namespace utest::apply {

/// A built-in filter, or a text file with a square of numbers. Throws SetupError.
ref::Filter filter_named(const std::string& name_or_path);

}  // namespace utest::apply
