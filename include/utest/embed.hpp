#pragma once

#include <string_view>

namespace utest {

/// The build generates one of these for each kernel file.
struct EmbedKernel {
  /// `path` is below the folder `origin`, which is empty for the suite's own kernels.
  EmbedKernel(std::string_view origin, std::string_view path, std::string_view text);
};

}  // namespace utest
