#pragma once

#include <string_view>

namespace utest {

/// The build generates one of these for each kernel file.
struct EmbedKernel {
  EmbedKernel(std::string_view path, std::string_view text);
};

}  // namespace utest
