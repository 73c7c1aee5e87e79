// How the workloads' outputs are laid out, so that a failure can name a pixel.
#pragma once

#include "reference/picture.hpp"
#include "utest/compare.hpp"

namespace utest {

inline Subject rgba_picture(ref::Size size) {
  return {"the picture", static_cast<std::size_t>(size.width), "RGBA"};
}

inline Subject bgr_picture(ref::Size size) {
  return {"the picture", static_cast<std::size_t>(size.width), "BGR"};
}

/// `blocks` counts macroblocks.
inline Subject residual_table(ref::Size blocks) {
  return {"the residuals", static_cast<std::size_t>(blocks.width)};
}

}  // namespace utest
