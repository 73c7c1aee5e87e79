// Faults of the compiler, planted by changing a program's source on its way to the driver.
#pragma once

#include <string>

#include "tools/layer/fault.hpp"

namespace utest::layer {

/// Puts `text` before every program, where it can #define a built-in as something slightly wrong.
void add_prelude(cl_icd_dispatch& table, std::string text);

void replace_in_source(cl_icd_dispatch& table, std::string old_text, std::string new_text);

}  // namespace utest::layer
