#include "utest/runner/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/setup_error.hpp"
#include "utest/report/printable.hpp"
#include "utest/runner/pattern.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

std::string expectation_and_reason(const BaselineEntry& entry) {
  const std::string reason = entry.reason.empty() ? "" : fmt::format(" ({})", entry.reason);
  return printable_line(fmt::format("it lists {}{}", entry.expectation(), reason));
}

}  // namespace

std::vector<BaselineFile> read_baseline_files(const fs::path& path) {
  if (!fs::is_directory(path)) return {read_baseline_file(path)};
  std::set<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const fs::path& file = entry.path();
    const std::string extension = lower_case(file.extension().string());
    const bool is_hidden = file.filename().string().starts_with('.');
    if (!is_hidden && (extension == ".csv" || extension == ".txt")) paths.insert(file);
  }
  std::vector<BaselineFile> files(paths.size());
  std::ranges::transform(paths, files.begin(), read_baseline_file);
  return files;
}

Baseline::Baseline(const std::vector<BaselineFile>& files, const DeviceRecord& device,
                   std::string_view level, BaselineRules rules)
    : rules_(rules) {
  for (const BaselineFile& file : files) {
    if (!file.is_for(device, level)) continue;
    files_.push_back(&file);
    for (const BaselineEntry& entry : file.entries) {
      if (is_glob(entry.name)) {
        glob_entries_.push_back(&entry);
      } else {
        exact_entries_.emplace(entry.name, &entry);
      }
    }
  }
}

/// Those with the exact name come first.
std::vector<const BaselineEntry*> Baseline::entries_for(const std::string& test) const {
  std::vector<const BaselineEntry*> entries;
  const auto [first, last] = exact_entries_.equal_range(test);
  for (auto entry = first; entry != last; ++entry)
    entries.push_back(entry->second);
  for (const BaselineEntry* entry : glob_entries_) {
    if (matches_glob(entry->name, test)) entries.push_back(entry);
  }
  return entries;
}

const BaselineEntry* Baseline::prohibition(const std::string& test) const {
  const std::vector<const BaselineEntry*> entries = entries_for(test);
  const auto found = std::ranges::find_if(entries, &BaselineEntry::forbidden);
  return found == entries.end() ? nullptr : *found;
}

bool Baseline::expects_skip(const std::string& reason) const {
  bool any_listed = false;
  for (const BaselineFile* file : files_) {
    for (const auto& [line, expected] : file->skip_reasons) {
      if (matches_wildcard(expected, reason)) return true;
      any_listed = true;
    }
  }
  return !any_listed;
}

void Baseline::judge(TestRecord& test) const {
  const bool failed = is_failure(test.status);
  test.verdict = failed ? Verdict::new_failure : Verdict::expected;
  test.baseline.clear();
  if (!failed && (!rules_.whole_tests || prohibition(test.name) != nullptr)) return;

  const std::vector<const BaselineEntry*> entries = entries_for(test.name);
  for (const BaselineEntry* entry : entries) {
    const bool allowed = rules_.whole_tests ? entry->allows(test.status, test.symptom)
                                            : entry->statuses.contains(test.status);
    if (!allowed) continue;
    if (failed) {
      test.verdict = Verdict::known_failure;
      test.baseline = entry->reason.empty() ? "no reason is given" : printable_line(entry->reason);
    }
    return;
  }

  // A glob says how some of its tests fail, and not that each of them does.
  const auto lists_failure = [&](const BaselineEntry* entry) {
    return (failed || entry->name == test.name) && std::ranges::any_of(entry->statuses, is_failure);
  };
  const auto known = std::ranges::find_if(entries, lists_failure);
  if (known != entries.end()) {
    const Verdict fix = rules_.allow_fixes ? Verdict::allowed_fix : Verdict::fixed;
    test.verdict = test.status == Status::pass ? fix : Verdict::changed_failure;
    test.baseline = expectation_and_reason(**known);
    if (failed)
      test.baseline += fmt::format(",\nbut this is {},{}", name_of(test.status), test.symptom);
  } else if (test.status == Status::skip && !expects_skip(test.message)) {
    test.verdict = Verdict::new_skip;
    test.baseline = "the baseline does not list this reason to skip";
  }
}

std::vector<std::string> Baseline::stale_entries(const Catalog& catalog) const {
  std::vector<std::string> messages;
  for (const BaselineFile* file : files_) {
    for (const BaselineEntry& entry : file->entries) {
      const bool matches = is_glob(entry.name) ? !tests_matching(catalog, entry.name).empty()
                                               : catalog.find(entry.name) != nullptr;
      if (matches) continue;
      messages.push_back(
          fmt::format("{}:{}: no test is named {}", file->path.string(), entry.line, entry.name));
    }
  }
  return messages;
}

}  // namespace utest
