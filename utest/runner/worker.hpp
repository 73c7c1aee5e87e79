// The supervisor's side of the conversation with one worker.
#pragma once

#include <functional>

#include "utest/runner/protocol.hpp"
#include "utest/runner/worker_process.hpp"

namespace utest {

/// Unwinds whatever was waiting for a worker when the run is stopped.
struct Cancelled {};

/// How to wait for a worker.
struct Watch {
  double timeout_seconds = 0;  ///< Without a message; 0 for no limit.
  /// Called at least ten times a second, with the test's progress. It may throw Cancelled.
  std::function<void(std::optional<double> fraction_done)> on_wait{};
};

class Worker {
 public:
  /// A crash or hang makes the driver `broken`.
  LoadedDriver load(const LoadRequest& request, const Watch& watch);

  /// A crash, exit or hang is the last of the outcome's findings, and the end of the worker.
  Outcome run(const RunRequest& request, const Watch& watch);

  /// Lets the driver release everything and exit normally. Any other end is a finding.
  Outcome shut_down(Watch watch);

  [[nodiscard]] bool is_alive() const { return alive_; }

 private:
  /// Passes replies to `handle` until it returns true. Otherwise returns how the worker ended.
  std::optional<Finding> converse(const Request& request, const Watch& watch,
                                  const std::function<bool(Reply)>& handle);

  WorkerProcess process_;
  bool alive_ = true;
  std::optional<double> fraction_done_;
};

}  // namespace utest
