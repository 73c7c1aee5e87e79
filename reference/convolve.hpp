// For each of R, G and B: min(255, trunc(|sum of coefficient * neighbour|)). The filter is not
// flipped, pixels outside the frame count as 0, and alpha is copied.
#pragma once

#include <string>
#include <string_view>

#include "reference/picture.hpp"

namespace ref {

inline constexpr int max_filter_size = 19;

struct Filter {
  std::string name;
  int size;                         ///< Odd.
  std::vector<float> coefficients;  ///< size * size, row by row.
  bool exact = false;               ///< Every product and partial sum is exact in float.
};

const std::vector<Filter>& named_filters();
/// Null if there is none of that name.
const Filter* find_filter(std::string_view name);

/// How far a colour that was summed in float, in any order, may lie from the reference's.
int allowed_error(const Filter& filter);

Bytes convolve(ByteView frame, Size size, const Filter& filter);
/// Writes the rows from `first_row` up to `end_row` to their place in the whole frame `out`.
void convolve_rows(ByteView frame, Size size, const Filter& filter, int first_row, int end_row,
                   std::span<std::uint8_t> out);

}  // namespace ref
