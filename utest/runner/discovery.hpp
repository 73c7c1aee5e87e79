// Finding the devices of every driver, without loading one into this process.
#pragma once

#include <filesystem>
#include <memory>

#include "utest/harness/device_list.hpp"
#include "utest/report/record.hpp"
#include "utest/runner/worker.hpp"

namespace utest {

struct FoundDriver {
  LoadRequest request;
  LoadedDriver loaded;
  std::unique_ptr<Worker> worker{};  ///< The one that found it, ready for the first test.
};

struct Discovery {
  std::vector<FoundDriver> drivers;
  std::vector<ListedDevice> devices;  ///< Not yet numbered.
  std::vector<std::string> problems;
  std::vector<std::string> notices;

  /// Takes in what loading a driver gave.
  void add(FoundDriver driver);
  [[nodiscard]] DeviceRecord record_of(const ListedDevice& device) const;
};

/// Loads the driver into this process.
LoadedDriver load_as_requested(const LoadRequest& request);

/// Loads each driver in a worker of its own, all at once. `common` is the rest of their requests.
Discovery discover(const std::vector<Driver>& drivers, const LoadRequest& common,
                   double timeout_seconds);

}  // namespace utest
