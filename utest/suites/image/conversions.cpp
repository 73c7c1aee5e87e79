// image.convert.<function>.<data type>: OpenCL C, Conversion Rules, on the special values of each
// data type in each channel order.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/image/inputs.hpp"
#include "utest/suites/image/kernel_access.hpp"
#include "utest/suites/image/operations.hpp"

namespace utest::image {
namespace {

using ref::image::DataType;

/// From the full level on, every 16-bit code has a texel.
Triple extent_of_samples(Test& t) {
  return t.by_level<Triple>({16, 16, 1}, {64, 32, 1}, {256, 256, 1});
}

void for_each_order(Test& t, std::vector<Format> formats, const DataType& type, bool uses_half,
                    const std::function<void(const Format&)>& body) {
  std::erase_if(formats, [&](const Format& format) {
    return format.type.code != type.code || (uses_half && !suits_half(format));
  });
  if (formats.empty()) throw Skip(fmt::format("needs images of the data type {}", type.name));
  for_each_format(t, formats, body);
}

/// An embedded device may lack infinity and NaN, and then the sign of zero too.
bool is_beyond_device(Test& t, double value) {
  if ((t.capabilities().float_config & CL_FP_INF_NAN) != 0) return false;
  return !std::isfinite(value) || (value == 0 && std::signbit(value));
}

Texels texels_to_read(Test& t, const Format& format) {
  Texels texels = special_texels(format, extent_of_samples(t), t.random().next());
  if (format.type.encoding != ref::image::Encoding::floating) return texels;
  for (std::size_t i = 0; i < texels.count(); ++i) {
    for (const ref::image::Channel& channel : format.channels) {
      if (is_beyond_device(t, stored_value(channel, texels.code(i, channel)))) {
        texels.set_code(i, channel, 0);
      }
    }
  }
  return texels;
}

std::vector<Color> colors_to_write(Test& t, const TestImage& image, ref::Scalar scalar) {
  std::vector<Color> colors =
      special_colors(image.format(), scalar, image.expected.count(), t.random().next());
  for (Color& color : colors) {
    std::ranges::replace_if(
        color, [&](double value) { return is_beyond_device(t, value); }, 0);
  }
  return colors;
}

void reads(Test& t, const DataType& type, bool uses_half) {
  const std::vector<Format> formats = known_formats(t, type_2d, CL_MEM_READ_ONLY);
  for_each_order(t, formats, type, uses_half, [&](const Format& format) {
    const TestImage image(t, {.format = format}, texels_to_read(t, format));
    check_every_texel(t, image, {.uses_half = uses_half});
    check_every_texel(t, image, {.sampler = Sampler{}, .uses_half = uses_half});
  });
}

void writes(Test& t, const DataType& type, bool uses_half) {
  for_each_order(t, writable_formats(t, type_2d), type, uses_half, [&](const Format& format) {
    TestImage image(
        t, {.format = format, .extent = extent_of_samples(t), .access = CL_MEM_WRITE_ONLY});
    const ref::Scalar scalar = uses_half ? ref::f16 : natural_scalar(format);
    check_writes(
        t, image,
        {first_indices(image.expected.count()), colors_to_write(t, image, scalar), scalar});
  });
}

/// Each colour takes a command, so there are fewer.
void fills(Test& t, const DataType& type, bool uses_half) {
  const Triple extent{8, t.by_level(8U, 8U, 128U), 1};
  const std::vector<Format> formats = known_formats(t, type_2d, CL_MEM_READ_ONLY);
  for_each_order(t, formats, type, uses_half, [&](const Format& format) {
    TestImage image(t, {.format = format, .extent = extent});
    const std::vector<Color> colors = colors_to_write(t, image, natural_scalar(format));
    Writes writes;
    for (std::size_t i = 0; i < colors.size(); ++i)
      enqueue_fill(t, image, {image.expected.position_of(i), {1, 1, 1}}, colors[i], writes);
    image.expect_writes(writes, "clEnqueueFillImage");
  });
}

struct Direction {
  std::string_view name;
  std::string_view rule;
  void (*check)(Test& t, const DataType& type, bool uses_half);
  bool uses_half = false;
};

constexpr std::string_view read_rule =
    "A read returns integers and floating-point values exactly, normalised channels within 1.5 ulp "
    "and with exact ends, and sRGB channels within half a step.";
constexpr std::string_view write_rule =
    "A colour is saturated, and then stored within 0.6 of a normalised channel's step, or rounded "
    "to nearest or toward zero in a half. A NaN becomes 0 unless the channel is floating-point.";

constexpr std::array<Direction, 5> directions{{
    {.name = "read", .rule = read_rule, .check = reads},
    {.name = "read_half", .rule = read_rule, .check = reads, .uses_half = true},
    {.name = "write", .rule = write_rule, .check = writes},
    {.name = "write_half", .rule = write_rule, .check = writes, .uses_half = true},
    {.name = "fill",
     .rule = "A colour that a channel can hold is stored within one step.",
     .check = fills},
}};

const RegisterLater tests{[] {
  for (const Direction& direction : directions) {
    for (const DataType& type : ref::image::data_types) {
      if (direction.uses_half && (type.is_integer() || type.code == CL_FLOAT)) continue;
      TestInfo info{.name = fmt::format("image.convert.{}.{}", direction.name, type.name),
                    .rule = std::string(direction.rule),
                    .needs = image_needs(),
                    .batch = "image.2d"};
      if (direction.uses_half) info.needs.push_back(needs::fp16());
      register_test(info, [&](Test& t) { direction.check(t, type, direction.uses_half); });
    }
  }
}};

}  // namespace
}  // namespace utest::image
