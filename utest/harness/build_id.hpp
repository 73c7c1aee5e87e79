#pragma once

#include <string>

namespace utest {

/// The GNU build id, in hex, of a library that this process has loaded from `path`; or nothing.
std::string build_id_of(const std::string& path);

}  // namespace utest
