// One test at a time on a device, in a worker that is replaced whenever it must be.
#pragma once

#include <atomic>
#include <mutex>

#include "utest/harness/health.hpp"
#include "utest/runner/discovery.hpp"
#include "utest/runner/journal.hpp"

namespace utest {

/// The device no longer does what it did at the start of the run.
class DeviceLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the lanes of one device share.
struct Site {
  const FoundDriver& driver;
  const ListedDevice& device;
  const TestSettings& settings;
  Journal& journal;

  // `Lane::assess` sets these two before a second lane starts.
  std::vector<const HealthCheck*> working_checks{};
  Defects defects{};

  std::atomic<bool> abandoned = false;
  std::mutex mutex{};
  std::set<std::string> fatal_builds{};  ///< Guarded by `mutex`.
};

struct Attempt {
  Outcome outcome;
  bool ended_worker = false;
  std::vector<std::string> earlier_tests{};  ///< The worker's last few, if the test failed.
};

/// Its functions throw DeviceLost or Cancelled.
class Lane {
 public:
  /// `worker`, if any, has loaded the driver and done nothing else.
  Lane(Site& site, std::size_t number, std::unique_ptr<Worker> worker = nullptr)
      : site_(site), number_(number), worker_(std::move(worker)) {}

  /// Finds out which basic steps work on the device.
  void assess(bool with_compiler);
  Attempt run(const TestCase& test);
  /// Runs it in a worker that does nothing else, so that the recording has all its objects.
  Outcome record(const TestCase& test, TestSettings settings);
  /// Ends the worker normally. The next test gets a fresh one.
  void retire();

 private:
  void ensure_worker();
  /// Returns what went wrong, or nothing.
  std::optional<std::string> start_worker();
  std::optional<std::string> load_driver();
  Outcome run_check(const HealthCheck& check);
  Outcome run_until_built(const TestCase& test);
  void settle(Outcome& outcome);
  [[nodiscard]] Watch watch(const std::string& activity) const;

  Site& site_;
  std::size_t number_;
  std::unique_ptr<Worker> worker_;
  TestList history_;
  std::string startup_output_;
};

}  // namespace utest
