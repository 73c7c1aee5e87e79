#include "utest/runner/discovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "utest/report/printable.hpp"

namespace utest {

void Discovery::add(FoundDriver driver) {
  const Driver& asked = driver.request.driver;
  const LoadedDriver& loaded = driver.loaded;
  const std::string name =
      asked.library.empty() ? "the system's OpenCL library" : "the driver " + asked.library;

  if (loaded.state != LoadedDriver::State::loaded) {
    // An .icd file often outlives its package. That is no fault of the drivers under test.
    const bool is_leftover = loaded.state == LoadedDriver::State::absent && !asked.named_by_user;
    const bool is_missing = loaded.state == LoadedDriver::State::absent && asked.named_by_user;
    (is_leftover ? notices : problems)
        .push_back(fmt::format("cannot load {}: {}{}", name, loaded.problem,
                               is_missing ? ". Give --icd the path of the driver's library" : ""));
    return;
  }
  if (loaded.devices.empty() && asked.named_by_user) {
    problems.push_back(
        fmt::format("{} offers no device. Check its hardware and its environment variables{}", name,
                    loaded.problem));
  }

  // One library may be registered twice: in a variable and in a folder, or through a link.
  const auto path_of = [](const FoundDriver& other) { return other.loaded.path; };
  if (loaded.devices.empty() || std::ranges::count(drivers, loaded.path, path_of) != 0) return;
  for (std::size_t position = 0; position < loaded.devices.size(); ++position) {
    devices.push_back({loaded.devices[position].capabilities, drivers.size(), position});
  }
  drivers.push_back(std::move(driver));
}

DeviceRecord Discovery::record_of(const ListedDevice& device) const {
  const Capabilities& about = device.capabilities;
  const LoadedDriver& driver = drivers.at(device.driver).loaded;
  DeviceRecord record{.id = device.id,
                      .platform = printable_line(about.platform_name),
                      .name = printable_line(about.name),
                      .driver = printable_line(about.driver_version),
                      .version = printable_line(about.version_text),
                      .library = printable_line(driver.path),
                      .build_id = driver.build_id};
  for (const std::string& name : about.extensions)
    record.extensions.push_back(printable_line(name));
  return record;
}

LoadedDriver load_as_requested(const LoadRequest& request) {
  // Two builds of a driver must not reuse each other's kernels. Nor may two workers fill one cache
  // at once, since a race there would make a test's verdict depend on the tests beside it.
  const std::size_t driver = std::hash<std::string>()(request.driver.library);
  if (!request.keep_cache) {
    use_fresh_kernel_cache(fmt::format("{}/cache-{:x}-{}", request.scratch, driver, request.lane));
  }
  return load_driver(request.driver, request.scratch);
}

Discovery discover(const std::vector<Driver>& drivers, const LoadRequest& common,
                   double timeout_seconds) {
  std::vector<std::future<FoundDriver>> loading;
  loading.reserve(drivers.size());
  for (const Driver& driver : drivers) {
    loading.push_back(std::async(std::launch::async, [=] {
      LoadRequest request = common;
      request.driver = driver;
      auto worker = std::make_unique<Worker>();
      LoadedDriver loaded = worker->load(request, {timeout_seconds});
      return FoundDriver{request, std::move(loaded), std::move(worker)};
    }));
  }
  Discovery discovery;
  for (std::future<FoundDriver>& driver : loading)
    discovery.add(driver.get());
  return discovery;
}

}  // namespace utest
