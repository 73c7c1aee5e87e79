#include "reference/picture.hpp"

namespace ref {

Bytes gray_of(ByteView rgba) {
  Bytes gray(rgba.size() / 4);
  for (std::size_t i = 0; i < gray.size(); ++i) {
    gray[i] = (30 * rgba[4 * i] + 59 * rgba[4 * i + 1] + 11 * rgba[4 * i + 2]) / 100;
  }
  return gray;
}

Bytes with_row_pitch(ByteView picture, std::size_t row_size, std::size_t pitch,
                     std::uint8_t filler) {
  Bytes padded;
  for (std::size_t start = 0; start < picture.size(); start += row_size) {
    const ByteView row = picture.subspan(start, row_size);
    padded.insert(padded.end(), row.begin(), row.end());
    padded.insert(padded.end(), pitch - row_size, filler);
  }
  return padded;
}

}  // namespace ref
