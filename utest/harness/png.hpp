// PNG files, through libpng.
#pragma once

#include <span>

#include "utest/harness/input_file.hpp"
#include "utest/value.hpp"

namespace utest {

/// Above any camera's or screen's size, and a gibibyte as RGBA.
inline constexpr std::uint64_t max_picture_pixels = 1 << 28;

struct RgbaPicture {
  int width = 0;
  int height = 0;
  Bytes pixels{};
};

/// Any valid PNG becomes 8-bit RGBA: 16-bit samples keep their high byte, alpha is 255 where there
/// is none, and gamma is left alone. Throws SetupError.
RgbaPicture read_png(InputFile& file);

enum class PixelLayout { gray, bgr, rgba };

Bytes encode_png(std::span<const std::uint8_t> pixels, int width, int height, PixelLayout layout);

}  // namespace utest
