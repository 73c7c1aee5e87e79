// One run of one test: its subcases, its count of checks, and what its exceptions mean.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <set>

#include "utest/device.hpp"
#include "utest/harness/catalog.hpp"
#include "utest/harness/test_settings.hpp"
#include "utest/outcome.hpp"
#include "utest/random.hpp"

namespace utest {

using EventSink = std::function<void(TestEvent)>;

/// Sends the test's events to `sink`. The last is always a Completion.
void run_test(const TestCase& test, Device& device, const TestSettings& settings,
              const EventSink& sink);

/// What the exception being handled says of the driver or the test.
Finding finding_for_current_exception();

class Execution {
 public:
  Execution(const TestCase& test, Device& device, const TestSettings& settings,
            const EventSink& sink);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

  Completion run();
  void run_subcase(std::string_view key, std::string_view value, const std::function<void()>& body);

  [[nodiscard]] const TestInfo& info() const { return test_.info; }
  [[nodiscard]] const TestSettings& settings() const { return settings_; }
  [[nodiscard]] Device& device() const { return device_; }
  Random& random();

  // These four may be called from a test's own threads.
  void count_checks(std::uint64_t count) { checks_.fetch_add(count, std::memory_order_relaxed); }
  void report(Finding finding);
  void report_progress(std::optional<double> fraction_done);
  void send(TestEvent event);

  /// Only the first failure of a test gets pictures.
  [[nodiscard]] bool has_one_finding() const { return findings_ == 1; }

  void set_aftermath(Aftermath aftermath);

 private:
  /// Turns what `body` throws into findings. Returns the reason if it skipped.
  std::optional<std::string> attempt(const std::function<void()>& body);
  [[nodiscard]] bool is_selected(std::string_view key, const std::string& label) const;

  const TestCase& test_;
  Device& device_;
  const TestSettings& settings_;
  const EventSink& sink_;

  std::mutex mutex_;
  std::atomic<std::uint64_t> checks_ = 0;
  std::string labels_;
  std::optional<Random> random_;
  std::set<std::string> filters_met_;
  std::string skipped_subcase_reason_;
  std::set<std::pair<std::string, FindingKind>> kinds_reported_;
  std::atomic<std::size_t> findings_ = 0;
  bool is_misfit_ = false;
  Aftermath aftermath_ = Aftermath::keep;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
};

}  // namespace utest
