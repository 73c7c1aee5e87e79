// image.convert.<function>.<data type>: OpenCL C, Conversion Rules, on the special values of each
// data type in each channel order. Each type of image has functions of its own, so
// image.special_values.<function>.<encoding>.<type> does the same for those other than 2D.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/image/inputs.hpp"
#include "utest/suites/image/kernel_access.hpp"
#include "utest/suites/image/operations.hpp"

namespace utest::image {
namespace {

using ref::image::DataType;
using ref::image::Encoding;

/// The images that one test converts colours for.
struct Choice {
  ImageType type = type_2d;
  bool uses_half = false;
  std::string_view name;
  std::function<bool(const DataType&)> includes;
};

/// Every 8-bit code has a texel, and from the full level on every 16-bit code in a 2D image.
Triple extent_of_samples(Test& t, const ImageType& type) {
  if (type == type_2d) return t.by_level<Triple>({16, 16, 1}, {64, 32, 1}, {256, 256, 1});
  constexpr std::array<Triple, 3> by_axes{{{256, 1, 1}, {32, 8, 1}, {8, 8, 4}}};
  return by_axes.at(type.axes() - 1);
}

void for_each_order(Test& t, std::vector<Format> formats, const Choice& choice,
                    const std::function<void(const Format&)>& body) {
  std::erase_if(formats, [&](const Format& format) {
    return !choice.includes(format.type) || (choice.uses_half && !suits_half(format));
  });
  if (formats.empty()) throw Skip(fmt::format("needs images of the data type {}", choice.name));
  for_each_format(t, formats, body);
}

/// An embedded device may lack infinity and NaN, and then the sign of zero too.
bool is_beyond_device(Test& t, double value) {
  if ((t.capabilities().float_config & CL_FP_INF_NAN) != 0) return false;
  return !std::isfinite(value) || (value == 0 && std::signbit(value));
}

Texels texels_to_read(Test& t, const ImageType& type, const Format& format) {
  Texels texels = special_texels(format, extent_of_samples(t, type), t.random().next());
  if (format.type.encoding != Encoding::floating) return texels;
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

void reads(Test& t, const Choice& choice) {
  const ImageType& type = choice.type;
  std::vector<Format> formats = known_formats(t, type, CL_MEM_READ_ONLY);
  if (type != type_2d) formats = without_misread(t, type, formats);
  for_each_order(t, formats, choice, [&](const Format& format) {
    const TestImage image(t, {.type = type, .format = format}, texels_to_read(t, type, format));
    check_every_texel(t, image, {.uses_half = choice.uses_half});
    if (type == type_1d_buffer) return;  // It takes no sampler.
    check_every_texel(t, image, {.sampler = Sampler{}, .uses_half = choice.uses_half});
  });
}

void writes(Test& t, const Choice& choice) {
  for_each_order(t, writable_formats(t, choice.type), choice, [&](const Format& format) {
    TestImage image(t, {.type = choice.type,
                        .format = format,
                        .extent = extent_of_samples(t, choice.type),
                        .access = CL_MEM_WRITE_ONLY});
    const ref::Scalar scalar = choice.uses_half ? ref::f16 : natural_scalar(format);
    check_writes(
        t, image,
        {first_indices(image.expected.count()), colors_to_write(t, image, scalar), scalar});
  });
}

/// Each colour takes a command, so there are fewer.
void fills(Test& t, const Choice& choice) {
  const Triple extent{8, t.by_level(8U, 8U, 128U), 1};
  const std::vector<Format> formats = known_formats(t, type_2d, CL_MEM_READ_ONLY);
  for_each_order(t, formats, choice, [&](const Format& format) {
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
  void (*check)(Test& t, const Choice& choice);
  bool uses_half = false;
};

constexpr std::string_view read_rule =
    "A read returns integers and floating-point values exactly, normalised channels within 1.5 ulp "
    "and with exact ends, and sRGB channels within half a step.";
constexpr std::string_view write_rule =
    "A colour is saturated, and then stored within 0.6 of a normalised channel's step, or rounded "
    "to nearest or toward zero in a half. From OpenCL 3.1 on, a NaN becomes 0 unless the channel "
    "is floating-point.";

constexpr std::array<Direction, 5> directions{{
    {.name = "read", .rule = read_rule, .check = reads},
    {.name = "read_half", .rule = read_rule, .check = reads, .uses_half = true},
    {.name = "write", .rule = write_rule, .check = writes},
    {.name = "write_half", .rule = write_rule, .check = writes, .uses_half = true},
    {.name = "fill",
     .rule = "A colour that a channel can hold is stored within one step.",
     .check = fills},
}};

TestInfo info_for(const Direction& direction, const char* family, const Choice& choice) {
  TestInfo info{.name = fmt::format("image.{}.{}.{}", family, direction.name, choice.name),
                .rule = std::string(direction.rule)};
  if (direction.uses_half) info.needs.push_back(needs::fp16());
  return info;
}

void register_for_2d(const Direction& direction) {
  for (const DataType& type : ref::image::data_types) {
    if (direction.uses_half && (type.is_integer() || type.code == CL_FLOAT)) continue;
    const Choice choice{type_2d, direction.uses_half, type.name,
                        [&type](const DataType& other) { return other.code == type.code; }};
    TestInfo info = info_for(direction, "convert", choice);
    info.needs = image_needs(info.needs);
    info.batch = "image.2d";
    register_test(info, [&direction, choice](Test& t) { direction.check(t, choice); });
  }
}

struct NamedEncoding {
  std::string_view name;
  Encoding encoding;
  bool suits_half = true;
};

constexpr std::array<NamedEncoding, 5> encodings{{{"unorm", Encoding::unorm},
                                                  {"snorm", Encoding::snorm},
                                                  {"floating", Encoding::floating},
                                                  {"signed", Encoding::signed_integer, false},
                                                  {"unsigned", Encoding::unsigned_integer, false}}};

void register_for_other_types(const Direction& direction) {
  for (const NamedEncoding& row : encodings) {
    for (const ImageType& type : image_types) {
      if (type == type_2d || (direction.uses_half && !row.suits_half)) continue;
      const Choice choice{type, direction.uses_half, row.name,
                          [&row](const DataType& data) { return data.encoding == row.encoding; }};
      register_for_type(info_for(direction, "special_values", choice), type,
                        [&direction, choice](Test& t) { direction.check(t, choice); });
    }
  }
}

const RegisterLater tests{[] {
  for (const Direction& direction : directions) {
    register_for_2d(direction);
    // A fill's colour is converted before the type of the image matters.
    if (direction.check != fills) register_for_other_types(direction);
  }
}};

}  // namespace
}  // namespace utest::image
