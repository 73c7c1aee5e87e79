#include "tools/report/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/harness/setup_error.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/summary.hpp"

namespace utest {
namespace {

enum class Change { regression, changed_failure, newly_skipped, vanished, slower, fix, added };

struct Heading {
  std::string_view text;
  bool is_worse;
};

const std::map<Change, Heading> headings = {
    {Change::regression, {"regressions", true}},
    {Change::changed_failure, {"failing differently", true}},
    {Change::newly_skipped, {"now skipped", true}},
    {Change::vanished, {"vanished", true}},
    {Change::slower, {"slower", true}},
    {Change::fix, {"fixes", false}},
    {Change::added, {"new and passing", false}},
};

using Changes = std::map<Change, std::vector<std::string>>;

std::string result_of(const TestRecord* test) {
  if (test == nullptr) return "absent";
  const std::string& detail = is_failure(test->status) ? test->symptom : test->message;
  return fmt::format("{}{}", name_of(test->status), detail.empty() ? "" : " (" + detail + ")");
}

std::optional<Change> change_of(const TestRecord* before, const TestRecord& after) {
  const bool failed_before = before != nullptr && is_failure(before->status);
  const bool ran_before = before != nullptr && before->status != Status::skip;
  if (after.status == Status::skip)
    return ran_before ? std::optional(Change::newly_skipped) : std::nullopt;
  if (after.status == Status::pass) {
    if (failed_before) return Change::fix;
    return ran_before ? std::nullopt : std::optional(Change::added);
  }
  if (!failed_before) return Change::regression;
  return result_of(before) == result_of(&after) ? std::nullopt
                                                : std::optional(Change::changed_failure);
}

/// A benchmark's first figure is its verdict on the driver. The others explain it, or time the
/// host.
std::optional<std::string> slowdown_of(const TestRecord& before, const TestRecord& after,
                                       double percent) {
  if (before.measurements.empty() || after.measurements.empty()) return std::nullopt;
  const Measurement& was = before.measurements.front();
  const Measurement& is = after.measurements.front();
  if (was.name != is.name || was.unit != is.unit || was.value <= 0 || is.value <= 0)
    return std::nullopt;
  const bool is_rate = is.unit.find('/') != std::string::npos || is.unit.ends_with("PS");
  const double extra_percent = 100 * ((is_rate ? was.value / is.value : is.value / was.value) - 1);
  if (extra_percent <= percent) return std::nullopt;
  return fmt::format("{}: {:.4g} -> {:.4g} {}, {:.0f}% more time", after.name, was.value, is.value,
                     is.unit, extra_percent);
}

Changes changes_of(const Results& before, const std::string& old_device, const Results& after,
                   const std::string& new_device, double slowdown_percent) {
  Changes changes;
  for (const TestRecord* test : after.tests_of(new_device)) {
    const TestRecord* old = before.find(old_device, test->name);
    if (const std::optional<Change> change = change_of(old, *test)) {
      changes[*change].push_back(
          fmt::format("{}: {} -> {}", test->name, result_of(old), result_of(test)));
    }
    const auto slowdown =
        old == nullptr ? std::nullopt : slowdown_of(*old, *test, slowdown_percent);
    if (slowdown) changes[Change::slower].push_back(*slowdown);
  }
  for (const TestRecord* test : before.tests_of(old_device)) {
    if (after.find(new_device, test->name) == nullptr)
      changes[Change::vanished].push_back(test->name);
  }
  return changes;
}

/// A new release of a driver may rename its device, so two lone devices are a pair in any case.
const DeviceRecord* partner_of(const DeviceRecord& device, const Results& own,
                               const Results& other) {
  const bool are_lone = own.devices().size() == 1 && other.devices().size() == 1;
  return are_lone ? &other.devices().front() : other.find_device(device.id);
}

}  // namespace

Comparison compare_runs(const Results& before, const Results& after, double slowdown_percent) {
  Comparison comparison;
  std::map<Change, std::size_t> totals;
  const auto report = [&](Changes changes) {
    if (changes.empty()) comparison.text += "  no change\n";
    for (auto& [change, lines] : changes) {
      std::ranges::sort(lines);
      comparison.text += fmt::format("  {}:\n", headings.at(change).text);
      for (const std::string& line : lines)
        comparison.text += fmt::format("    {}\n", printable_line(line));
      comparison.is_worse = comparison.is_worse || headings.at(change).is_worse;
      totals[change] += lines.size();
    }
  };

  bool any_pair = false;
  for (const DeviceRecord& device : after.devices()) {
    const DeviceRecord* old = partner_of(device, after, before);
    any_pair = any_pair || old != nullptr;
    comparison.text += fmt::format("{} (before: {})\n", title_of(device),
                                   old == nullptr ? "absent" : printable_line(old->driver));
    if (old != nullptr) report(changes_of(before, old->id, after, device.id, slowdown_percent));
  }
  if (!any_pair) throw SetupError("the two runs have no device in common");
  for (const DeviceRecord& old : before.devices()) {
    if (partner_of(old, before, after) != nullptr) continue;
    comparison.text += title_of(old) + '\n';
    report({{Change::vanished, {"the whole device"}}});
  }

  std::vector<std::string> counts;
  counts.reserve(totals.size());
  for (const auto& [change, count] : totals)
    counts.push_back(fmt::format("{}: {}", headings.at(change).text, count));
  comparison.text += counts.empty() ? "no change\n" : fmt::format("{}\n", fmt::join(counts, ", "));
  return comparison;
}

}  // namespace utest
