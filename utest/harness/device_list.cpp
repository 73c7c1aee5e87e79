#include "utest/harness/device_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"

namespace utest {
namespace {

/// Safe in a shell and as a folder's name, whatever the driver calls itself.
std::string id_for(const Capabilities& device) {
  constexpr std::size_t max_length = 96;
  const std::string& vendor =
      device.platform_suffix.empty() ? device.platform_name : device.platform_suffix;
  std::string words = lower_case(vendor + " " + device.name).substr(0, max_length);
  std::ranges::replace_if(
      words, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  const std::string id = fmt::format("{}", fmt::join(split(words, " "), "-"));
  return id.empty() ? "device" : id;
}

bool matches(const ListedDevice& device, const std::string& selector) {
  const Capabilities& about = device.capabilities;
  if (std::ranges::all_of(selector, [](unsigned char c) { return std::isdigit(c) != 0; })) {
    return selector == std::to_string(device.index);
  }
  if (selector == "cpu" || selector == "gpu" || selector == "accelerator") {
    return selector == about.type;
  }
  return lower_case(about.platform_name).find(selector) != std::string::npos ||
         lower_case(about.name).find(selector) != std::string::npos ||
         device.id.find(selector) != std::string::npos;
}

}  // namespace

void number_devices(std::vector<ListedDevice>& devices) {
  if (devices.empty()) {
    throw SetupError(
        "no OpenCL device was found. Install your device's driver (or pocl-opencl-icd, which runs "
        "on the CPU), or name a driver's library with --icd");
  }
  std::ranges::stable_sort(devices, {}, [](const ListedDevice& device) {
    return lower_case(device.capabilities.platform_name);
  });
  std::set<std::string> taken;
  for (ListedDevice& device : devices) {
    device.index = taken.size();
    const std::string plain_id = id_for(device.capabilities);
    device.id = plain_id;
    for (int copy = 2; !taken.insert(device.id).second; ++copy) {
      device.id = fmt::format("{}-{}", plain_id, copy);
    }
  }
}

std::vector<ListedDevice> select_devices(const std::vector<ListedDevice>& devices,
                                         const std::vector<std::string>& selectors) {
  if (selectors.empty()) return devices;
  std::set<std::size_t> chosen;
  for (const std::string& given : selectors) {
    const std::string selector = lower_case(given);
    // A whole id means one device, even where it begins the id of its twin.
    const auto by_id = std::ranges::find(devices, selector, &ListedDevice::id);
    bool any = false;
    for (const ListedDevice& device : devices) {
      if (by_id != devices.end() ? device.id != selector : !matches(device, selector)) continue;
      chosen.insert(device.index);
      any = true;
    }
    if (!any) {
      throw SetupError(fmt::format(
          "--device '{}' matches no device. Give an index, a type or part of a name from:\n{}",
          given, device_choices(devices)));
    }
  }
  std::vector<ListedDevice> selected;
  for (const ListedDevice& device : devices) {
    if (chosen.contains(device.index)) selected.push_back(device);
  }
  return selected;
}

std::string device_choices(const std::vector<ListedDevice>& devices) {
  std::vector<std::string> lines;
  for (const ListedDevice& device : devices) {
    const Capabilities& about = device.capabilities;
    lines.push_back(
        fmt::format("  {}  {}  {}: {}", device.index, about.type, about.platform_name, about.name));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace utest
