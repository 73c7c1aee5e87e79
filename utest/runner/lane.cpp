#include "utest/runner/lane.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/text.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"

namespace utest {
namespace {

std::string with_output(const std::string& text, const Outcome& outcome) {
  return std::string(trimmed(text + "\n" + indented(trimmed(outcome.output), "  | ")));
}

std::string why_it_fails(const HealthCheck& check, const Outcome& outcome) {
  const Finding& first = outcome.findings.front();
  if (first.kind == FindingKind::blocked) return first.detail;
  return fmt::format("the device cannot {}: {}", check.action, headline(first));
}

Aftermath aftermath_of(const Outcome& outcome) {
  return outcome.completion ? outcome.completion->aftermath : Aftermath::retire;
}

}  // namespace

Watch Lane::watch(const std::string& activity) const {
  return {site_.settings.timeout_seconds, [this, activity](std::optional<double> fraction_done) {
            if (site_.abandoned) throw Cancelled();
            site_.journal.test_running(activity, fraction_done);
          }};
}

Outcome Lane::run_check(const HealthCheck& check) {
  RunRequest request{site_.device.position, check.test.info.name, true, site_.settings,
                     site_.defects};
  request.settings.subcases.clear();
  request.settings.inputs.clear();
  request.settings.repeat = 1;
  Outcome outcome = worker_->run(request, watch("starting"));
  if (outcome.findings.empty()) startup_output_ += outcome.output;
  return outcome;
}

void Lane::assess(bool with_compiler) {
  for (const HealthCheck& check : health_checks()) {
    if (check.compiles && !with_compiler) continue;
    ensure_worker();
    const Outcome outcome = run_check(check);
    if (status_of(outcome) == Status::pass) site_.working_checks.push_back(&check);
    if (outcome.findings.empty()) continue;

    const std::string& defect = site_.defects[check.ability] = why_it_fails(check, outcome);
    if (!outcome.has(FindingKind::blocked)) {
      site_.journal.notice(with_output(
          fmt::format("{}: {}\n{}", site_.device.id, defect, outcome.findings.front().detail),
          outcome));
    }
    if (aftermath_of(outcome) != Aftermath::keep) worker_.reset();
  }
}

std::optional<std::string> Lane::load_driver() {
  worker_ = std::make_unique<Worker>();
  history_.clear();
  startup_output_.clear();
  LoadRequest request = site_.driver.request;
  request.lane = number_;
  const LoadedDriver loaded = worker_->load(request, watch("starting"));
  if (loaded.state != LoadedDriver::State::loaded) {
    return "the driver does not load: " + loaded.problem;
  }
  const std::size_t position = site_.device.position;
  if (loaded.devices.size() != site_.driver.loaded.devices.size() ||
      loaded.devices.at(position).capabilities.name != site_.device.capabilities.name) {
    return "the driver no longer offers the same devices" + loaded.problem;
  }
  if (loaded.build_id != site_.driver.loaded.build_id) return "the driver's library was replaced";
  return std::nullopt;
}

std::optional<std::string> Lane::start_worker() {
  if (std::optional<std::string> failure = load_driver()) return failure;
  for (const HealthCheck* check : site_.working_checks) {
    const Outcome outcome = run_check(*check);
    if (!outcome.findings.empty()) return with_output(why_it_fails(*check, outcome), outcome);
  }
  return std::nullopt;
}

void Lane::ensure_worker() {
  constexpr int max_starts = 3;
  for (int start = 1; worker_ == nullptr; ++start) {
    const std::optional<std::string> failure = start_worker();
    if (!failure) return;
    worker_.reset();
    if (start == max_starts) throw DeviceLost(*failure);
  }
}

/// A program that a batch shares is not this test's alone to answer for, so a death in its build
/// only marks that part of the batch, and the test tries a smaller one.
Outcome Lane::run_until_built(const TestCase& test) {
  while (true) {
    ensure_worker();
    RunRequest request{site_.device.position, test.info.name, false, site_.settings, site_.defects};
    if (!test.info.batch.empty()) {
      const std::scoped_lock lock(site_.mutex);
      request.settings.fatal_builds = site_.fatal_builds;
    }
    Outcome outcome = worker_->run(request, watch(test.info.name));
    if (worker_->is_alive() || outcome.shared_build.empty()) return outcome;
    worker_.reset();
    const std::scoped_lock lock(site_.mutex);
    site_.fatal_builds.insert(outcome.shared_build);
  }
}

/// Ends the worker if the outcome calls for that.
void Lane::settle(Outcome& outcome) {
  if (aftermath_of(outcome) == Aftermath::keep) return;
  if (worker_->is_alive() && aftermath_of(outcome) == Aftermath::check_exit) {
    const Outcome exit = worker_->shut_down(watch("exiting"));
    outcome.findings.insert(outcome.findings.end(), exit.findings.begin(), exit.findings.end());
    outcome.output += exit.output;
  }
  // After a failure the process is not sound, and how it would exit says nothing.
  if (!outcome.findings.empty()) worker_.reset();
  retire();
}

Attempt Lane::run(const TestCase& test) {
  Attempt attempt{run_until_built(test)};
  attempt.outcome.output.insert(0, std::exchange(startup_output_, ""));
  settle(attempt.outcome);
  attempt.ended_worker = worker_ == nullptr;
  if (!attempt.outcome.findings.empty()) {
    constexpr std::size_t max_named = 20;
    for (const TestCase* earlier : std::span(history_).last(std::min(history_.size(), max_named))) {
      attempt.earlier_tests.push_back(earlier->info.name);
    }
  }
  history_.push_back(&test);
  return attempt;
}

Outcome Lane::record(const TestCase& test, TestSettings settings) {
  retire();
  if (const std::optional<std::string> failure = load_driver()) {
    worker_.reset();
    throw DeviceLost(*failure);
  }
  {
    const std::scoped_lock lock(site_.mutex);
    settings.fatal_builds = site_.fatal_builds;
  }
  Outcome outcome =
      worker_->run({site_.device.position, test.info.name, false, settings, site_.defects},
                   watch(test.info.name));
  if (aftermath_of(outcome) == Aftermath::check_exit) settle(outcome);
  worker_.reset();
  return outcome;
}

void Lane::retire() {
  const std::unique_ptr<Worker> worker = std::move(worker_);
  if (worker == nullptr || !worker->is_alive()) return;
  const Outcome exit = worker->shut_down(watch("exiting"));
  if (!exit.findings.empty()) {
    const std::string text =
        fmt::format("{}: {}", site_.device.id, headline(exit.findings.front()));
    site_.journal.notice(with_output(text, exit));
  } else if (!trimmed(exit.output).empty()) {
    site_.journal.notice(with_output(site_.device.id + ": the driver printed this at exit:", exit));
  }
}

}  // namespace utest
