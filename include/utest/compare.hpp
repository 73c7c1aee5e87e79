// Exact and tolerant comparison of arrays.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "utest/finding.hpp"

namespace utest {

/// Outputs are filled with these in turn. Every bit differs, so no right answer equals both.
inline constexpr std::array<std::uint8_t, 2> poison_patterns{0xCD, 0x32};

/// What an array holds, so that a failure can say where in it the wrong value lies.
struct Subject {
  std::string name{};
  std::size_t width = 0;   ///< Pixels in a row, if the array is a picture.
  std::string channels{};  ///< A letter for each value of a pixel, such as "RGBA".
  std::function<std::vector<NamedValue>(std::size_t index)> inputs{};
};

struct Tolerance {
  std::function<double(std::size_t index)> limit;
  bool in_ulp = false;
};

Tolerance absolute(double limit);
/// Units in the last place of the actual values' type, measured from the expected value.
Tolerance ulp(double limit);

/// Compares by bits, so the sign of zero counts; any NaN stands for any other.
std::optional<Finding> compare_exact(Numbers actual, Numbers expected, const Subject& subject);

/// `expected` may have a wider type than `actual`, and is taken to be exact.
std::optional<Finding> compare_near(Numbers actual, Numbers expected, const Tolerance& tolerance,
                                    const Subject& subject);

}  // namespace utest
