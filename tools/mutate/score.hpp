// The scores of the sets, and the faults that were not caught.
#pragma once

#include "tools/mutate/campaign.hpp"

namespace utest::mutate {

/// The name, the rule and the change.
std::string description_of(const ScoredFault& fault);

std::string report_of(const std::vector<Case>& cases);

/// A line for each fault: its name, fate, device and evidence, between tabs.
std::string table_of(const std::vector<Case>& cases);

/// Whether no fault is invalid, and the score of them all reaches `least_percent`.
ExitStatus status_of(const std::vector<Case>& cases, double least_percent);

}  // namespace utest::mutate
