#include "utest/report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "utest/report/printable.hpp"

namespace utest {
namespace {

std::string counts(const Tally& tally) {
  return fmt::format("{} passed, {} failed, {} skipped", tally.passed, tally.failed, tally.skipped);
}

/// Indents the first `limit` lines, and counts the rest.
std::string shortened(const std::vector<std::string>& lines, std::size_t limit) {
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), limit); ++i) {
    text += fmt::format("    {}\n", printable_line(lines[i]));
  }
  if (lines.size() > limit) text += fmt::format("    and {} more\n", lines.size() - limit);
  return text;
}

std::string news_list(const std::vector<const TestRecord*>& tests) {
  std::vector<std::string> lines;
  for (const TestRecord* test : tests) {
    if (!is_news(test->verdict) && test->verdict != Verdict::allowed_fix) continue;
    const std::string_view what =
        test->verdict == Verdict::new_failure ? name_of(test->status) : describe(test->verdict);
    lines.push_back(fmt::format("{}: {}{}", what, test->name,
                                test->repeats == false ? " (did not repeat)" : ""));
  }
  return lines.empty() ? "" : "  to look at:\n" + shortened(lines, 40);
}

std::string reproducer_list(const std::vector<const TestRecord*>& tests,
                            const std::string& folder) {
  std::vector<std::string> lines;
  for (const TestRecord* test : tests) {
    if (!test->reproducer.empty())
      lines.push_back(std::filesystem::path(folder) / test->reproducer);
  }
  return lines.empty() ? "" : "  reproducers:\n" + shortened(lines, 20);
}

std::string skip_list(const std::vector<const TestRecord*>& tests) {
  std::map<std::string, std::size_t> count_by_reason;
  for (const TestRecord* test : tests) {
    if (test->status == Status::skip) ++count_by_reason[test->message];
  }
  std::vector<std::pair<std::string, std::size_t>> reasons(count_by_reason.begin(),
                                                           count_by_reason.end());
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> lines;
  lines.reserve(reasons.size());
  for (const auto& [reason, count] : reasons)
    lines.push_back(fmt::format("{:>4}  {}", count, reason));
  return lines.empty() ? "" : "  skipped:\n" + shortened(lines, 8);
}

std::string slowest_list(std::vector<const TestRecord*> tests) {
  constexpr std::size_t count = 3;
  if (tests.size() <= count) return "";
  std::ranges::partial_sort(tests, tests.begin() + count, std::greater(), &TestRecord::seconds);
  std::vector<std::string> lines;
  for (const TestRecord* test : std::span(tests).first(count)) {
    lines.push_back(fmt::format("{:5.2f} s  {}", test->seconds, test->name));
  }
  return "  slowest:\n" + shortened(lines, count);
}

/// So that a green run does not overstate. Whoever runs a test or two claims nothing of the device.
std::string untested_list(const DeviceRecord& device, std::size_t tests) {
  constexpr std::size_t per_line = 3;
  if (tests <= 3 || device.untested_extensions.empty()) return "";
  std::vector<std::string> lines;
  for (std::span rest(device.untested_extensions); !rest.empty();) {
    const auto names = rest.first(std::min(per_line, rest.size()));
    lines.push_back(fmt::format("{}", fmt::join(names, " ")));
    rest = rest.subspan(names.size());
  }
  return "  extensions that no test covers:\n" + shortened(lines, 20);
}

}  // namespace

std::string title_of(const DeviceRecord& device) {
  return printable_line(
      fmt::format("{}: {}, driver {}", device.platform, device.name, device.driver));
}

std::string_view describe(Verdict verdict) {
  switch (verdict) {
    case Verdict::expected:
      return "as expected";
    case Verdict::known_failure:
      return "known driver bug";
    case Verdict::new_failure:
      return "new failure";
    case Verdict::changed_failure:
      return "fails differently";
    case Verdict::allowed_fix:
    case Verdict::fixed:
      return "now passes";
    case Verdict::new_skip:
      return "newly skipped";
  }
  return "";
}

std::string summary_of(const Results& results, const std::string& folder) {
  std::string text = "\n";
  for (const DeviceRecord& device : results.devices()) {
    const std::vector<const TestRecord*> tests = results.tests_of(device.id);
    text += title_of(device) + '\n';
    if (results.devices().size() > 1) text += fmt::format("  {}\n", counts(results.tally(device)));
    text += slowest_list(tests) + skip_list(tests) + untested_list(device, tests.size()) +
            news_list(tests) + reproducer_list(tests, folder);
  }
  const Tally tally = results.tally();
  if (!results.end.complete) text += "The run is incomplete.\n";
  if (tally.known != 0) {
    text += fmt::format(
        "{} met, as the baseline expects; {}.\n", counted(tally.known, "known driver bug"),
        tally.news == 0 ? "no news" : counted(tally.news, "other result") + " to look at");
  }
  return text + counts(tally) + '\n';
}

}  // namespace utest
