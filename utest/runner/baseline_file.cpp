#include "utest/runner/baseline_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <sstream>

#include "utest/harness/setup_error.hpp"
#include "utest/level.hpp"
#include "utest/runner/pattern.hpp"

namespace utest {
namespace {

/// The words for results: ours, and the others that deqp-runner writes.
const std::map<std::string, std::set<Status>> statuses_by_word = {
    {"pass", {Status::pass}},
    {"fail", {Status::fail}},
    {"skip", {Status::skip}},
    {"crash", {Status::crash}},
    {"timeout", {Status::timeout}},
    {"expectedfail", {Status::fail}},
    {"unexpectedpass", {Status::pass}},
    {"flake", {Status::pass, Status::fail}},
    {"knownflake", {Status::pass, Status::fail}},
};

/// A spreadsheet may put a field in quotes.
std::string unquoted(std::string_view field) {
  field = trimmed(field);
  const bool is_quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return std::string(is_quoted ? trimmed(field.substr(1, field.size() - 2)) : field);
}

/// A spreadsheet pads every line to the longest, and quotes a comment that holds a comma.
std::string without_padding(std::string_view line) {
  line = trimmed(line.substr(0, line.find_last_not_of(", \t") + 1));
  return line.starts_with("\"#") ? unquoted(line) : std::string(line);
}

void read_directive(std::string_view text, std::size_t line, BaselineFile& file) {
  const std::size_t colon = text.find(':');
  const std::string key = lower_case(trimmed(text.substr(0, colon)));
  const std::set<std::string> keys{"device", "driver", "level", "platform", "skip"};
  if (colon == std::string_view::npos || !keys.contains(key)) {
    throw SetupError(fmt::format("after #! comes one of {}, then a colon", fmt::join(keys, ", ")));
  }
  const std::string value(trimmed(text.substr(colon + 1)));
  if (key == "skip") {
    file.skip_reasons[line] = value;
    return;
  }
  if (value.empty()) throw SetupError(fmt::format("the {} is missing", key));
  if (key == "level" && std::ranges::count(level_names, lower_case(value)) == 0) {
    throw SetupError(fmt::format("the level is one of {}", fmt::join(level_names, ", ")));
  }
  file.conditions[key].push_back(value);
}

void read_statuses(const std::string& field, BaselineEntry& entry) {
  entry.forbidden = lower_case(field) == "forbid";
  if (entry.forbidden) return;
  for (const std::string& word : split(field, "| \t")) {
    const auto known = statuses_by_word.find(lower_case(word));
    if (known == statuses_by_word.end()) {
      throw SetupError(
          fmt::format("'{}' is no status. Write Fail, Crash, Timeout, Skip or Pass; several joined "
                      "by |; or Forbid",
                      word));
    }
    entry.statuses.insert(known->second.begin(), known->second.end());
  }
  if (entry.statuses.empty()) throw SetupError("the status is missing");
}

BaselineEntry read_entry(std::string_view text) {
  BaselineEntry entry;
  const std::size_t hash = text.find('#');
  if (hash != std::string_view::npos) entry.comment = trimmed(text.substr(hash + 1));

  std::vector<std::string> fields;
  std::istringstream stream(without_padding(text.substr(0, hash)));
  for (std::string field; std::getline(stream, field, ',');)
    fields.push_back(unquoted(field));
  while (!fields.empty() && fields.back().empty())
    fields.pop_back();
  if (fields.size() < 2 || fields.size() > 3 || fields[0].empty()) {
    throw SetupError("write name,Status or name,Status,symptom, with commas between them");
  }

  entry.name = lower_case(fields[0]);
  read_statuses(fields[1], entry);
  // deqp-runner's results.csv has the test's seconds here.
  if (fields.size() == 3 && !parse_number<double>(fields[2])) entry.symptom = fields[2];
  const auto as_status = statuses_by_word.find(lower_case(entry.symptom));
  if (as_status != statuses_by_word.end() &&
      !std::ranges::includes(entry.statuses, as_status->second)) {
    throw SetupError("join the statuses of a flake with |, as in Pass|Fail");
  }
  const bool says_symptom = entry.symptom.find_first_not_of('*') != std::string::npos;
  if (is_glob(entry.name) && !says_symptom && std::ranges::any_of(entry.statuses, is_failure)) {
    throw SetupError("a glob needs a symptom, or it would excuse every new bug in its tests");
  }
  return entry;
}

}  // namespace

bool matches_wildcard(std::string_view pattern, const std::string& text) {
  std::string glob;
  for (const char c : pattern) {
    if (c == '[' || c == '?' || c == '\\') glob += '\\';
    glob += c;
  }
  return fnmatch(glob.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

bool BaselineEntry::allows(Status status, const std::string& found_symptom) const {
  if (!statuses.contains(status)) return false;
  return !is_failure(status) || symptom.empty() || matches_wildcard(symptom, found_symptom);
}

std::string BaselineEntry::expectation() const {
  std::vector<std::string> words;
  for (const Status status : statuses) {
    std::string& word = words.emplace_back(name_of(status));
    word[0] = static_cast<char>(std::toupper(word[0]));
  }
  if (forbidden) words = {"Forbid"};
  return fmt::format("{}{}{}", fmt::join(words, "|"), symptom.empty() ? "" : ",", symptom);
}

bool BaselineFile::is_for(const DeviceRecord& device, std::string_view level) const {
  const auto holds = [&](const std::string& key, const std::string& actual) {
    const auto values = conditions.find(key);
    const auto matches = [&](const std::string& value) { return matches_wildcard(value, actual); };
    return values == conditions.end() || std::ranges::any_of(values->second, matches);
  };
  return holds("platform", device.platform) && holds("driver", device.driver) &&
         (holds("device", device.name) || holds("device", device.id)) &&
         holds("level", std::string(level));
}

BaselineFile read_baseline_file(const std::filesystem::path& path) {
  BaselineFile file{.path = path, .lines = read_lines(path)};
  std::string comment_above;
  bool after_comment = false;
  for (const Line& line : file.lines) {
    const std::string text = without_padding(line.text);
    const bool is_comment = text.starts_with('#') && !text.starts_with("#!");
    try {
      if (is_comment) {
        const std::string words(trimmed(std::string_view(text).substr(1)));
        comment_above = after_comment ? fmt::format("{} {}", comment_above, words) : words;
      } else if (text.empty() || text.starts_with("#!")) {
        comment_above.clear();
        if (!text.empty()) read_directive(std::string_view(text).substr(2), line.number, file);
      } else {
        BaselineEntry& entry = file.entries.emplace_back(read_entry(text));
        entry.line = line.number;
        entry.reason = entry.comment.empty() ? comment_above : entry.comment;
      }
    } catch (const SetupError& error) {
      throw SetupError(fmt::format("{}:{}: {}", path.string(), line.number, error.what()));
    }
    after_comment = is_comment;
  }
  return file;
}

}  // namespace utest
