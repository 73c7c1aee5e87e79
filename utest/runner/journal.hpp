// Where results go as they come in: to the baseline for a verdict, then the console and --out.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "utest/report/console.hpp"
#include "utest/report/out_folder.hpp"
#include "utest/runner/baseline.hpp"
#include "utest/runner/options.hpp"

namespace utest {

/// What is left to run on a device.
struct Agenda {
  TestList suspects;  ///< They were running when an earlier run died, so each runs alone.
  TestList tests;
};

/// Several threads may call it at once.
class Journal {
 public:
  /// Reads the baseline, so that a mistake in it is found before any driver starts.
  explicit Journal(const Options& options);

  /// Throws SetupError, having changed no file, if the run cannot be resumed or its baseline
  /// cannot be updated.
  void begin_run(const RunRecord& run, const std::vector<DeviceRecord>& devices);
  /// Settles the tests that are finished or forbidden, and returns the others.
  Agenda begin_device(const DeviceRecord& device, const TestList& selected);

  void test_started(const std::string& test, bool suspect = false);
  void test_running(const std::string& test, std::optional<double> fraction_done);
  /// Returns the record with its verdict.
  TestRecord test_finished(const TestCase& test, const Outcome& outcome);
  /// Adds to a failure what a second run showed. `remark` is a part of an explanation.
  void test_rerun(TestRecord record, bool repeats, const std::string& remark);

  /// Those of the device's tests that should have a reproducer and have none yet, also from before
  /// a --resume.
  TestList tests_to_reproduce();
  /// Stores the files that `make` returns, the first of which is repro.c.
  void add_reproducer(const TestCase& test, const std::function<std::vector<Attachment>()>& make);
  DeviceRecord device_record();
  /// The baseline's reason if the test failed as it expects, and else nothing.
  std::string known_reason(const std::string& test);

  /// A result beyond those of the selection, from a run of `test` under other options.
  void extra_result(const std::string& name, const TestCase& test, const Outcome& outcome,
                    const Options& options);

  /// Unlike a notice, it is not kept.
  void show_progress(const std::string& text);
  void notice(const std::string& text);
  /// Something that was asked for cannot be done, so the status will be 2.
  void problem(const std::string& text);

  /// After Ctrl-C, or as many failures as --max-failures allows.
  [[nodiscard]] bool should_stop() const;

  /// Writes the reports and the baseline, and prints the summary.
  ExitStatus end_run();

 private:
  void resume(const RunRecord& run, const std::vector<DeviceRecord>& devices);
  TestRecord judge_and_show(TestRecord record, const Outcome& outcome);
  void store(TestRecord record);
  void write(const std::string& line, OutFolder::Durability durability = {});
  void update_baselines();

  const Options& options_;
  std::vector<BaselineFile> baseline_files_;
  std::map<std::string, Baseline> baselines_;
  std::map<std::string, BaselineFile> files_to_update_;

  std::recursive_mutex mutex_;
  Console console_;
  std::optional<OutFolder> out_;
  Results results_;
  std::vector<StartRecord> in_flight_earlier_;
  bool resumed_ = false;
  std::string device_;
  TestList selected_;
  std::size_t devices_left_ = 0;
  std::size_t tests_left_ = 0;
  std::atomic<std::size_t> new_failures_ = 0;
  bool any_test_fits_ = false;
};

}  // namespace utest
