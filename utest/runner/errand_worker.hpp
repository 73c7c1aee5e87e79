// A worker's own worker, which runs the errands of its tests. It dies with its owner.
#pragma once

#include <memory>

#include "utest/harness/errand.hpp"
#include "utest/runner/worker.hpp"

namespace utest {

class ErrandWorker {
 public:
  /// `load` and `run` are what the owner was asked.
  ErrandWorker(LoadRequest load, const RunRequest& run);

  Outcome run(const ErrandRequest& errand, const std::function<void()>& on_wait);

 private:
  void start(const Watch& watch);

  LoadRequest load_;
  std::size_t device_;
  Defects defects_;
  double start_timeout_seconds_;
  std::unique_ptr<Worker> worker_;
  int errands_run_ = 0;
};

}  // namespace utest
