// Runs utest_run beneath the fault layer, and reads what both leave behind.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "utest/report/results.hpp"

namespace utest::mutate {

using Names = std::vector<std::string>;

struct TraceLine {
  std::string test;  ///< Empty while the driver starts.
  std::string kind;
  std::string text;
};

std::vector<TraceLine> read_trace(const std::filesystem::path& folder);

struct Setup {
  std::filesystem::path runner;
  std::filesystem::path layer;
  std::string baseline{};
  std::size_t jobs = 1;
  double timeout_seconds = 20;
};

/// The devices that these options of utest_run choose. Throws SetupError if the layer does not
/// load.
std::vector<DeviceRecord> find_devices(const Setup& setup, const Names& options);

Names list_tests(const Setup& setup, const Names& patterns);

struct FaultyRun {
  std::vector<TestRecord> tests;  ///< Only the last can be a failure.
  bool fired = false;
  bool broke_a_build = false;
  std::string output;
};

/// The suite on one device.
class Suite {
 public:
  Suite(const Setup& setup, DeviceRecord device) : setup_(setup), device_(std::move(device)) {}

  [[nodiscard]] const DeviceRecord& device() const { return device_; }
  /// Changes when the suite or the driver is built again.
  [[nodiscard]] std::string stamp() const;
  [[nodiscard]] bool has_feature(const std::string& name) const;

  /// Leaves the results and the trace in `folder`.
  void survey(const Names& tests, const std::filesystem::path& folder) const;
  /// Stops at the first failure.
  [[nodiscard]] FaultyRun run_with(const std::string& fault, const Names& tests,
                                   bool as_placebo = false) const;

 private:
  [[nodiscard]] Names on_device(Names arguments) const;

  const Setup& setup_;
  DeviceRecord device_;
};

}  // namespace utest::mutate
