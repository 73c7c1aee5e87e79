#include "utest/piglit/argument.hpp"

#include <fmt/format.h>

#include <cmath>

#include "utest/piglit/words.hpp"

namespace utest::piglit {
namespace {

using Kind = KernelArgument::Kind;
using Fill = KernelArgument::Fill;

constexpr Keyword channel_orders[] = {
    {"R", CL_R},
    {"Rx", CL_Rx},
    {"A", CL_A},
    {"RG", CL_RG},
    {"RGx", CL_RGx},
    {"RA", CL_RA},
    {"RGB", CL_RGB},
    {"RGBx", CL_RGBx},
    {"RGBA", CL_RGBA},
    {"ARGB", CL_ARGB},
    {"BGRA", CL_BGRA},
    {"INTENSITY", CL_INTENSITY},
    {"LUMINANCE", CL_LUMINANCE},
};

constexpr Keyword channel_types[] = {
    {"SNORM_INT8", CL_SNORM_INT8},
    {"SNORM_INT16", CL_SNORM_INT16},
    {"UNORM_INT8", CL_UNORM_INT8},
    {"UNORM_INT16", CL_UNORM_INT16},
    {"UNORM_SHORT_565", CL_UNORM_SHORT_565},
    {"UNORM_SHORT_555", CL_UNORM_SHORT_555},
    {"UNORM_INT_101010", CL_UNORM_INT_101010},
    {"SIGNED_INT8", CL_SIGNED_INT8},
    {"SIGNED_INT16", CL_SIGNED_INT16},
    {"SIGNED_INT32", CL_SIGNED_INT32},
    {"UNSIGNED_INT8", CL_UNSIGNED_INT8},
    {"UNSIGNED_INT16", CL_UNSIGNED_INT16},
    {"UNSIGNED_INT32", CL_UNSIGNED_INT32},
    {"HALF_FLOAT", CL_HALF_FLOAT},
    {"FLOAT", CL_FLOAT},
};

constexpr Keyword addressing_modes[] = {
    {"NONE", CL_ADDRESS_NONE},
    {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
    {"CLAMP", CL_ADDRESS_CLAMP},
    {"REPEAT", CL_ADDRESS_REPEAT},
    {"MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT},
};

constexpr Keyword filter_modes[] = {{"NEAREST", CL_FILTER_NEAREST}, {"LINEAR", CL_FILTER_LINEAR}};

std::size_t channel_count(cl_channel_order order) {
  switch (order) {
    case CL_RGBA:
    case CL_ARGB:
    case CL_BGRA:
    case CL_RGBx:
      return 4;
    case CL_RGB:
    case CL_RGx:
      return 3;
    case CL_RG:
    case CL_RA:
    case CL_Rx:
      return 2;
    default:
      return 1;
  }
}

std::size_t pixel_size(cl_image_format format) {
  const std::size_t channels = channel_count(format.image_channel_order);
  switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
      return 2;
    case CL_UNORM_INT_101010:
      return 4;
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
      return channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
      return 4 * channels;
    default:
      return 2 * channels;
  }
}

std::size_t checked_length(std::uint64_t length, std::size_t element_size) {
  if (length == 0) throw Malformed("a buffer or an image cannot be empty");
  if (length > (max_launch_mebibytes << 20) / element_size) {
    throw Malformed(fmt::format("this argument is larger than {} MiB", max_launch_mebibytes));
  }
  return length;
}

/// Such as "int4[16]".
void parse_buffer_type(std::string_view word, KernelArgument& argument) {
  const std::size_t bracket = word.find('[');
  std::optional<std::uint64_t> length;
  if (bracket != std::string_view::npos && word.ends_with(']')) {
    length = parse_unsigned(word.substr(bracket + 1, word.size() - bracket - 2));
  }
  if (!length) {
    throw Malformed(
        fmt::format("expected a type and a length such as int[4], but found {}", in_quotes(word)));
  }
  argument.type = parse_type(word.substr(0, bracket));
  argument.length = checked_length(*length, argument.type.size());
}

void parse_image_shape(Words& words, KernelArgument& argument) {
  ImageShape& shape = argument.image;
  words.expect("image_type");
  words.expect("2d");
  words.expect("image_width");
  shape.width = checked_length(words.take_count("a width"), argument.type.size());
  words.expect("image_height");
  shape.height = checked_length(words.take_count("a height"), shape.width * argument.type.size());
  words.expect("image_channel_order");
  shape.format.image_channel_order = words.take_one_of(channel_orders);
  words.expect("image_channel_data_type");
  shape.format.image_channel_data_type = words.take_one_of(channel_types);

  argument.length = shape.width * shape.height;
  if (pixel_size(shape.format) != argument.type.size()) {
    throw Malformed(fmt::format("a pixel of this format has {} bytes, but the values' type has {}",
                                pixel_size(shape.format), argument.type.size()));
  }
}

SamplerState parse_sampler(Words& words) {
  SamplerState sampler;
  words.expect("normalized_coords");
  sampler.normalized_coords = words.take_bool();
  words.expect("addressing_mode");
  sampler.addressing = words.take_one_of(addressing_modes);
  words.expect("filter_mode");
  sampler.filter = words.take_one_of(filter_modes);
  return sampler;
}

/// The values, and for an image the shape that follows them.
void parse_content(Words& words, KernelArgument& argument) {
  const bool repeats = words.take_if("repeat");
  if (!repeats && words.take_if("null")) {
    argument.fill = Fill::null;
  } else if (!repeats && words.take_if("random")) {
    argument.fill = Fill::random;
  } else {
    do {
      argument.listed.push_back(parse_scalar(words.take("a value"), argument.type));
    } while (!words.at_end() && !words.next_is("tolerance") && !words.next_is("image_type"));
  }
  if (argument.kind == Kind::image) {
    if (argument.fill == Fill::null) throw Malformed("an image cannot be NULL");
    parse_image_shape(words, argument);
  }
  if (argument.fill == Fill::listed && !repeats &&
      argument.listed.size() != argument.lane_count()) {
    throw Malformed(fmt::format("the number of values is {}, but the argument holds {}",
                                argument.listed.size(), argument.lane_count()));
  }
}

Slack parse_slack(Words& words, const Type& type) {
  const std::string_view amount = words.take("a tolerance");
  const bool in_ulp = words.take_if("ulp");
  if (in_ulp && !type.is_floating()) throw Malformed("an integer has no tolerance in ulp");
  if (in_ulp || !type.is_floating()) {
    if (const std::optional<std::uint64_t> steps = parse_unsigned(amount)) return {.steps = *steps};
    throw Malformed(fmt::format("the tolerance {} is no whole number from 0", in_quotes(amount)));
  }
  const std::optional<double> distance = parse_floating(amount);
  if (distance && *distance >= 0 && std::isfinite(*distance)) return {.distance = *distance};
  throw Malformed(fmt::format("the tolerance {} is no finite number from 0", in_quotes(amount)));
}

KernelArgument parse_argument(Words& words) {
  constexpr std::uint64_t max_index = 65535;
  const std::uint64_t index = words.take_count("the argument's index");
  if (index > max_index) throw Malformed(fmt::format("no kernel has an argument {}", index));

  KernelArgument argument{.index = static_cast<cl_uint>(index)};
  if (words.take_if("sampler")) {
    argument.kind = Kind::sampler;
    argument.sampler = parse_sampler(words);
    return argument;
  }
  if (words.take_if("buffer")) {
    argument.kind = Kind::buffer;
    parse_buffer_type(words.take("a type and a length"), argument);
  } else {
    if (words.take_if("image")) argument.kind = Kind::image;
    argument.type = parse_type(words.take("a type"));
  }
  parse_content(words, argument);
  return argument;
}

}  // namespace

KernelArgument parse_input(std::string_view text) {
  Words words(text);
  KernelArgument argument = parse_argument(words);
  if (words.next_is("tolerance")) throw Malformed("only an arg_out has a tolerance");
  words.expect_end();
  return argument;
}

KernelArgument parse_output(std::string_view text) {
  Words words(text);
  KernelArgument argument = parse_argument(words);
  if (argument.kind != Kind::buffer && argument.kind != Kind::image) {
    throw Malformed("an arg_out is a buffer or an image");
  }
  if (argument.fill != Fill::listed) throw Malformed("an arg_out cannot be NULL or random");
  if (words.take_if("tolerance")) argument.slack = parse_slack(words, argument.type);
  words.expect_end();
  return argument;
}

}  // namespace utest::piglit
