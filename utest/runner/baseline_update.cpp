#include "utest/runner/baseline_update.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/setup_error.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

/// Lines by their number in the old file.
using Lines = std::map<std::size_t, std::string>;

std::string line_for(const TestRecord& test, BaselineEntry entry) {
  if (!entry.allows(test.status, test.symptom)) {
    entry.statuses = {test.status};
    if (test.repeats == false) entry.statuses.insert(Status::pass);
    entry.symptom.clear();
  }
  // The statuses of a flake have different symptoms, so it keeps what its author wrote.
  if (entry.symptom.empty() && std::ranges::count_if(entry.statuses, is_failure) == 1) {
    entry.symptom = test.symptom;
  }
  return fmt::format("{},{}{}{}", test.name, entry.expectation(),
                     entry.comment.empty() ? "" : "  # ", entry.comment);
}

void drop(const BaselineEntry& entry, Lines& lines) {
  if (entry.comment.empty()) {
    lines.erase(entry.line);
  } else {
    lines[entry.line] = fmt::format("# {}: {}", entry.name, entry.comment);
  }
}

/// Edits the entries in place, and returns the lines of the failures that had none.
std::set<std::string> update_entries(const BaselineFile& file,
                                     const std::vector<const TestRecord*>& tests, Lines& lines) {
  std::multimap<std::string_view, const BaselineEntry*> entries;
  for (const BaselineEntry& entry : file.entries)
    entries.emplace(entry.name, &entry);

  std::set<std::string> added;
  for (const TestRecord* test : tests) {
    const bool failed = is_failure(test->status);
    bool needs_line = failed && test->verdict != Verdict::known_failure;
    const auto [first, last] = entries.equal_range(test->name);
    for (auto position = first; position != last; ++position) {
      const BaselineEntry& entry = *position->second;
      if (test->verdict == Verdict::expected) continue;
      if (needs_line || (failed && entry.allows(test->status, test->symptom))) {
        lines[entry.line] = line_for(*test, entry);
        needs_line = false;
      } else if (test->verdict != Verdict::known_failure) {
        drop(entry, lines);
      }
    }
    if (needs_line) added.insert(line_for(*test, {}));
  }
  return added;
}

/// Drops the reasons that no test gave, if allowed, and returns the lines for the new ones.
std::set<std::string> update_skips(const BaselineFile& file, const std::set<std::string>& reasons,
                                   bool may_drop, Lines& lines) {
  std::set<std::string> unlisted = reasons;
  bool any_listed = false;
  for (const auto& [line, expected] : file.skip_reasons) {
    const auto is_meant = [&pattern = expected](const std::string& reason) {
      return matches_wildcard(pattern, reason);
    };
    std::erase_if(unlisted, is_meant);
    const bool stays = !may_drop || std::ranges::any_of(reasons, is_meant) ||
                       (reasons.empty() && expected.empty());
    if (!stays) lines.erase(line);
    any_listed = any_listed || stays;
  }
  std::set<std::string> added;
  for (const std::string& reason : unlisted)
    added.insert("#! skip: " + reason);
  // An empty reason says that the list is complete, and that no skip is expected.
  if (added.empty() && !any_listed && may_drop) added.insert("#! skip:");
  return added;
}

/// A file that names no device is shared with others, so an update leaves it alone.
bool names_a_device(const BaselineFile& file) {
  return file.conditions.size() > file.conditions.count("level");
}

Lines lines_of(const BaselineFile& file) {
  Lines lines;
  for (const Line& line : file.lines)
    lines[line.number] = line.text;
  return lines;
}

std::string joined(const Lines& lines) {
  std::string text;
  for (const auto& [number, line] : lines)
    text += line + '\n';
  return text;
}

/// The tests that the file lists by their exact names.
std::vector<const TestRecord*> listed_in(const BaselineFile& file,
                                         std::vector<const TestRecord*> tests) {
  std::set<std::string_view> names;
  for (const BaselineEntry& entry : file.entries)
    names.insert(entry.name);
  std::erase_if(tests, [&](const TestRecord* test) { return !names.contains(test->name); });
  return tests;
}

}  // namespace

BaselineFile file_to_update(const fs::path& given, const Baseline& baseline,
                            const DeviceRecord& device, std::string_view level) {
  if (!fs::is_directory(given)) {
    if (!baseline.files().empty()) return *baseline.files().front();
    if (!fs::exists(given)) return {.path = given};
    throw SetupError(fmt::format("{} is not for {} at the level {}, so it is not updated",
                                 given.string(), device.id, level));
  }
  const BaselineFile* closest = nullptr;
  for (const BaselineFile* file : baseline.files()) {
    const std::size_t to_beat = closest == nullptr ? 0 : closest->conditions.size();
    if (names_a_device(*file) && file->conditions.size() > to_beat) closest = file;
  }
  if (closest != nullptr) return *closest;

  const fs::path path = given / fmt::format("{}.{}.csv", device.id, level);
  if (fs::exists(path)) {
    throw SetupError(fmt::format("{} is not for {}. Rename it or change its #! lines",
                                 path.string(), device.id));
  }
  return {.path = path,
          .lines = {{1, "#! device: " + device.id}, {2, fmt::format("#! level: {}", level)}}};
}

std::map<fs::path, std::string> updated_texts(const BaselineFile& file, const Baseline& baseline,
                                              std::vector<const TestRecord*> tests,
                                              bool whole_suite) {
  std::set<std::string> reasons;
  for (const TestRecord* test : tests) {
    const bool ran = baseline.prohibition(test->name) == nullptr;
    if (test->status == Status::skip && ran) reasons.insert(test->message);
  }

  std::map<fs::path, std::string> texts;
  std::set<const TestRecord*> listed_elsewhere;
  for (const BaselineFile* other : baseline.files()) {
    if (other->path == file.path || !names_a_device(*other)) continue;
    Lines lines = lines_of(*other);
    const std::vector<const TestRecord*> listed = listed_in(*other, tests);
    update_entries(*other, listed, lines);
    listed_elsewhere.insert(listed.begin(), listed.end());
    if (lines != lines_of(*other)) texts[other->path] = joined(lines);
  }

  for (const TestRecord* test : listed_in(file, tests))
    listed_elsewhere.erase(test);
  std::erase_if(tests, [&](const TestRecord* test) { return listed_elsewhere.contains(test); });

  Lines lines = lines_of(file);
  const std::set<std::string> new_skips = update_skips(file, reasons, whole_suite, lines);
  const std::set<std::string> new_entries = update_entries(file, tests, lines);
  std::string& text = texts[file.path] = joined(lines);
  for (const std::set<std::string>& group : {new_skips, new_entries}) {
    // After a blank line, so that new entries do not take the reason of the old ones.
    if (!group.empty() && !text.empty() && !text.ends_with("\n\n")) text += '\n';
    for (const std::string& line : group)
      text += line + '\n';
  }
  return texts;
}

}  // namespace utest
