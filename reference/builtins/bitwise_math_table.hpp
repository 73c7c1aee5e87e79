#pragma once

#include "reference/builtins/builtin.hpp"

namespace ref {

std::vector<Builtin> bitwise_math_builtins();

}  // namespace ref
