// A driver cannot open an embedded header, so headers are written into the text that includes them.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "utest/program.hpp"

namespace utest {

using FindHeader =
    std::function<std::optional<Source>(const std::string& includer, const std::string& name)>;

/// The text of `source`, with each `#include "name"` that `find_header` knows replaced by the
/// header. Other directives are left to the driver.
std::string with_headers(const Source& source, const FindHeader& find_header);

}  // namespace utest
