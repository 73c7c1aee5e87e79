// The skip check of an H.264 encoder: how far each 16x16 macroblock of one picture is from the
// place in another that its motion vector points to.
#pragma once

#include "reference/picture.hpp"

namespace ref {

inline constexpr int macroblock_side = 16;

/// In quarter pixels, laid out as a short2.
struct MotionVector {
  std::int16_t x = 0;
  std::int16_t y = 0;

  static MotionVector of_pixels(int x, int y) {
    return {static_cast<std::int16_t>(4 * x), static_cast<std::int16_t>(4 * y)};
  }
};

/// Two pictures of one byte a pixel, and a vector for each macroblock, row by row.
struct Motion {
  Size size;
  Bytes source;
  Bytes reference;
  std::vector<MotionVector> vectors;
};

/// How many macroblocks there are across and down. Those at the edges may be partial.
Size macroblocks_of(Size size);

/// Each block's sum of absolute differences. Vectors are rounded down to whole pixels, and
/// coordinates outside a picture clamp to its edge.
std::vector<std::uint16_t> skip_check(const Motion& motion);

/// 80x48: two gradients, and one block that matches closely where its vector points.
Motion moving_block();

}  // namespace ref
