#include "reference/box_filter.hpp"

#include <algorithm>

namespace ref {
namespace {

/// The positions within `radius` of `centre` that lie in 0..extent. `end` is one past the last.
struct Window {
  std::size_t first;
  std::size_t end;

  Window(int centre, int radius, int extent)
      : first(std::max(centre - radius, 0)), end(std::min(centre + radius + 1, extent)) {}
  [[nodiscard]] std::uint32_t length() const { return end - first; }
};

}  // namespace

Bytes box_filter(ByteView rgba, Size size, Radii radii) {
  const std::size_t row_size = std::size_t{4} * size.width;
  Bytes out(rgba.size());
  std::vector<std::uint32_t> column_sums(row_size);  // Over the rows from `top` up to `bottom`.
  std::size_t top = 0;
  std::size_t bottom = 0;
  // These may wrap around. The difference of two is a window's sum all the same.
  std::vector<std::uint32_t> sums_from_left(row_size + 4);

  for (int y = 0; y < size.height; ++y) {
    const Window rows(y, radii.y, size.height);
    for (; bottom < rows.end; ++bottom) {
      for (std::size_t i = 0; i < row_size; ++i)
        column_sums[i] += rgba[bottom * row_size + i];
    }
    for (; top < rows.first; ++top) {
      for (std::size_t i = 0; i < row_size; ++i)
        column_sums[i] -= rgba[top * row_size + i];
    }
    for (std::size_t i = 0; i < row_size; ++i)
      sums_from_left[i + 4] = sums_from_left[i] + column_sums[i];

    std::uint8_t* next = &out[y * row_size];
    for (int x = 0; x < size.width; ++x) {
      const Window columns(x, radii.x, size.width);
      const std::uint32_t count = rows.length() * columns.length();
      for (std::size_t channel = 0; channel < 4; ++channel) {
        const std::uint32_t sum =
            sums_from_left[4 * columns.end + channel] - sums_from_left[4 * columns.first + channel];
        *next++ = sum / count;
      }
    }
  }
  return out;
}

}  // namespace ref
