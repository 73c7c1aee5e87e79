#include "reference/convolve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ref {
namespace {

Filter gaussian19() {
  const auto weight = [](int i) {
    return (std::erf((i + 0.5) / std::sqrt(8.0)) - std::erf((i - 0.5) / std::sqrt(8.0))) / 2;
  };
  Filter filter{"gaussian19", 19, {}};
  for (int m = -9; m <= 9; ++m) {
    for (int n = -9; n <= 9; ++n)
      filter.coefficients.push_back(static_cast<float>(weight(m) * weight(n)));
  }
  return filter;
}

/// Works on a whole row at a time, in loops that the compiler vectorises.
template <class Real>
class RowFilter {
 public:
  RowFilter(ByteView frame, Size size, const Filter& filter)
      : frame_(frame),
        height_(size.height),
        filter_(filter),
        row_size_(std::size_t{4} * size.width),
        margin_(std::size_t{4} * (filter.size / 2)),
        padded_(row_size_ + 2 * margin_),
        sums_(row_size_) {}

  void write_row(int y, std::span<std::uint8_t> out) {
    std::ranges::fill(sums_, 0);
    for (int m = 0; m < filter_.size; ++m) {
      const int source_y = y + m - filter_.size / 2;
      if (source_y >= 0 && source_y < height_) add_row(source_y, m);
    }
    const std::span<const Real> sums = sums_;
    const ByteView in = frame_.subspan(y * row_size_, row_size_);
    out = out.subspan(y * row_size_, row_size_);
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = static_cast<std::uint8_t>(std::min<Real>(std::abs(sums[i]), 255));
    }
    for (std::size_t alpha = 3; alpha < out.size(); alpha += 4)
      out[alpha] = in[alpha];
  }

 private:
  void add_row(int y, int filter_row) {
    std::ranges::copy(frame_.subspan(y * row_size_, row_size_), &padded_[margin_]);
    for (std::size_t n = 0; n < static_cast<std::size_t>(filter_.size); ++n) {
      const Real coefficient = filter_.coefficients[filter_row * filter_.size + n];
      for (std::size_t i = 0; i < row_size_; ++i)
        sums_[i] += coefficient * padded_[i + 4 * n];
    }
  }

  ByteView frame_;
  int height_;
  const Filter& filter_;
  std::size_t row_size_;
  std::size_t margin_;
  std::vector<Real> padded_;  ///< One row between zeros.
  std::vector<Real> sums_;
};

}  // namespace

const std::vector<Filter>& named_filters() {
  static const std::vector<Filter> filters = {
      {"gaussian",
       3,
       {1 / 16.F, 2 / 16.F, 1 / 16.F, 2 / 16.F, 4 / 16.F, 2 / 16.F, 1 / 16.F, 2 / 16.F, 1 / 16.F},
       true},
      {"sobel", 3, {1, 0, -1, 2, 0, -2, 1, 0, -1}, true},
      {"emboss", 3, {-2, -1, 0, -1, 1, 1, 0, 1, 2}, true},
      {"sharpen", 3, {0, -1, 0, -1, 5, -1, 0, -1, 0}, true},
      gaussian19(),
  };
  return filters;
}

const Filter* find_filter(std::string_view name) {
  const auto found = std::ranges::find(named_filters(), name, &Filter::name);
  return found == named_filters().end() ? nullptr : &*found;
}

int allowed_error(const Filter& filter) {
  if (filter.exact) return 0;
  // Each of the n additions may be off by an ulp of the largest sum. Any rounding at all can move
  // a sum across an integer; only huge coefficients that cancel can move it further.
  double largest_sum = 0;
  for (const float coefficient : filter.coefficients)
    largest_sum += 255.0 * std::abs(coefficient);
  const auto terms = static_cast<double>(filter.coefficients.size());
  const double bound = terms * largest_sum * std::numeric_limits<float>::epsilon();
  return static_cast<int>(std::clamp(std::ceil(bound), 1.0, 255.0));
}

void convolve_rows(ByteView frame, Size size, const Filter& filter, int first_row, int end_row,
                   std::span<std::uint8_t> out) {
  const auto write_rows = [&](auto rows) {
    for (int y = first_row; y < end_row; ++y)
      rows.write_row(y, out);
  };
  if (filter.exact) {
    write_rows(RowFilter<float>(frame, size, filter));
  } else {
    write_rows(RowFilter<double>(frame, size, filter));
  }
}

Bytes convolve(ByteView frame, Size size, const Filter& filter) {
  Bytes out(4 * size.pixels());
  convolve_rows(frame, size, filter, 0, size.height, out);
  return out;
}

}  // namespace ref
