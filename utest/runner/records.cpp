#include "utest/runner/records.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "utest/harness/digest.hpp"
#include "utest/harness/text.hpp"
#include "utest/harness/version.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"

namespace utest {
namespace {

constexpr const char* loss_of_machine = "whatever ended the whole run";

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm fields{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &fields));
  return text.data();
}

std::string operating_system() {
  utsname about{};
  uname(&about);
  return fmt::format("{} {} {}", about.sysname, about.release, about.machine);
}

/// A log of megabytes would bury the other failures, and fill the memory of a bad night's run.
std::string capped(std::string text) {
  constexpr std::size_t max_size = 16 << 10;
  if (text.size() <= max_size) return text;
  return fmt::format("{}\n[{} bytes left out]\n", text.substr(0, max_size), text.size() - max_size);
}

}  // namespace

RunRecord record_of(const Options& options, const TestList& selected,
                    const std::vector<DeviceRecord>& devices) {
  std::vector<std::string> ids(devices.size());
  std::ranges::transform(devices, ids.begin(), &DeviceRecord::id);
  std::uint64_t selection = 0;
  for (const TestCase* test : selected)
    selection += digest_of(test->info.name);
  return {.version = suite_version(),
          .commit = suite_commit(),
          .argv = options.argv,
          .level = std::string(name_of(options.settings.level)),
          .seed = options.settings.seed,
          .subcases = options.settings.subcases,
          .shard = options.selection.shard,
          .selection = fmt::format("{:016x}", selection),
          .devices = ids,
          .started = utc_now(),
          .system = operating_system()};
}

std::vector<std::string> untested_extensions(const DeviceRecord& device, const Catalog& catalog) {
  std::set<std::string_view> requirements;
  for (const TestCase& test : catalog.tests()) {
    for (const Requirement& requirement : test.info.needs)
      requirements.insert(requirement.name);
    requirements.insert(test.info.covers.begin(), test.info.covers.end());
  }
  std::vector<std::string> untested = device.extensions;
  for (const std::string_view requirement : requirements) {
    for (const std::string& word : split(requirement, " ,()"))
      std::erase(untested, word);
  }
  return untested;
}

TestRecord record_of(const TestCase& test, const Outcome& outcome, const std::string& device,
                     const Options& options) {
  const Completion completion = outcome.completion.value_or(Completion{});
  TestRecord record{.device = device,
                    .name = test.info.name,
                    .status = status_of(outcome),
                    .checks = completion.checks,
                    .seconds = std::round(outcome.seconds * 1e4) / 1e4,
                    .output = printable(outcome.output),
                    .worst_error = outcome.worst_error};
  for (const std::string& note : outcome.notes)
    record.notes.push_back(printable(note));
  for (const Measurement& figure : outcome.measurements) {
    if (std::isfinite(figure.value)) record.measurements.push_back(figure);
  }
  if (record.status == Status::skip) record.message = printable_line(completion.skip_reason);
  if (!is_failure(record.status)) return record;

  record.symptom = symptom_of(outcome.findings);
  record.rerun =
      printable_line(rerun_command(options, record.name, outcome.findings.front().subcase, device));
  std::string message = capped(explain(outcome.findings));
  if (completion.repetitions > 1) {
    message += labelled("after", counted(completion.repetitions - 1, "good run"));
  }
  if (!test.info.rule.empty()) message += labelled("rule", test.info.rule);
  record.message = printable(trimmed(message + labelled("rerun", record.rerun)));
  return record;
}

bool can_be_recorded(const TestRecord& test) {
  return !test.symptom.starts_with("blocked") &&
         test.message.find(loss_of_machine) == std::string::npos;
}

Outcome outcome_of_forbidden(const std::string& reason) {
  Outcome outcome;
  outcome.completion = {.skip_reason = "the baseline forbids it"};
  if (!reason.empty()) outcome.completion->skip_reason += ": " + reason;
  return outcome;
}

Outcome outcome_of_lost_machine() {
  Outcome outcome;
  outcome.findings.push_back(
      {.kind = FindingKind::crash,
       .subject = loss_of_machine,
       .detail = "The run died twice during this test, the second time with nothing else running.\n"
                 "To leave it out, list it in the baseline as Forbid."});
  return outcome;
}

}  // namespace utest
