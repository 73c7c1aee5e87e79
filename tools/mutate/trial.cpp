#include "tools/mutate/trial.hpp"

#include <fmt/format.h>

#include "utest/harness/text.hpp"
#include "utest/report/printable.hpp"

namespace utest::mutate {
namespace {

bool ends_in(const FaultyRun& run, bool (*is_such)(Status)) {
  return !run.tests.empty() && is_such(run.tests.back().status);
}

bool is_pass(Status status) {
  return status == Status::pass;
}

std::string first_error_in(const std::string& text) {
  for (const std::string& line : split(text, "\n")) {
    if (line.find("error") != std::string::npos) return std::string(trimmed(line));
  }
  return text.substr(0, text.find('\n'));
}

}  // namespace

void Trial::pursue(const Survey& survey, const Names& tests, double budget_seconds) {
  passing_tests_ = 0;
  failing_tests_.clear();
  Names untried;
  double seconds = 0;
  for (const std::string& name : tests_reaching(fault_, survey, tests)) {
    const SurveyedTest& test = *survey.find(name);
    if (test.status != Status::pass) {
      failing_tests_.push_back(name);
      continue;
    }
    ++passing_tests_;
    if (seconds <= budget_seconds && !tried_.contains(name)) untried.push_back(name);
    // In the survey, another test may have paid for building this one's program.
    constexpr double share_of_a_build = 0.1;
    seconds += test.seconds + share_of_a_build;
  }
  // utest_run has an order of its own, so the likelier tests get runs before the others.
  constexpr std::size_t growth = 6;
  for (std::size_t count = 1; !untried.empty() && !is_over(); count *= growth) {
    const auto end = untried.begin() + std::min(count, untried.size());
    run({untried.begin(), end});
    untried.erase(untried.begin(), end);
  }
}

bool Trial::is_over() const {
  // One odd program may clash with a prelude, but if all do, there is no use in going on.
  return is_caught() || wrong_reasons_.size() >= (survived_tests_ == 0 ? 4 : 20);
}

void Trial::run(Names tests) {
  while (!tests.empty() && !is_over()) {
    FaultyRun faulty = suite_.run_with(fault_.full_name(), tests);
    if (faulty.tests.empty()) {
      wrong_reasons_.push_back(fmt::format("no test can run: {}", trimmed(faulty.output)));
      return;
    }
    const bool ran_alone = tests.size() == 1;
    for (const TestRecord& test : faulty.tests) {
      tried_.insert(test.name);
      std::erase(tests, test.name);
      if (!is_failure(test.status)) ++survived_tests_;
    }
    if (ends_in(faulty, is_failure)) examine_failure(std::move(faulty), ran_alone);
  }
}

void Trial::examine_failure(FaultyRun run, bool ran_alone) {
  const std::string test = run.tests.back().name;
  // Among many tests, one may fail through a race in the driver, or through an earlier test.
  if (!ran_alone) run = suite_.run_with(fault_.full_name(), {test});
  const auto reject = [&](std::string_view reason) {
    wrong_reasons_.push_back(fmt::format("{} {}", test, reason));
  };
  if (!ends_in(run, is_failure)) return reject("does not fail again alone");
  const TestRecord& failure = run.tests.back();
  // A batch that does not build is split, after which the test may well get its results.
  if (run.broke_a_build && failure.symptom.find("wrong_value") == std::string::npos)
    return reject(fmt::format("does not build: {}", first_error_in(failure.message)));
  if (!run.fired) return reject("fails although the fault did not fire");
  if (!ends_in(suite_.run_with(fault_.full_name(), {test}, true), is_pass))
    return reject("fails with the placebo too");
  catch_ = fmt::format("{} ({})", test, failure.symptom.substr(0, failure.symptom.find('[')));
}

Judgement Trial::judgement() const {
  const std::string& device = suite_.device().id;
  if (is_caught()) return {Fate::caught, catch_, device};
  if (passing_tests_ == 0 && failing_tests_.empty())
    return {Fate::unreached, "no test reaches it", device};
  if (passing_tests_ == 0)
    return {Fate::hidden, fmt::format("{} fails anyway", failing_tests_.front()), device};
  if (survived_tests_ == 0 && !wrong_reasons_.empty())
    return {Fate::invalid, wrong_reasons_.front(), device};

  std::string evidence = fmt::format("{} of the {} that reach it ran and passed", survived_tests_,
                                     counted(passing_tests_, "test"));
  if (!failing_tests_.empty()) evidence += fmt::format("; {} fails anyway", failing_tests_.front());
  if (!wrong_reasons_.empty()) evidence += fmt::format("; {}", wrong_reasons_.front());
  return {Fate::survived, evidence, device};
}

}  // namespace utest::mutate
