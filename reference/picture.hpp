// Pictures are tightly packed bytes, top row first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ref {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const Size&) const = default;
};

/// One byte for each RGBA pixel. The weights are integers, so that a neutral value stays itself.
Bytes gray_of(ByteView rgba);

/// The same rows, each padded with `filler` to `pitch` bytes.
Bytes with_row_pitch(ByteView picture, std::size_t row_size, std::size_t pitch,
                     std::uint8_t filler);

}  // namespace ref
