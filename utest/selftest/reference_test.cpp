// The picture workloads' references, against known answers that were computed independently.
#include <gmock/gmock.h>

#include "reference/box_filter.hpp"
#include "reference/convolve.hpp"
#include "reference/noise.hpp"
#include "reference/nv12.hpp"
#include "reference/skip_check.hpp"

namespace ref {
namespace {

using testing::ElementsAre;

constexpr Size noise_size{37, 23};
Bytes noise_picture() {
  return noise(3404);
}

Bytes tiny_picture() {
  Bytes picture;
  for (const std::uint8_t value : {10, 20, 30, 40, 50, 60, 70, 80, 250}) {
    picture.insert(picture.end(), {value, value, value, 255});
  }
  return picture;
}

Bytes red_of(const Bytes& rgba) {
  Bytes red;
  for (std::size_t i = 0; i < rgba.size(); i += 4)
    red.push_back(rgba[i]);
  return red;
}

TEST(Noise, KnownAnswers) {
  EXPECT_THAT(noise(4), ElementsAre(60, 94, 129, 180));
  EXPECT_EQ(hash(noise(4)), 0xdfd2306a);
}

TEST(Convolve, KnownAnswers) {
  const auto tiny = [](const char* name) {
    return red_of(convolve(tiny_picture(), {3, 3}, *find_filter(name)));
  };
  EXPECT_THAT(tiny("gaussian"), ElementsAre(13, 22, 20, 32, 60, 62, 35, 72, 83));
  EXPECT_THAT(tiny("sobel"), ElementsAre(90, 60, 90, 200, 240, 200, 210, 255, 210));
  EXPECT_THAT(tiny("emboss"), ElementsAre(170, 210, 70, 255, 255, 190, 110, 130, 10));
  EXPECT_THAT(tiny("sharpen"), ElementsAre(10, 10, 70, 70, 50, 30, 230, 30, 255));
  EXPECT_THAT(tiny("gaussian19"), ElementsAre(12, 15, 15, 16, 19, 19, 16, 20, 19));
  EXPECT_NEAR(find_filter("gaussian19")->coefficients[9 * 19 + 9], 0.038972, 1e-6);

  const auto noisy = [](const char* name) {
    return convolve(noise_picture(), noise_size, *find_filter(name));
  };
  EXPECT_EQ(hash(noisy("gaussian")), 0xdcd16828);
  EXPECT_EQ(hash(gray_of(noisy("gaussian"))), 0x9ff84541);
  EXPECT_EQ(hash(noisy("sobel")), 0x9f2fb41b);
  EXPECT_EQ(hash(noisy("emboss")), 0x16f25d85U);
  EXPECT_EQ(hash(noisy("sharpen")), 0x2642cb35U);
}

TEST(Convolve, OnlyInexactFiltersHaveATolerance) {
  EXPECT_EQ(allowed_error(*find_filter("gaussian")), 0);
  EXPECT_EQ(allowed_error(*find_filter("gaussian19")), 1);
  EXPECT_GT(allowed_error({"cancelling", 3, {1e5, -1e5, 0, 0, 1, 0, 0, 0, 0}}), 1);
}

TEST(Gray, KnownAnswers) {
  EXPECT_THAT(
      gray_of(Bytes{255, 0, 0, 9, 0, 255, 0, 9, 0, 0, 255, 9, 255, 255, 255, 9, 1, 1, 1, 9}),
      ElementsAre(76, 150, 28, 255, 1));
}

TEST(Nv12, KnownAnswers) {
  const auto pixel = [](std::uint8_t y, std::uint8_t u, std::uint8_t v) {
    Bytes bgr = nv12_to_bgr24(Bytes{y, y, y, y, u, v}, {2, 2});
    bgr.resize(3);
    return bgr;
  };
  EXPECT_THAT(pixel(16, 128, 128), ElementsAre(0, 0, 0));
  EXPECT_THAT(pixel(235, 128, 128), ElementsAre(255, 255, 255));
  EXPECT_THAT(pixel(81, 90, 240), ElementsAre(0, 0, 255));
  EXPECT_THAT(pixel(145, 54, 34), ElementsAre(1, 255, 0));
  EXPECT_THAT(pixel(41, 240, 110), ElementsAre(255, 0, 0));
  EXPECT_THAT(pixel(0, 0, 0), ElementsAre(0, 135, 0));
  EXPECT_THAT(pixel(255, 255, 255), ElementsAre(255, 125, 255));
  EXPECT_THAT(pixel(128, 100, 150), ElementsAre(74, 123, 166));
  EXPECT_EQ(nv12_to_bgr24(Bytes{16, 235, 81, 145, 7, 200, 90, 240}, {2, 3}),
            (Bytes{0, 0, 179, 178, 179, 255, 0, 0, 255, 74, 74, 255, 7, 7, 7, 200, 200, 200}));
  EXPECT_EQ(hash(nv12_to_bgr24(noise(850), {34, 17})), 0xc61d13fb);

  Bytes ramp(nv12_frame_size({1920, 1080}));
  for (std::size_t i = 0; i < ramp.size(); ++i)
    ramp[i] = i & 255;
  EXPECT_EQ(hash(nv12_to_bgr24(ramp, {1920, 1080})), 0xb9223045);
}

TEST(BoxFilter, KnownAnswers) {
  const auto tiny = [](Radii radii) { return red_of(box_filter(tiny_picture(), {3, 3}, radii)); };
  EXPECT_THAT(tiny({1, 1}), ElementsAre(30, 35, 40, 45, 67, 81, 60, 91, 110));
  EXPECT_THAT(tiny({1, 0}), ElementsAre(15, 20, 25, 45, 50, 55, 75, 133, 165));
  EXPECT_THAT(tiny({0, 1}), ElementsAre(25, 35, 45, 40, 50, 113, 55, 65, 155));
  EXPECT_EQ(tiny({10, 10}), Bytes(9, 67));

  const auto noisy = [](Radii radii) { return box_filter(noise_picture(), noise_size, radii); };
  EXPECT_EQ(noisy({0, 0}), noise_picture());
  EXPECT_EQ(hash(noisy({1, 1})), 0x212bbcefU);
  EXPECT_EQ(hash(noisy({1, 0})), 0xb6a8b0c5);
  EXPECT_EQ(hash(noisy({0, 1})), 0x7e5132abU);
  EXPECT_EQ(hash(noisy({10, 10})), 0x4b349ff3U);
}

TEST(SkipCheck, KnownAnswers) {
  EXPECT_EQ(skip_check(moving_block()),
            (std::vector<std::uint16_t>{24576, 15872, 9390, 2736, 8448, 15616, 8192, 256, 8878,
                                        16128, 8448, 2736, 8192, 16384, 24064}));
  EXPECT_THAT(skip_check({{1, 1}, {0}, {255}, {{}}}), ElementsAre(65280));
}

TEST(SkipCheck, VectorsRoundDownAndCoordinatesClamp) {
  const auto residual = [](std::int16_t x) {
    return skip_check({{2, 1}, {0, 0}, {0, 1}, {{x, 0}}}).at(0);
  };
  EXPECT_EQ(residual(0), 15 * 16);
  EXPECT_EQ(residual(3), 15 * 16);
  EXPECT_EQ(residual(4), 16 * 16);
  EXPECT_EQ(residual(-1), 14 * 16);
}

}  // namespace
}  // namespace ref
