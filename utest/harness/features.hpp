// The names by which users know capabilities: in --require and in --list-devices -v.
#pragma once

#include <set>
#include <string>

#include "utest/capabilities.hpp"

namespace utest {

/// Short names such as "fp64" and "images", without extensions and OpenCL C features.
std::set<std::string> short_features(const Capabilities& capabilities);

/// `name` is a short name, an extension or an OpenCL C feature, in any letter case.
bool has_feature(const Capabilities& capabilities, const std::string& name);

}  // namespace utest
