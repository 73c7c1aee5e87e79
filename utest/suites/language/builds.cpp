#include "utest/suites/language/builds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/features.hpp"

namespace utest::language {
namespace {

std::string name_of(Version standard) {
  return fmt::format("{}.{}", standard.major, standard.minor);
}

/// The settings alternate along the device's list and not along the dialect's, so that tests of
/// different dialects can share their programs. OpenCL C 1.2, which most programs get, is
/// optimised.
std::vector<Build> builds_for(const Dialect& dialect, const Capabilities& device, Level level) {
  std::vector<Build> builds;
  bool optimised = true;
  for (const Version standard : device.c_versions) {
    if (standard < Dialect{}.since) continue;
    optimised = !optimised;
    if (!dialect.includes(standard, device)) continue;
    builds.push_back({standard, optimised});
    if (level >= Level::full) builds.push_back({standard, !optimised});
  }
  if (level == Level::minimal) builds.resize(std::min<std::size_t>(builds.size(), 2));
  if (builds.empty()) return builds;

  const Build first = builds.front();
  const auto differs = [&](const Build& build) { return build.optimised != first.optimised; };
  if (std::ranges::none_of(builds, differs)) builds.push_back({first.standard, !first.optimised});
  return builds;
}

}  // namespace

bool Dialect::includes(Version standard, const Capabilities& device) const {
  if (standard < since) return false;
  return standard < Version{3, 0} || *feature == 0 || device.c_features.contains(feature);
}

Requirement Dialect::requirement() const {
  const auto is_met = [dialect = *this](const Capabilities& device) {
    return std::ranges::any_of(
        device.c_versions, [&](Version standard) { return dialect.includes(standard, device); });
  };
  return {*feature != 0 ? feature : "OpenCL C " + name_of(since), is_met};
}

std::string Build::options() const {
  return language_option(standard) + (optimised ? "" : " -cl-opt-disable");
}

void for_each_build(Test& t, const Dialect& dialect,
                    const std::function<void(const Build&)>& body) {
  t.require_online_compiler();
  for (const Build& build : builds_for(dialect, t.capabilities(), t.level())) {
    const std::string label = name_of(build.standard) + (build.optimised ? "" : "-opt-disable");
    t.subcase("cl", label, [&] { body(build); });
  }
}

std::string kernel_name(std::string_view test) {
  std::string name(test.substr(test.find('.') + 1));
  std::ranges::replace(name, '.', '_');
  return name;
}

}  // namespace utest::language
