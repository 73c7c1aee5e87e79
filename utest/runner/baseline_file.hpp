// One file of known failures, as docs/nightly.md describes it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "utest/harness/text.hpp"
#include "utest/report/record.hpp"

namespace utest {

struct BaselineEntry {
  std::string name{};  ///< Or a glob.
  std::set<Status> statuses{};
  bool forbidden = false;
  std::string symptom{};  ///< Empty for any. A `*` in it stands for any text.
  std::string comment{};  ///< At the end of its line.
  std::string reason{};   ///< That comment, or else the one above its group of lines.
  std::size_t line = 0;

  [[nodiscard]] bool allows(Status status, const std::string& found_symptom) const;
  /// The fields after the name: "Fail|Crash,symptom".
  [[nodiscard]] std::string expectation() const;
};

struct BaselineFile {
  std::filesystem::path path{};
  std::vector<Line> lines{};
  /// By key (platform, device, driver or level): the values, of which one must match.
  std::map<std::string, std::vector<std::string>> conditions{};
  /// The reasons to skip that are expected, by the number of their line. If there is none, any is.
  std::map<std::size_t, std::string> skip_reasons{};
  std::vector<BaselineEntry> entries{};

  [[nodiscard]] bool is_for(const DeviceRecord& device, std::string_view level) const;
};

/// Throws SetupError, with the line's number, on anything that could be misread.
BaselineFile read_baseline_file(const std::filesystem::path& path);

/// In any letter case. Only `*` has a meaning in `pattern`, since names hold brackets.
bool matches_wildcard(std::string_view pattern, const std::string& text);

}  // namespace utest
