// Judges faults on one device after another, and surveys no more tests than that takes.
#pragma once

#include "tools/mutate/trial.hpp"

namespace utest::mutate {

struct Case {
  const ScoredFault* fault;
  Judgement judgement{};
};

struct Plan {
  Setup setup{};
  std::filesystem::path out{};
  Names tests{};
  Names tests_to_refresh{};
  Names runs_to_adopt{};
  double budget_seconds = 20;
};

/// Prints each catch as it comes.
void judge(std::vector<Case>& cases, const std::vector<DeviceRecord>& devices, const Plan& plan);

}  // namespace utest::mutate
