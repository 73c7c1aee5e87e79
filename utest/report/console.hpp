// A run as it happens: a progress bar and the failures on a terminal, a line per test in a pipe.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "utest/report/results.hpp"

namespace utest {

class Console {
 public:
  /// A verbose console shows every test, its notes and its driver's output, even on a terminal.
  Console(bool verbose, bool progress_bar_allowed);

  void begin_device(const DeviceRecord& device, std::size_t test_count);
  void show_running(const std::string& test, std::optional<double> fraction_done);
  void show_result(const TestRecord& test);
  /// For a failure that did not repeat.
  void show_rerun(const TestRecord& test, std::string_view remark);
  /// On standard error.
  void show_notice(std::string_view text);
  void show_summary(const Results& results, const std::string& folder);

 private:
  [[nodiscard]] std::string status_line(const TestRecord& test) const;
  std::string body_of(const TestRecord& test);
  void print(const std::string& text);
  void clear_bar();

  bool verbose_;
  bool terminal_;
  bool colour_;
  bool bar_visible_ = false;
  std::chrono::steady_clock::time_point bar_drawn_;
  std::size_t test_count_ = 0;
  Tally tally_;
  bool blocked_shown_ = false;
};

}  // namespace utest
