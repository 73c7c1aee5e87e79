#include "utest/runner/device_listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "utest/harness/features.hpp"
#include "utest/report/printable.hpp"

namespace utest {
namespace {

std::string details_of(const Capabilities& about, const DeviceRecord& record) {
  std::string text;
  const auto add = [&](std::string_view label, auto value) {
    text +=
        fmt::format("     {:<20} {}\n", label, printable_line(fmt::format("{}", std::move(value))));
  };
  std::vector<std::string> languages;
  for (const Version version : about.c_versions) {
    languages.push_back(fmt::format("{}.{}", version.major, version.minor));
  }
  const std::set<std::string> features = short_features(about);

  add("id", record.id);
  add("library", record.library);
  add("build id", record.build_id.empty() ? "none" : record.build_id);
  add("version", record.version);
  add("OpenCL C", fmt::join(languages, " "));
  add("profile", about.full_profile ? "full" : "embedded");
  add("compute units", about.compute_units);
  add("work-group items", fmt::format("{} in all, {} by dimension", about.max_work_group_size,
                                      fmt::join(about.max_work_item_sizes, "x")));
  add("global memory", fmt::format("{} MiB, {} MiB in one allocation", about.global_memory >> 20,
                                   about.max_allocation >> 20));
  add("local memory", fmt::format("{} KiB", about.local_memory >> 10));
  if (about.images)
    add("2D images", fmt::format("{}x{}", about.max_image_width, about.max_image_height));
  add("features", fmt::join(features, " "));
  add("OpenCL C features", fmt::join(about.c_features, " "));
  add("extensions", fmt::join(about.extensions, " "));
  if (!about.failed_queries.empty()) add("failed queries", fmt::join(about.failed_queries, " "));
  return text;
}

}  // namespace

std::string device_listing(const Discovery& discovery, const std::vector<ListedDevice>& devices,
                           bool verbose) {
  std::string text;
  for (const ListedDevice& device : devices) {
    const DeviceRecord record = discovery.record_of(device);
    text += fmt::format("{:<3}  {}  |  {}  |  {}  |  {}\n", device.index, record.platform,
                        record.name, record.driver, device.capabilities.type);
    if (verbose) text += details_of(device.capabilities, record);
  }
  return text;
}

}  // namespace utest
