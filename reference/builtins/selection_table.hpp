#pragma once

#include "reference/builtins/builtin.hpp"

namespace ref {

std::vector<Builtin> selection_builtins();

}  // namespace ref
