// Turns findings into the text of a failure.
#pragma once

#include <span>
#include <string>

#include "utest/outcome.hpp"
#include "utest/report/record.hpp"

namespace utest {

Status status_of(const Outcome& outcome);

/// What went wrong, in one line.
std::string headline(const Finding& finding);

/// The headline of each finding, followed by what is known of it.
std::string explain(std::span<const Finding> findings);

/// The kinds of failure and the subcases that show them, without values. Safe in a CSV field.
std::string symptom_of(std::span<const Finding> findings);

/// A line of an explanation: "  label     text". Further lines of `text` keep the column.
std::string labelled(std::string_view label, std::string_view text);

/// "1.5 ulp of the 4 allowed, in sin(2)"
std::string describe(const WorstError& worst);

/// A failed test's message and, below it, what its driver printed and what its baseline says.
std::string details_of(const TestRecord& test);

}  // namespace utest
