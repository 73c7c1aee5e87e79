// What is expected of one device, and whether a result is news.
#pragma once

#include <unordered_map>

#include "utest/harness/catalog.hpp"
#include "utest/runner/baseline_file.hpp"

namespace utest {

/// The file that --baseline names, or the .csv and .txt files in that folder. Throws SetupError.
std::vector<BaselineFile> read_baseline_files(const std::filesystem::path& path);

struct BaselineRules {
  bool allow_fixes = false;
  /// With --subcase, a test shows only a part of its symptom, or none.
  bool whole_tests = true;
};

class Baseline {
 public:
  /// Expects every test to pass or skip.
  Baseline() = default;
  /// Takes those of `files` that are for this device and level. They must outlive it.
  Baseline(const std::vector<BaselineFile>& files, const DeviceRecord& device,
           std::string_view level, BaselineRules rules = {});

  [[nodiscard]] const std::vector<const BaselineFile*>& files() const { return files_; }

  /// The entry that forbids running the test, or null.
  [[nodiscard]] const BaselineEntry* prohibition(const std::string& test) const;
  /// Sets the record's `verdict` and `baseline`.
  void judge(TestRecord& test) const;
  /// A message for each entry that matches no test.
  [[nodiscard]] std::vector<std::string> stale_entries(const Catalog& catalog) const;

 private:
  [[nodiscard]] std::vector<const BaselineEntry*> entries_for(const std::string& test) const;
  [[nodiscard]] bool expects_skip(const std::string& reason) const;

  BaselineRules rules_;
  std::vector<const BaselineFile*> files_;
  std::unordered_multimap<std::string_view, const BaselineEntry*> exact_entries_;
  std::vector<const BaselineEntry*> glob_entries_;
};

}  // namespace utest
