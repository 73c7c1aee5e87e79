#include "tools/apply/filter_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"

namespace utest::apply {
namespace {

/// Beyond it, the rounding of float sums swamps the picture.
constexpr double max_coefficient = 1e6;

/// A decimal number, or a fraction such as 1/16.
std::optional<double> parse_coefficient(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::size_t slash = text.find('/');
  const auto numerator = parse_number<double>(text.substr(0, slash));
  const auto denominator =
      slash == std::string_view::npos ? 1.0 : parse_number<double>(text.substr(slash + 1));
  if (!numerator || !denominator || !(std::abs(*numerator / *denominator) <= max_coefficient)) {
    return std::nullopt;
  }
  return *numerator / *denominator;
}

ref::Filter read_filter(const std::string& path) {
  ref::Filter filter{path, 0, {}};
  std::vector<std::size_t> row_lengths;
  for (const Line& line : read_lines(path)) {
    const std::vector<std::string> words =
        split(line.text.substr(0, line.text.find('#')), " \t,\"");
    for (const std::string& word : words) {
      const std::optional<double> number = parse_coefficient(word);
      if (!number) {
        throw SetupError(
            fmt::format("{}:{}: '{}' is not a number, such as 0.25 or 1/4, within {} of 0", path,
                        line.number, word.substr(0, 40), max_coefficient));
      }
      filter.coefficients.push_back(static_cast<float>(*number));
    }
    if (!words.empty()) row_lengths.push_back(words.size());
  }

  const std::size_t count = filter.coefficients.size();
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(count)));
  const bool has_rows = row_lengths.size() == 1 || row_lengths == std::vector(side, side);
  if (side * side != count || side % 2 == 0 || side > ref::max_filter_size || !has_rows) {
    throw SetupError(fmt::format(
        "{} has {} numbers in {} rows. A filter is k rows of k numbers, with k odd and at most {}",
        path, count, row_lengths.size(), ref::max_filter_size));
  }
  filter.size = static_cast<int>(side);
  return filter;
}

}  // namespace

ref::Filter filter_named(const std::string& name_or_path) {
  if (const ref::Filter* filter = ref::find_filter(lower_case(name_or_path))) return *filter;
  if (std::filesystem::exists(name_or_path)) return read_filter(name_or_path);
  std::vector<std::string> names;
  for (const ref::Filter& filter : ref::named_filters())
    names.push_back(filter.name);
  throw SetupError(
      fmt::format("--filter: {} is no file, and none of {}", name_or_path, fmt::join(names, ", ")));
}

}  // namespace utest::apply
