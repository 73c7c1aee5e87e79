#pragma once

#include "reference/builtins/builtin.hpp"

namespace ref {

std::vector<Builtin> geometric_builtins();

}  // namespace ref
