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

/// Loads each driver in a worker of its own, all at once.
Discovery discover(const std::vector<Driver>& drivers, const std::filesystem::path& scratch,
                   double timeout_seconds, const std::vector<std::string>& piglit_paths = {});

}  // namespace utest
