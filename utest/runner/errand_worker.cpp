#include "utest/runner/errand_worker.hpp"

#include <fmt/format.h>

namespace utest {

ErrandWorker::ErrandWorker(LoadRequest load, const RunRequest& run)
    : load_(std::move(load)),
      device_(run.device),
      defects_(run.defects),
      start_timeout_seconds_(run.settings.timeout_seconds) {
  load_.scratch += fmt::format("/errands-{}", load_.lane);
  load_.keep_cache = false;
}

void ErrandWorker::start(const Watch& watch) {
  // Each worker begins with an empty folder, or the kernel cache would fill the disk in a night.
  std::error_code ignored;
  std::filesystem::remove_all(load_.scratch, ignored);
  std::filesystem::create_directories(load_.scratch);
  auto worker = std::make_unique<Worker>();
  const LoadedDriver loaded = worker->load(load_, watch);
  if (loaded.devices.size() <= device_) {
    throw Failure({.kind = FindingKind::blocked,
                   .detail = "a second process cannot open the device. " + loaded.problem});
  }
  worker_ = std::move(worker);
  errands_run_ = 0;
}

Outcome ErrandWorker::run(const ErrandRequest& errand, const std::function<void()>& on_wait) {
  constexpr int max_errands_per_worker = 100;
  const auto keep_owner_alive = [&](std::optional<double> /*fraction_done*/) { on_wait(); };
  if (worker_ == nullptr) start({start_timeout_seconds_, keep_owner_alive});
  const RunRequest request{device_, errand.name, false, {.inputs = errand.arguments}, defects_};
  Outcome outcome = worker_->run(request, {errand.timeout_seconds, keep_owner_alive});
  // What the driver printed belongs in the test's record. Last words go with their finding.
  if (outcome.completion) std::fwrite(outcome.output.data(), 1, outcome.output.size(), stderr);
  const bool is_sound = outcome.completion && outcome.completion->aftermath == Aftermath::keep;
  if (!is_sound || ++errands_run_ == max_errands_per_worker) worker_.reset();
  return outcome;
}

}  // namespace utest
