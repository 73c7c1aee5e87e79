// Each of the four channels becomes the mean, rounded down, of the window's pixels that lie inside
// the picture.
#pragma once

#include "reference/picture.hpp"

namespace ref {

/// The window is 2x + 1 by 2y + 1 pixels.
struct Radii {
  int x = 0;
  int y = 0;
};

/// The sum over a larger window might not fit 32 bits.
inline constexpr int max_radius = 2047;

/// Takes the same time for any radii.
Bytes box_filter(ByteView rgba, Size size, Radii radii);

}  // namespace ref
