// Reads with every sampler. The specification gives positions exactly only for the nearest filter
// with unnormalised coordinates; reference/image/sampling.hpp states what the others are granted.
#include <fmt/format.h>

#include <map>

#include "reference/image/inputs.hpp"
#include "utest/suites/image/kernel_access.hpp"

namespace utest::image {
namespace {

using ref::image::Addressing;
using ref::image::Filter;

constexpr std::array addressing_names{"none", "clamp_to_edge", "clamp", "repeat",
                                      "mirrored_repeat"};

/// Each combination of a sampler and a type of coordinates that has a defined result.
std::vector<Reading> all_readings() {
  std::vector<Reading> readings;
  for (std::size_t i = 0; i < addressing_names.size(); ++i) {
    const auto addressing = static_cast<Addressing>(i);
    const bool repeats =
        addressing == Addressing::repeat || addressing == Addressing::mirrored_repeat;
    if (!repeats) readings.push_back({.sampler = Sampler{addressing}, .has_integer_points = true});
    for (const Filter filter : {Filter::nearest, Filter::linear}) {
      for (const bool is_normalized : {false, true}) {
        if (repeats && !is_normalized) continue;
        readings.push_back(
            {.sampler = Sampler{addressing, filter, is_normalized}, .has_integer_points = false});
      }
    }
  }
  return readings;
}

std::string_view filter_name(const Sampler& sampler) {
  return sampler.filter == Filter::linear ? "linear" : "nearest";
}

std::string_view coordinates_name(const Reading& reading) {
  if (reading.has_integer_points) return "integer";
  return reading.sampler->is_normalized ? "normalized" : "unnormalized";
}

std::string name_of(const Reading& reading) {
  const Sampler& sampler = *reading.sampler;
  return fmt::format("{}.{}.{}", addressing_names.at(static_cast<std::size_t>(sampler.addressing)),
                     filter_name(sampler), coordinates_name(reading));
}

std::string rule_of(const Sampler& sampler) {
  const std::string rule = "A read follows the formulas of Image Addressing and Filtering";
  if (sampler.is_exact()) return rule + " exactly.";
  if (sampler.filter == Filter::nearest) return rule + "; the suite grants 0.1 texels in position.";
  return rule + "; the suite grants 1/32 texel in position, and 1/128 and one step in value.";
}

std::vector<Format> formats_for(Test& t, const ImageType& type, const Reading& reading) {
  const bool blends = reading.sampler && reading.sampler->filter == Filter::linear;
  const bool can_blend_floats = t.capabilities().full_profile || t.capabilities().version.major > 1;
  std::vector<Format> formats = known_formats(t, type, CL_MEM_READ_ONLY);
  std::erase_if(formats, [&](const Format& format) {
    if (reading.uses_half && !suits_half(format)) return true;
    const bool is_float = format.type.encoding == ref::image::Encoding::floating;
    return blends && (format.type.is_integer() || (is_float && !can_blend_floats));
  });
  return without_misread(t, type, formats);
}

std::vector<Point> points_for(Test& t, const TestImage& image, const Reading& reading,
                              bool has_layer_ties = false) {
  const auto count = t.by_level<std::size_t>(32, 192, 4096);
  return ref::image::sample_points({.geometry = image.type().geometry,
                                    .extent = image.extent(),
                                    .sampler = *reading.sampler,
                                    .is_integer = reading.has_integer_points,
                                    .has_layer_ties = has_layer_ties},
                                   count, t.random().next());
}

double check_samples(Test& t, const TestImage& image, const Reading& reading,
                     bool has_layer_ties = false) {
  const std::vector<Point> points = points_for(t, image, reading, has_layer_ties);
  return expect_reads(t, image, reading, points, read_in_kernel(t, image, reading, points));
}

/// One format for each channel order and read function. Which one varies from test to test.
std::vector<Format> sample_of(Test& t, const std::vector<Format>& formats) {
  std::map<std::pair<std::uint32_t, cl_int>, std::vector<Format>> families;
  for (const Format& format : formats)
    families[{format.order.code, kind_of(format)}].push_back(format);
  std::vector<Format> chosen;
  for (const auto& [key, family] : families)
    chosen.push_back(family.at(t.random().next() % family.size()));
  return chosen;
}

void every_format(Test& t, const ImageType& type, const Reading& reading) {
  std::vector<Format> formats = formats_for(t, type, reading);
  // Even the quick level tries each format with each sampler, and with each type and its border.
  const bool has_border = reading.sampler->addressing == Addressing::clamp &&
                          !reading.sampler->is_normalized && !reading.has_integer_points;
  if (t.level() == Level::minimal || (t.level() == Level::quick && type != type_2d && !has_border))
    formats = sample_of(t, formats);
  WorstError worst;
  for_each_format(t, formats, [&](const Format& format) {
    const TestImage image(t, {.type = type, .format = format});
    const double error = check_samples(t, image, reading);
    if (error > worst.error) worst = {.error = error, .call = "a blend of " + image.name()};
  });
  if (worst.error > 0) t.report_worst_error(worst);
}

void layer_ties(Test& t, const ImageType& type) {
  for (const Filter filter : {Filter::nearest, Filter::linear}) {
    for (const bool is_normalized : {false, true}) {
      const Addressing addressing = is_normalized ? Addressing::repeat : Addressing::clamp_to_edge;
      const Reading reading{Sampler{addressing, filter, is_normalized}, false};
      t.subcase(filter_name(*reading.sampler), coordinates_name(reading), [&] {
        for (const Format& format : one_of_each_size(formats_for(t, type, reading))) {
          if (format.order.code != CL_RGBA) continue;
          check_samples(t, TestImage(t, {.type = type, .format = format}), reading, true);
        }
      });
    }
  }
}

/// Both neighbours of a blend, and every period of a repeat, are the same texel.
void one_texel(Test& t, const ImageType& type) {
  const TestImage image(t, {.type = type, .extent = {1, 1, 1}});
  for (const Reading& reading : all_readings()) {
    if (reading.sampler->addressing == Addressing::none) continue;
    t.subcase("mode", addressing_names.at(static_cast<std::size_t>(reading.sampler->addressing)),
              [&] { check_samples(t, image, reading); });
  }
}

void halves(Test& t, const ImageType& type) {
  const std::vector<Reading> readings{
      {Sampler{Addressing::clamp}, true, true},
      {Sampler{Addressing::clamp_to_edge}, false, true},
      {Sampler{Addressing::repeat, Filter::linear, true}, false, true},
  };
  for (const Reading& reading : readings) {
    t.subcase("coordinates", coordinates_name(reading), [&] {
      for (const Format& format : formats_for(t, type, reading))
        check_samples(t, TestImage(t, {.type = type, .format = format}), reading);
    });
  }
}

void declared_sampler(Test& t, const Reading& reading) {
  const Sampler& sampler = *reading.sampler;
  const cl::Kernel kernel =
      t.kernel("image/image_declared_samplers.cl",
               fmt::format("{}_{}", filter_name(sampler), coordinates_name(reading)));
  std::vector<Format> formats = formats_for(t, type_2d, reading);
  std::erase_if(formats,
                [](const Format& format) { return format.type.is_integer() || format.is_depth(); });
  for_each_format(t, formats, [&](const Format& format) {
    const TestImage image(t, {.format = format});
    const std::vector<Point> points = points_for(t, image, reading);
    Buffer<cl_uint> coordinates = t.input(ref::image::to_words(points, ref::f32));
    Buffer<cl_uint> colors = t.output<cl_uint>(4 * points.size());
    t.run(kernel, range_for(t, kernel, points.size()),
          {image.handle(), static_cast<cl_int>(sampler.addressing),
           static_cast<cl_uint>(points.size()), coordinates, colors});
    expect_reads(t, image, reading, points, ref::image::from_words(colors.read(), ref::f32));
  });
}

void register_for_sampled_type(const ImageType& type) {
  for (const Reading& reading : all_readings()) {
    register_for_type(
        {.name = "image.sample." + name_of(reading), .rule = rule_of(*reading.sampler)}, type,
        [=](Test& t) { every_format(t, type, reading); });
  }
  register_for_type({.name = "image.sample.one_texel",
                     .rule = "The formulas of addressing and filtering hold for a size of 1."},
                    type, [=](Test& t) { one_texel(t, type); });
  register_for_type({.name = "image.sample.half",
                     .rule = "read_imageh addresses and filters as read_imagef does.",
                     .needs = {needs::fp16()}},
                    type, [=](Test& t) { halves(t, type); });
  if (!type.geometry.is_array) return;
  register_for_type({.name = "image.sample.layer_ties",
                     .rule = "With any sampler, the layer is the coordinate rounded to nearest, "
                             "ties to even, and clamped to the array."},
                    type, [=](Test& t) { layer_ties(t, type); });
}

const RegisterLater tests{[] {
  for (const ImageType& type : image_types) {
    if (type != type_1d_buffer) register_for_sampled_type(type);
  }
  for (const Reading& reading : all_readings()) {
    if (reading.has_integer_points) continue;
    register_test({.name = "image.declared_sampler." + name_of(reading),
                   .rule = rule_of(*reading.sampler),
                   .needs = image_needs(),
                   .batch = "image.declared_sampler"},
                  [=](Test& t) { declared_sampler(t, reading); });
  }
}};

}  // namespace
}  // namespace utest::image
