// Which tests reach a fault, and which of them are likeliest to catch it.
#pragma once

#include "tools/layer/scored_fault.hpp"
#include "tools/mutate/survey.hpp"

namespace utest::mutate {

using layer::ScoredFault;

/// Those of `tests` that met the fault's condition or used a program that it changes, whatever
/// their verdicts, and likeliest first.
Names tests_reaching(const ScoredFault& fault, const Survey& survey, const Names& tests);

/// A few of `tests` in the fault's own group: those that reach it, or else those named like it.
Names likeliest_of_group(const ScoredFault& fault, const Survey& survey, const Names& tests);

enum class Scope { own_group, whole_suite };

/// Those of `tests` about which the survey knows too little for this fault.
Names tests_to_survey(const ScoredFault& fault, const Survey& survey, const Names& tests,
                      Scope scope);

}  // namespace utest::mutate
