// Faults of the compiler, planted by changing a program's source on its way to the driver. Queries
// of the source and the options, and __LINE__, still give what the caller gave.
#pragma once

#include <string>

#include "tools/layer/fault.hpp"
#include "tools/layer/scored_fault.hpp"

namespace utest::layer {

/// Puts `text` before every program, where it can #define a built-in as something slightly wrong.
void add_prelude(cl_icd_dispatch& table, std::string text);

void replace_in_source(cl_icd_dispatch& table, std::string old_text, std::string new_text);

void plant_in_programs(cl_icd_dispatch& table, const Change& change, bool as_placebo);

/// Changes nothing, and traces the programs that each test builds or launches.
void survey_programs(cl_icd_dispatch& table);

/// Makes queries undo the changes of `replaced`.
void hide_changed_options(cl_icd_dispatch& table);
/// Build options with the first `old_text` replaced.
const char* replaced(const char* options, const char* old_text, const char* new_text);

/// As the driver has it.
std::string source_of(cl_program program);

}  // namespace utest::layer
