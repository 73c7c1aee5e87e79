// The records of one run, or of several that were merged.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <unordered_map>

#include "utest/report/record.hpp"

namespace utest {

enum ExitStatus { exit_success = 0, exit_news = 1, exit_cannot_run = 2, exit_all_skipped = 77 };

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;  ///< With crashes, timeouts and known failures.
  std::size_t skipped = 0;
  std::size_t known = 0;
  std::size_t news = 0;

  void add(const TestRecord& test);
  [[nodiscard]] std::size_t total() const { return passed + failed + skipped; }
};

class Results {
 public:
  std::vector<RunRecord> runs;  ///< More than one after --resume or a merge.
  EndRecord end;

  /// Each replaces an earlier record for the same device, or device and test.
  void put(DeviceRecord device);
  void put(TestRecord test);

  [[nodiscard]] const std::vector<DeviceRecord>& devices() const { return devices_; }
  [[nodiscard]] const std::deque<TestRecord>& tests() const { return tests_; }
  [[nodiscard]] std::vector<const TestRecord*> tests_of(const std::string& device) const;
  /// Null if there is none.
  [[nodiscard]] const DeviceRecord* find_device(const std::string& id) const;
  [[nodiscard]] const TestRecord* find(const std::string& device, const std::string& name) const;

  [[nodiscard]] Tally tally() const;
  [[nodiscard]] Tally tally(const DeviceRecord& device) const;
  [[nodiscard]] ExitStatus exit_status() const;

 private:
  std::vector<DeviceRecord> devices_;
  std::deque<TestRecord> tests_;
  std::map<std::string, std::unordered_map<std::string, std::size_t>> positions_;
};

}  // namespace utest
