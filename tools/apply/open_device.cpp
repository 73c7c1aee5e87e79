#include "tools/apply/open_device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "utest/harness/scratch_folder.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/report/printable.hpp"
#include "utest/runner/in_process.hpp"

namespace utest::apply {
namespace {

ListedDevice choose(Discovery& found, const std::string& selector) {
  const std::string problems = fmt::format("{}", fmt::join(found.problems, "\n"));
  if (found.devices.empty() && !problems.empty()) throw SetupError(problems);
  std::cerr << indented(printable(problems), "utest_apply: ");

  number_devices(found.devices);
  const std::vector<ListedDevice> matches =
      selector.empty() ? found.devices : select_devices(found.devices, {selector});
  const auto gpu = std::ranges::find(
      matches, "gpu", [](const ListedDevice& device) { return device.capabilities.type; });
  return gpu == matches.end() ? matches.front() : *gpu;
}

}  // namespace

Device open_device(const std::string& selector, const std::string& icd) {
  const ScratchFolder scratch;
  const std::vector<Driver> drivers =
      drivers_to_test(icd.empty() ? std::vector<std::string>() : std::vector{icd});
  const LoadRequest request{
      .driver = drivers.front(), .scratch = scratch.path(), .keep_cache = true};
  Discovery found = drivers.size() == 1 ? discover_in_process(request)
                                        : discover(drivers, request, default_timeout_seconds);
  const ListedDevice chosen = choose(found, selector);
  return open_in_process(found.drivers[chosen.driver], chosen);
}

}  // namespace utest::apply
