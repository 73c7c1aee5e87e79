#include "reference/nv12.hpp"

#include <algorithm>

namespace ref {
namespace {

std::uint8_t to_byte(int fixed_point) {
  return std::clamp((fixed_point + 128) >> 8, 0, 255);
}

void convert_row(ByteView luma, ByteView chroma, std::span<std::uint8_t> bgr) {
  for (std::size_t pair = 0; pair < luma.size(); pair += 2) {
    const int d = chroma[pair] - 128;
    const int e = chroma[pair + 1] - 128;
    for (std::size_t x = pair; x < pair + 2; ++x) {
      const int c = luma[x] - 16;
      bgr[3 * x] = to_byte(298 * c + 516 * d);
      bgr[3 * x + 1] = to_byte(298 * c - 100 * d - 208 * e);
      bgr[3 * x + 2] = to_byte(298 * c + 409 * e);
    }
  }
}

}  // namespace

std::size_t nv12_frame_size(Size size) {
  return size.pixels() + Size{size.width, size.height / 2}.pixels();
}

void nv12_to_bgr24_rows(ByteView frame, Size size, int first_row, int end_row,
                        std::span<std::uint8_t> out) {
  const std::size_t width = size.width;
  for (int y = first_row; y < end_row; ++y) {
    const ByteView luma = frame.subspan(y * width, width);
    const std::span<std::uint8_t> bgr = out.subspan(3 * width * y, 3 * width);
    if (y / 2 < size.height / 2) {
      convert_row(luma, frame.subspan(size.pixels() + y / 2 * width, width), bgr);
    } else {
      for (std::size_t i = 0; i < bgr.size(); ++i)
        bgr[i] = luma[i / 3];
    }
  }
}

Bytes nv12_to_bgr24(ByteView frame, Size size) {
  Bytes out(3 * size.pixels());
  nv12_to_bgr24_rows(frame, size, 0, size.height, out);
  return out;
}

}  // namespace ref
