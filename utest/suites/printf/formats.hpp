// The formats whose arguments are numbers, as a table of tests.
#pragma once

#include <string>
#include <vector>

#include "reference/builtins/scalar.hpp"
#include "utest/test.hpp"

namespace utest::printing {

/// Which values a test passes. Each kind has its own ways to go wrong.
enum class Values {
  simple,      ///< Positive, small, and needing no rounding.
  ordinary,    ///< Also negative ones, zero, and the extremes of the integers.
  rounding,    ///< Floats that need more digits than they get.
  extreme,     ///< Floats that are very large, very small or negative zero.
  non_finite,  ///< Infinities and NaNs.
};

struct Line {
  std::string label;  ///< Of the subcase.
  std::string format;
};

struct FormatTest {
  std::string name;
  std::string rule;
  std::vector<Line> lines{};
  Values values = Values::ordinary;
  ref::Scalar real = ref::f32;  ///< The type of a scalar floating-point argument.
  std::vector<Requirement> needs{};
  std::string options{};
  std::string batch = "printf.scalars";
};

const std::vector<FormatTest>& format_tests();

}  // namespace utest::printing
