#include "utest/runner/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/harness/setup_error.hpp"

namespace utest {
namespace {

[[noreturn]] void refuse(const std::string& difference) {
  throw SetupError(fmt::format("cannot resume: {}. Leave out --resume to start anew", difference));
}

void check_same(std::string_view option, const std::string& earlier, const std::string& now) {
  if (earlier == now) return;
  refuse(fmt::format("the run began with {} '{}', and not '{}'", option, earlier, now));
}

std::string text_of(Shard shard) {
  return fmt::format("{}/{}", shard.index, shard.count);
}

}  // namespace

void check_resumable(const Results& earlier, const RunRecord& run,
                     const std::vector<DeviceRecord>& devices) {
  if (earlier.end.merged) refuse("these results were merged from other runs");
  for (const RunRecord& first : earlier.runs) {
    check_same("--seed", std::to_string(first.seed), std::to_string(run.seed));
    check_same("--level", first.level, run.level);
    check_same("--shard", text_of(first.shard), text_of(run.shard));
    check_same("--subcase", fmt::format("{}", fmt::join(first.subcases, " ")),
               fmt::format("{}", fmt::join(run.subcases, " ")));
  }
  for (const DeviceRecord& before : earlier.devices()) {
    const auto now = std::ranges::find(devices, before.id, &DeviceRecord::id);
    if (now == devices.end()) refuse(fmt::format("the run's device {} is absent", before.id));
    if (!now->has_driver_of(before)) {
      refuse(fmt::format("{} had the driver {}, and now has {}", before.id, before.driver_build(),
                         now->driver_build()));
    }
  }
}

}  // namespace utest
