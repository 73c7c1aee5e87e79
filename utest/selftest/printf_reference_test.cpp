// The model of printf, against outputs worked by hand.
#include <gtest/gtest.h>

#include "reference/printf/format.hpp"

namespace ref::printing {
namespace {

std::string usual(const char* format, Scalar type, std::vector<Bits> lanes) {
  return usual_output(parse(format), std::array{Argument{type, std::move(lanes)}});
}

bool allows(const char* format, double value, const char* output) {
  return is_allowed(parse(format), std::array{Argument{f64, {from_double(f64, value)}}}, output);
}

TEST(PrintfModel, WritesIntegers) {
  EXPECT_EQ(usual("[%+06d]", i32, {42}), "[+00042]");
  EXPECT_EQ(usual("[%06.3d]", i32, {0xFFFF'FFFF}), "[  -001]");
  EXPECT_EQ(usual("[%.0d]", i32, {0}), "[]");
  EXPECT_EQ(usual("[%#.0o]", u32, {0}), "[0]");
  EXPECT_EQ(usual("%#v3hhX", u8, {0, 1, 255}), "0,0X1,0XFF");
}

TEST(PrintfModel, OnlyATieMayGoEitherWay) {
  EXPECT_TRUE(allows("%.0f", 2.5, "2"));
  EXPECT_TRUE(allows("%.0f", 2.5, "3"));
  EXPECT_FALSE(allows("%.0f", 2.5001, "2"));
}

TEST(PrintfModel, ChoosesTheStyleOfGAfterRounding) {
  EXPECT_TRUE(allows("%g", 999999.875, "1e+06"));
  EXPECT_TRUE(allows("%#g", 999999.875, "1.00000e+06"));
  EXPECT_TRUE(allows("%g", 100, "100"));
  EXPECT_FALSE(allows("%g", 100, "100.000"));
}

TEST(PrintfModel, AllowsAnyLeadingHexadecimalDigit) {
  EXPECT_TRUE(allows("%a", 3, "0x1.8p+1"));
  EXPECT_TRUE(allows("%a", 3, "0xc.00p-2"));
  EXPECT_FALSE(allows("%a", 3, "0x0.cp+2"));
  EXPECT_TRUE(allows("%.1a", 1.999, "0x2.0p+0"));
  EXPECT_TRUE(allows("%.1a", 1.999, "0x1.0p+1"));
  EXPECT_TRUE(allows("%.1a", 0x1.14p0, "0x4.5p-2"));
  EXPECT_FALSE(allows("%.1a", 0x1.14p0, "0x4.4p-2"));
}

TEST(PrintfModel, AllowsEachStyleOfInfinityAndNan) {
  EXPECT_TRUE(allows("%010F", -HUGE_VAL, " -INFINITY"));
  EXPECT_FALSE(allows("%05f", HUGE_VAL, "00inf"));
  EXPECT_TRUE(allows("%10f", std::nan(""), " -nan(ind)"));
  EXPECT_FALSE(allows("%F", std::nan(""), "nan"));
}

}  // namespace
}  // namespace ref::printing
