// What a built-in's dialect means on a device: whether it is there, how to build for it, and what
// the device's arithmetic may then do.
#pragma once

#include "reference/builtins/builtin.hpp"
#include "utest/capabilities.hpp"

namespace utest::builtins {

std::vector<Requirement> needs_of(const ref::Builtin& builtin);
std::string build_options(ref::Dialect dialect, const Capabilities& device);
ref::Arithmetic arithmetic_of(ref::Dialect dialect, const Capabilities& device);

}  // namespace utest::builtins
