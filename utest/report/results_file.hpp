// results.jsonl: one record a line.
#pragma once

#include <filesystem>
#include <string>

#include "utest/report/results.hpp"

namespace utest {

inline constexpr int results_format = 1;
inline constexpr std::string_view results_file_name = "results.jsonl";

/// Each ends with a newline.
std::string json_line(const RunRecord& record);
std::string json_line(const DeviceRecord& record);
std::string json_line(const StartRecord& record);
std::string json_line(const TestRecord& record);
std::string json_line(const EndRecord& record);

struct StoredResults {
  Results results;
  /// The tests that were running when the last run died without a word.
  std::vector<StartRecord> in_flight;
  /// Where the torn last line begins, or the file's size if there is none.
  std::uintmax_t intact_size = 0;
};

/// Throws SetupError if the file is unreadable, damaged, or of a newer format.
StoredResults read_results(const std::filesystem::path& file);

}  // namespace utest
