// Numbering the devices that were found, and choosing among them.
#pragma once

#include <string>
#include <vector>

#include "utest/capabilities.hpp"

namespace utest {

struct ListedDevice {
  Capabilities capabilities{};
  std::size_t driver = 0;    ///< Which of the run's drivers offers it.
  std::size_t position = 0;  ///< Among that driver's devices.
  std::size_t index = 0;     ///< As --list-devices shows it.
  std::string id{};          ///< The same after a reboot and after a driver update.
};

/// Sorts by platform, since loaders promise no order, and sets `index` and `id`.
/// Throws SetupError if there is no device.
void number_devices(std::vector<ListedDevice>& devices);

/// The devices that any selector matches; all of them if there is no selector.
/// Throws SetupError if a selector matches none.
std::vector<ListedDevice> select_devices(const std::vector<ListedDevice>& devices,
                                         const std::vector<std::string>& selectors);

/// One line for each device, to follow an error message.
std::string device_choices(const std::vector<ListedDevice>& devices);

}  // namespace utest
