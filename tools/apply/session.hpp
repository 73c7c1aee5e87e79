// What every workload needs while it runs: a device, an output, a check and a word on progress.
#pragma once

#include <chrono>

#include "tools/apply/request.hpp"
#include "utest/device.hpp"
#include "utest/harness/output_file.hpp"

namespace utest::apply {

class Session {
 public:
  /// Opens the output, then the device. Call it once the input is known to be good.
  explicit Session(const Request& request);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Device& device() { return *device_; }
  OutputFile& output() { return output_; }

  /// Unless --no-check is given, throws what `compare` finds.
  void check(const std::function<std::optional<Finding>()>& compare);

  /// Starts the clock. Call it when only the frames are left to do.
  void begin(std::optional<std::size_t> frames_expected = 1);
  /// Adds to the device's time for a step such as "kernel".
  void add_time(const std::string& step, double seconds);
  void frame_done(std::size_t input_bytes);
  /// Commits the output and reports the figures.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void end_progress_line();

  const Request& request_;
  OutputFile output_;
  std::optional<Device> device_;

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_progress_ = start_;
  bool progress_on_screen_ = false;
  std::optional<std::size_t> frames_expected_;
  std::size_t frames_ = 0;
  std::uint64_t bytes_ = 0;
  std::vector<std::pair<std::string, double>> step_seconds_;
};

}  // namespace utest::apply
