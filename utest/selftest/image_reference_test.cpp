// The texel codec and the sampling model, against answers worked out from the specification, and
// their judges against results that are just too wrong.
#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <set>

#include "reference/image/inputs.hpp"
#include "reference/image/judge.hpp"

namespace ref::image {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

std::optional<Format> find_named(std::string_view order, std::string_view type) {
  return find_format(std::ranges::find(orders, order, &Order::name)->code,
                     std::ranges::find(data_types, type, &DataType::name)->code);
}

Format format_of(std::string_view order, std::string_view type) {
  return find_named(order, type).value();
}

Channel channel_of(std::string_view type, std::string_view order = "r") {
  return format_of(order, type).channels.front();
}

Texels texel_of(const Format& format, const std::vector<std::uint8_t>& bytes) {
  return {format, {1, 1, 1}, bytes.data(), {format.element_size, 0, 0}};
}

std::vector<std::uint32_t> codes_of(const Texels& texels) {
  std::vector<std::uint32_t> codes;
  for (const Channel& channel : texels.format().channels)
    codes.push_back(texels.code(0, channel));
  return codes;
}

Color integer_color(std::string_view order, const std::vector<std::uint8_t>& bytes) {
  const AllowedColor color =
      allowed_read(texel_of(format_of(order, "signed_int8"), bytes), 0, {i32});
  return {color[0].low, color[1].low, color[2].low, color[3].low};
}

std::pair<double, double> stored_for(std::string_view type, double value) {
  const Allowed allowed = allowed_write(channel_of(type), value, f32);
  return {allowed.low, allowed.high};
}

std::pair<double, double> only(double value) {
  return {value, value};
}

TEST(ImageFormat, PackedChannels) {
  EXPECT_THAT(codes_of(texel_of(format_of("rgb", "unorm_short_565"), {0x43, 0x08})),
              ElementsAre(1, 2, 3));
  EXPECT_THAT(codes_of(texel_of(format_of("rgbx", "unorm_short_555"), {0x43, 0x84})),
              ElementsAre(1, 2, 3));
  EXPECT_THAT(codes_of(texel_of(format_of("rgb", "unorm_int_101010"), {0x03, 0x08, 0x10, 0xC0})),
              ElementsAre(1, 2, 3));
  EXPECT_THAT(codes_of(texel_of(format_of("rgba", "unorm_int_101010_2"), {0x0E, 0x20, 0x40, 0x00})),
              ElementsAre(1, 2, 3, 2));
  EXPECT_THAT(texel_of(format_of("rgb", "unorm_short_555"), {0xFF, 0xFF}).bytes()[1], 0x7F);
}

TEST(ImageFormat, RefusesWhatHasNoLayout) {
  EXPECT_FALSE(find_named("rgba", "unorm_short_565"));
  EXPECT_FALSE(find_named("rgb", "unorm_int8"));
  EXPECT_FALSE(find_named("srgba", "float"));
  EXPECT_FALSE(find_format(0x1234, data_types[0].code));
}

TEST(ImageFormat, MapsChannelsToComponents) {
  EXPECT_THAT(integer_color("r", {0xFE}), ElementsAre(-2, 0, 0, 1));
  EXPECT_THAT(integer_color("a", {5}), ElementsAre(0, 0, 0, 5));
  EXPECT_THAT(integer_color("ra", {5, 6}), ElementsAre(5, 0, 0, 6));
  EXPECT_THAT(integer_color("bgra", {5, 6, 7, 8}), ElementsAre(7, 6, 5, 8));
  EXPECT_THAT(integer_color("argb", {5, 6, 7, 8}), ElementsAre(6, 7, 8, 5));
  EXPECT_THAT(integer_color("abgr", {5, 6, 7, 8}), ElementsAre(8, 7, 6, 5));
  EXPECT_THAT(integer_color("luminance", {5}), ElementsAre(5, 5, 5, 1));
  EXPECT_THAT(integer_color("intensity", {5}), ElementsAre(5, 5, 5, 5));
}

TEST(ImageTexels, CropsAndPastes) {
  const Texels whole = ordinary_texels(format_of("rg", "unorm_int16"), {5, 4, 3}, 1);
  const Channel& green = whole.format().channels[1];
  const Texels part = whole.crop({{1, 2, 1}, {3, 2, 2}});
  EXPECT_EQ(part.code(11, green), whole.code(3 + 5 * 3 + 20 * 2, green));

  Texels target(whole.format(), whole.extent());
  target.paste({2, 0, 0}, part);
  EXPECT_EQ(target.code(4 + 5 + 20, green), part.code(11, green));
  EXPECT_EQ(target.code(1, green), 0U);
}

TEST(ImageCodec, NormalizedReads) {
  // 51 / 255 is 0.2, which lies 0.2 ulp below the float 0x1.99999ap-3.
  const Allowed fifth = allowed_read(channel_of("unorm_int8"), 51, {});
  EXPECT_TRUE(fifth.contains(0x1.999998p-3) && fifth.contains(0x1.99999cp-3));
  EXPECT_FALSE(fifth.contains(0x1.999996p-3) || fifth.contains(0x1.99999ep-3));
  EXPECT_TRUE(allowed_read(channel_of("unorm_int8"), 51, {f32, 2}).contains(0x1.999996p-3));

  EXPECT_FALSE(allowed_read(channel_of("unorm_int16"), 65535, {}).contains(0x1.fffffep-1));
  for (const std::uint32_t code : {0x80, 0x81}) {
    const Allowed minus_one = allowed_read(channel_of("snorm_int8"), code, {});
    EXPECT_EQ(std::pair(minus_one.low, minus_one.high), only(-1));
  }
}

TEST(ImageCodec, Srgb) {
  // The codes 187, 188 and 189 stand for 0.4969, 0.5029 and 0.5089.
  const Format format = format_of("srgba", "unorm_int8");
  const AllowedColor color = allowed_read(texel_of(format, {188, 188, 188, 51}), 0, {});
  EXPECT_TRUE(color[0].contains(0.5029));
  EXPECT_FALSE(color[0].contains(0.4995) || color[0].contains(0.5062));
  EXPECT_TRUE(color[3].contains(0.2));

  const Allowed stored = allowed_write(format.channels[0], 0.5029, f32);
  EXPECT_EQ(std::pair(stored.low, stored.high), only(188));
}

TEST(ImageCodec, NormalizedWrites) {
  EXPECT_EQ(stored_for("unorm_int8", 7.39 / 255), only(7));
  EXPECT_EQ(stored_for("unorm_int8", 7.41 / 255), std::pair(7.0, 8.0));
  EXPECT_EQ(stored_for("unorm_int8", 7.61 / 255), only(8));
  EXPECT_EQ(stored_for("unorm_int8", not_a_number), only(0));
  EXPECT_EQ(stored_for("unorm_int16", inf), only(65535));
  EXPECT_EQ(stored_for("unorm_int16", -0.5), only(0));
  EXPECT_EQ(stored_for("snorm_int8", -1), only(-127));
  EXPECT_EQ(stored_for("snorm_int8", -2), std::pair(-128.0, -127.0));
}

TEST(ImageCodec, IntegerAndFloatingWrites) {
  EXPECT_EQ(stored_for("signed_int8", -129), only(-128));
  EXPECT_EQ(stored_for("unsigned_int16", 0x1p31), only(65535));
  EXPECT_EQ(stored_for("unsigned_int32", 0x1p32 - 1), only(0x1p32 - 1));
  EXPECT_EQ(stored_for("half_float", 1 + 0x1p-11), only(1));
  EXPECT_EQ(stored_for("half_float", 1 + 0x1.8p-11), std::pair(1.0, 1 + 0x1p-10));
  EXPECT_EQ(stored_for("half_float", 65519), only(65504));
  EXPECT_EQ(stored_for("half_float", 65520), std::pair(65504.0, inf));
  EXPECT_EQ(stored_for("half_float", -inf), only(-inf));

  const Channel channel = channel_of("float");
  EXPECT_TRUE(allowed_write(channel, 0x1p-127, f32).contains(0));
  EXPECT_FALSE(allowed_write(channel, 0x1p-126, f32).contains(0));
  EXPECT_FALSE(allowed_write(channel, -0.0, f32).contains(0.0));
  EXPECT_TRUE(allowed_write(channel, not_a_number, f32).contains(-not_a_number));
  EXPECT_FALSE(allowed_write(channel, not_a_number, f32).contains(inf));
}

/// Texel number i is red, with the value i + 1.
SampledImage counting_image(const Triple& extent, Geometry geometry) {
  Texels texels(format_of("r", "float"), extent);
  for (std::size_t i = 0; i < texels.count(); ++i)
    texels.set_code(i, texels.format().channels[0], from_double(f32, i + 1.0));
  return {texels, geometry, {}};
}

std::set<double> reds(const SampledImage& image, const Sampler& sampler, const Point& point) {
  std::set<double> values;
  for (const AllowedColor& color : image.allowed(sampler, point))
    values.insert(color[0].low);
  return values;
}

bool accepts(const SampledImage& image, const Sampler& sampler, const Point& point,
             const Color& color) {
  return judge_reads(image, sampler, {&point, 1}, {&color, 1}).empty();
}

TEST(ImageSampling, ExactPositions) {
  const SampledImage image = counting_image({4, 3, 2}, {3});
  EXPECT_THAT(reds(image, {}, {2, 1, 1}), ElementsAre(19));
  EXPECT_THAT(reds(image, {}, {0x1.fffffep0, 0, 0}), ElementsAre(2));
  EXPECT_THAT(reds(image, {Addressing::clamp_to_edge}, {-5, 3, 0}), ElementsAre(9));
  EXPECT_TRUE(accepts(image, {Addressing::clamp}, {0, 0, 2}, {0, 0, 0, 1}));
  EXPECT_FALSE(accepts(image, {Addressing::clamp}, {0, 0, 2}, {0, 0, 0, 0}));
  EXPECT_EQ(border_color(format_of("ra", "float"))[3].high, 0);
}

TEST(ImageSampling, RepeatsAndMirrors) {
  const SampledImage image = counting_image({4, 1, 1}, {1});
  const Sampler repeat{Addressing::repeat, Filter::nearest, true};
  const Sampler mirror{Addressing::mirrored_repeat, Filter::nearest, true};
  EXPECT_THAT(reds(image, repeat, {-0.125}), ElementsAre(4));
  EXPECT_THAT(reds(image, repeat, {2.375}), ElementsAre(2));
  EXPECT_THAT(reds(image, repeat, {1}), ElementsAre(1, 4));
  EXPECT_THAT(reds(image, repeat, {1 + 0.125 / 4}), ElementsAre(1));
  EXPECT_THAT(reds(image, mirror, {-0.375}), ElementsAre(2));
  EXPECT_THAT(reds(image, mirror, {1.375}), ElementsAre(3));
  EXPECT_THAT(reds(image, mirror, {1}), ElementsAre(4));
}

TEST(ImageSampling, Layers) {
  const SampledImage image = counting_image({1, 4, 1}, {1, true});
  const Sampler normalized{Addressing::repeat, Filter::nearest, true};
  for (const auto& [layer, red] : {std::pair{0.5, 1}, {1.5, 3}, {2.5, 3}, {-7, 1}, {9, 4}}) {
    EXPECT_THAT(reds(image, {}, {0.5, layer}), ElementsAre(red));
    EXPECT_THAT(reds(image, normalized, {0.5, layer}), ElementsAre(red));
  }
}

TEST(ImageSampling, Blends) {
  const SampledImage image = counting_image({2, 2, 1}, {2});
  const auto red = [&](Addressing addressing, const Point& point) {
    return image.ideal_blend({addressing, Filter::linear, true}, point)[0];
  };
  EXPECT_EQ(red(Addressing::none, {0.375, 0.625}), 2.75);
  EXPECT_EQ(red(Addressing::clamp_to_edge, {0, 0.25}), 1);
  EXPECT_EQ(red(Addressing::clamp, {0, 0.25}), 0.5);
  EXPECT_EQ(red(Addressing::repeat, {0, 0.25}), 1.5);
  EXPECT_EQ(red(Addressing::mirrored_repeat, {1, 0.25}), 2);

  // The slopes are 1 and 2, and the largest texel is 4: the limit is 3 / 32 + 4 / 128.
  const Sampler linear{Addressing::none, Filter::linear};
  EXPECT_TRUE(accepts(image, linear, {1, 1}, {2.625, 0, 0, 1}));
  EXPECT_FALSE(accepts(image, linear, {1, 1}, {2.626, 0, 0, 1}));
  EXPECT_FALSE(accepts(image, linear, {1, 1}, {2.374, 0, 0, 1}));
  EXPECT_FALSE(accepts(image, linear, {1, 1}, {2.5, 0.001, 0, 1}));
  EXPECT_FALSE(accepts(image, linear, {1, 1}, {not_a_number, 0, 0, 1}));
}

TEST(ImageJudge, WritesChangeOnlyTheirTexels) {
  const Texels before(format_of("a", "unorm_int8"), {2, 1, 1});
  const Channel& alpha = before.format().channels[0];
  const Writes writes{.texels = {1}, .colors = {{1, 1, 1, 0.2}}};
  Texels after = before;
  after.set_code(1, alpha, 51);
  EXPECT_THAT(judge_writes(before, writes, after), IsEmpty());

  after.set_code(0, alpha, 1);
  ASSERT_THAT(judge_writes(before, writes, after), SizeIs(1));
  EXPECT_EQ(judge_writes(before, writes, after)[0].allowed.aspect, "other_texel");

  after.set_code(0, alpha, 0);
  after.set_code(1, alpha, 52);
  EXPECT_THAT(judge_writes(before, writes, after), SizeIs(1));
}

TEST(ImageInputs, SmallChannelsGetEveryCode) {
  const Texels texels = special_texels(format_of("rg", "snorm_int8"), {16, 16, 1}, 1);
  std::set<std::uint32_t> codes;
  for (std::size_t i = 0; i < texels.count(); ++i)
    codes.insert(texels.code(i, texels.format().channels[1]));
  EXPECT_THAT(codes, SizeIs(256));
}

/// Without an addressing mode, a read that reaches outside the image is undefined.
TEST(ImageInputs, PointsWithoutAddressingStayInside) {
  const Triple extent{5, 3, 2};
  const SampledImage image = counting_image(extent, {3});
  for (const Filter filter : {Filter::nearest, Filter::linear}) {
    for (const bool is_normalized : {false, true}) {
      const Sampler sampler{Addressing::none, filter, is_normalized};
      for (const Point& point : sample_points({{3}, extent, sampler}, 200, 1)) {
        for (const AllowedColor& color : image.allowed(sampler, point))
          ASSERT_NE(color[0].aspect, "border");
      }
    }
  }
}

}  // namespace
}  // namespace ref::image
