// The geometry of the rectangular commands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace utest::buffers {

/// Bytes, rows and slices.
using Triple = std::array<std::size_t, 3>;

/// Where one side of a command has the region. A pitch of 0 stands for its default.
struct Layout {
  Triple origin{};
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
};

inline std::size_t row_pitch_of(const Layout& layout, const Triple& region) {
  return layout.row_pitch != 0 ? layout.row_pitch : region[0];
}

inline std::size_t slice_pitch_of(const Layout& layout, const Triple& region) {
  return layout.slice_pitch != 0 ? layout.slice_pitch : region[1] * row_pitch_of(layout, region);
}

/// The offset of the region's row `y` in its slice `z`.
inline std::size_t start_of(const Layout& layout, const Triple& region, std::size_t y = 0,
                            std::size_t z = 0) {
  return layout.origin[0] + (layout.origin[1] + y) * row_pitch_of(layout, region) +
         (layout.origin[2] + z) * slice_pitch_of(layout, region);
}

/// One past the last byte. The padding after the last row is no part of the region.
inline std::size_t end_of(const Layout& layout, const Triple& region) {
  return start_of(layout, region, region[1] - 1, region[2] - 1) + region[0];
}

/// The end of the last slice that the region touches, with all its padding.
inline std::size_t padded_end_of(const Layout& layout, const Triple& region) {
  const std::size_t slice = slice_pitch_of(layout, region);
  return (end_of(layout, region) + slice - 1) / slice * slice;
}

inline std::vector<std::size_t> row_starts(const Layout& layout, const Triple& region) {
  std::vector<std::size_t> starts;
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y)
      starts.push_back(start_of(layout, region, y, z));
  }
  return starts;
}

/// The same pitches, with the region `distance` bytes further on.
inline Layout shifted(Layout layout, const Triple& region, std::size_t distance) {
  if (distance == 0) return layout;
  const std::size_t start = start_of(layout, region) + distance;
  const std::size_t row = row_pitch_of(layout, region);
  const std::size_t slice = slice_pitch_of(layout, region);
  layout.origin = {start % row, start % slice / row, start / slice};
  return layout;
}

/// Whether a row of the region runs on into the next row of the grid, or a slice into the next.
inline bool wraps(const Layout& layout, const Triple& region) {
  const std::size_t row = row_pitch_of(layout, region);
  return layout.origin[0] + region[0] > row ||
         (layout.origin[1] + region[1]) * row > slice_pitch_of(layout, region);
}

inline bool ranges_overlap(std::size_t a, std::size_t b, std::size_t size) {
  return a < b + size && b < a + size;
}

/// Whether the two have a byte in common. With equal and valid pitches, that is what the appendix
/// "Checking for Memory Copy Overlap" computes.
inline bool regions_overlap(const Layout& a, const Layout& b, const Triple& region) {
  const std::vector<std::size_t> rows_of_b = row_starts(b, region);
  for (const std::size_t row_of_a : row_starts(a, region)) {
    for (const std::size_t row_of_b : rows_of_b) {
      if (ranges_overlap(row_of_a, row_of_b, region[0])) return true;
    }
  }
  return false;
}

inline void copy_region(const std::uint8_t* source, const Layout& from, std::uint8_t* target,
                        const Layout& to, const Triple& region) {
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y) {
      std::memcpy(target + start_of(to, region, y, z), source + start_of(from, region, y, z),
                  region[0]);
    }
  }
}

}  // namespace utest::buffers
