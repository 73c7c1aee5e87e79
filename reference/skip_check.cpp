#include "reference/skip_check.hpp"

#include <algorithm>
#include <cstdlib>

namespace ref {
namespace {

int pixel_at(const Bytes& picture, Size size, int x, int y) {
  const std::size_t row = std::clamp(y, 0, size.height - 1);
  return picture[row * size.width + std::clamp(x, 0, size.width - 1)];
}

std::uint16_t block_difference(const Motion& motion, int left, int top, MotionVector vector) {
  int sum = 0;
  for (int y = top; y < top + macroblock_side; ++y) {
    for (int x = left; x < left + macroblock_side; ++x) {
      const int moved =
          pixel_at(motion.reference, motion.size, x + (vector.x >> 2), y + (vector.y >> 2));
      sum += std::abs(pixel_at(motion.source, motion.size, x, y) - moved);
    }
  }
  return sum;
}

}  // namespace

Size macroblocks_of(Size size) {
  return {(size.width + macroblock_side - 1) / macroblock_side,
          (size.height + macroblock_side - 1) / macroblock_side};
}

std::vector<std::uint16_t> skip_check(const Motion& motion) {
  std::vector<std::uint16_t> residuals;
  for (int top = 0; top < motion.size.height; top += macroblock_side) {
    for (int left = 0; left < motion.size.width; left += macroblock_side) {
      residuals.push_back(block_difference(motion, left, top, motion.vectors.at(residuals.size())));
    }
  }
  return residuals;
}

Motion moving_block() {
  Motion motion{{80, 48}, {}, {}, {}};
  for (int y = 0; y < motion.size.height; ++y) {
    for (int x = 0; x < motion.size.width; ++x) {
      const bool in_block = x >= 32 && x <= 47 && y >= 16 && y <= 31;
      const bool in_moved_block = x >= 33 && x <= 48 && y >= 14 && y <= 29;
      motion.source.push_back(in_block ? 100 : x + y);
      motion.reference.push_back(in_moved_block ? 99 : 126 - x - y);
    }
  }
  // The last column and row point inwards, so that no vector leaves the picture.
  const Size blocks = macroblocks_of(motion.size);
  for (int n = 0; n < blocks.width * blocks.height; ++n) {
    const int x_sign = n % blocks.width == blocks.width - 1 ? -1 : 1;
    const int y_sign = n / blocks.width == blocks.height - 1 ? -1 : 1;
    motion.vectors.push_back(MotionVector::of_pixels(x_sign * (n % 2), y_sign * (n % 3)));
  }
  motion.vectors[7] = MotionVector::of_pixels(1, -2);
  return motion;
}

}  // namespace ref
