// A worker as a process: starting it, hearing from it, and ending it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "utest/finding.hpp"
#include "utest/runner/captured_output.hpp"
#include "utest/runner/channel.hpp"
#include "utest/runner/current_call.hpp"

namespace utest {

class WorkerProcess {
 public:
  /// Spawns this program again. A fork would hang in drivers, and copy the supervisor's threads.
  WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() { kill(); }

  Channel& channel() { return channel_; }

  /// Collects messages and output until there are some, or for `patience` at most.
  /// Returns false once the process has ended and all its messages are in the channel.
  bool listen(std::chrono::milliseconds patience);

  /// What it printed since the last call.
  std::string take_output();
  /// "in clFinish", or the like.
  [[nodiscard]] std::string whereabouts() const;
  /// How it ended, as a crash or an exit. Call once `listen` has returned false.
  [[nodiscard]] Finding ending() const;

  /// Ends it and whatever it started. One that is stuck in the kernel is left behind.
  void kill();

 private:
  bool read_output();
  bool has_ended();

  Descriptor call_memory_;
  CurrentCall current_call_;
  Channel channel_;
  bool channel_open_ = true;
  Descriptor output_pipe_;
  CapturedOutput output_;
  pid_t pid_ = 0;
  std::optional<int> exit_status_;
  std::optional<int> fatal_signal_;
};

}  // namespace utest
