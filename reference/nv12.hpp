// NV12 to BGR24 by fixed-point BT.601, limited range.
#pragma once

#include "reference/picture.hpp"

namespace ref {

/// The luma rows, then height / 2 rows, rounded down, of U and V pairs. The width is even.
std::size_t nv12_frame_size(Size size);

/// The last row of an odd height has no chroma, and is its luma unscaled.
Bytes nv12_to_bgr24(ByteView frame, Size size);
/// Writes the rows from `first_row` up to `end_row` to their place in the whole frame `out`.
void nv12_to_bgr24_rows(ByteView frame, Size size, int first_row, int end_row,
                        std::span<std::uint8_t> out);

}  // namespace ref
