#include "utest/suites/printf/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace utest::printing {
namespace {

using Tests = std::vector<FormatTest>;
using Modifiers = std::vector<const char*>;

struct Style {
  const char* name;
  std::string_view specifiers;
};

constexpr Style signed_style{"signed", "di"};
constexpr Style unsigned_style{"unsigned", "ouxX"};
constexpr std::array float_styles{Style{"f", "fF"}, Style{"e", "eE"}, Style{"g", "gG"},
                                  Style{"a", "aA"}};
constexpr std::array vector_widths{2, 3, 4, 8, 16};

/// What stands between the % and the specifier.
struct Aspect {
  const char* name;
  const char* rule;
  Modifiers of_signed;
  Modifiers of_unsigned;
  Modifiers of_floats;
};

const Aspect aspects[] = {
    {"plain", "A conversion writes its argument in the style of its specifier.", {""}, {""}, {""}},
    {"width",
     "A width pads with spaces on the left, and never cuts.",
     {"2", "12"},
     {"2", "12"},
     {"2", "27"}},
    {"left", "The - flag pads on the right.", {"-12"}, {"-12"}, {"-27"}},
    {"plus", "The + flag gives each signed conversion a sign.", {"+", "+6"}, {"+"}, {"+", "+16"}},
    {"space",
     "The space flag stands in for a missing sign, unless there is a + flag.",
     {" ", " +"},
     {" "},
     {" ", "+ "}},
    {"zeros",
     "The 0 flag pads with zeros after the sign and base, unless there is a - flag.",
     {"012", "+08", "0-8"},
     {"012", "-08"},
     {"027", "+016", "-016"}},
    {"precision",
     "A precision sets the number of digits, and a lone period means zero.",
     {".", ".0", ".1", ".5", ".12"},
     {".", ".0", ".1", ".5", ".12"},
     {".", ".0", ".1", ".3", ".10"}},
    {"alternative",
     "The # flag marks the base of an integer, and keeps a float's point and zeros.",
     {},
     {"#", "#.0", "#012", "#9.5"},
     {"#", "#.0"}},
    {"combined",
     "Flags, width and precision apply together. An integer's precision cancels the 0 flag.",
     {"09.4", "-+9.4", " 4.0"},
     {"09.4", "-9.4"},
     {"+016.3", "- 16.4"}},
};

std::vector<Line> lines_of(std::string_view specifiers, const Modifiers& modifiers) {
  std::vector<Line> lines;
  for (const char specifier : specifiers) {
    for (const std::string_view modifier : modifiers) {
      if (specifier == 'u' && modifier.starts_with('#')) continue;  // It is undefined.
      lines.push_back({{specifier}, fmt::format("[%{}{}]", modifier, specifier)});
    }
  }
  return lines;
}

void add_aspects(Tests& tests) {
  for (const Aspect& aspect : aspects) {
    const auto add = [&](const Style& style, const Modifiers& modifiers) {
      if (modifiers.empty()) return;
      tests.push_back({.name = fmt::format("{}.{}", aspect.name, style.name),
                       .rule = aspect.rule,
                       .lines = lines_of(style.specifiers, modifiers)});
    };
    add(signed_style, aspect.of_signed);
    add(unsigned_style, aspect.of_unsigned);
    for (const Style& style : float_styles)
      add(style, aspect.of_floats);
  }
  tests.push_back({.name = "character",
                   .rule = "%c writes its argument as an unsigned char.",
                   .lines = lines_of("c", {"", "3", "-3"})});
}

void add_floats(Tests& tests) {
  for (const Style& style : float_styles) {
    const auto add = [&](const char* name, const char* rule, Values values,
                         const Modifiers& modifiers) -> FormatTest& {
      tests.push_back({.name = fmt::format("{}.{}", name, style.name),
                       .rule = rule,
                       .lines = lines_of(style.specifiers, modifiers),
                       .values = values});
      return tests.back();
    };
    add("rounding", "A value is rounded to the digits that are written.", Values::rounding,
        {"", ".0", ".2"});
    add("extreme", "A float of any magnitude is written, and negative zero with its sign.",
        Values::extreme, {""});
    add("non_finite", "Infinity and NaN are words, with the usual sign and never padded by zeros.",
        Values::non_finite, {"", "+", "012", "-12.1"});

    const char* double_rule = "A double is written with its own precision and range.";
    for (const auto& [name, values] :
         {std::pair{"double", Values::rounding}, {"extreme_double", Values::extreme}}) {
      FormatTest& test = add(name, double_rule, values, {"", ".12"});
      test.real = ref::f64;
      test.needs = {needs::fp64()};
    }
    FormatTest& half = add("half", "A half argument is promoted.", Values::ordinary, {""});
    half.real = ref::f16;
    half.needs = {needs::fp16()};
  }
}

void add_lengths(Tests& tests) {
  const Requirement opencl_c_3_1{"OpenCL C 3.1", [](const Capabilities& device) {
                                   return device.c_versions.contains({3, 1});
                                 }};
  const auto add = [&](const char* length, std::vector<Requirement> needs) -> FormatTest& {
    tests.push_back({.name = fmt::format("length.{}", length),
                     .rule = "A length modifier gives the type as which an integer is written.",
                     .lines = lines_of("diouxX", {length}),
                     .needs = std::move(needs)});
    return tests.back();
  };
  add("hh", {});
  add("h", {});
  add("l", {needs::int64()});
  for (const char* length : {"z", "t"}) {
    FormatTest& test = add(length, {opencl_c_3_1});
    test.options = "-cl-std=CL3.1";
    test.batch = "printf.opencl_c_3_1";
  }
}

struct Element {
  const char* name;
  const char* length;
  std::string_view specifiers;
  std::vector<Requirement> needs{};
};

const Element elements[] = {
    {"char", "hh", "di"},
    {"uchar", "hh", "ouxX"},
    {"short", "h", "di"},
    {"ushort", "h", "ouxX"},
    {"int", "hl", "di"},
    {"uint", "hl", "ouxX"},
    {"long", "l", "di", {needs::int64()}},
    {"ulong", "l", "ouxX", {needs::int64()}},
    {"half", "h", "fFeEgGaA", {needs::fp16()}},
    {"float", "hl", "fFeEgGaA"},
    {"double", "l", "fFeEgGaA", {needs::fp64()}},
};

void add_vectors(Tests& tests) {
  for (const Element& element : elements) {
    const bool is_floating = element.specifiers.starts_with('f');
    FormatTest test{.name = fmt::format("vector.{}", element.name),
                    .rule = "A vector is written as its elements, with commas between them.",
                    .values = is_floating ? Values::simple : Values::ordinary,
                    .needs = element.needs,
                    .batch = "printf.vectors"};
    // Each width and each specifier occurs, but not each pair.
    for (std::size_t i = 0; i < std::max(vector_widths.size(), element.specifiers.size()); ++i) {
      const int width = vector_widths[i % vector_widths.size()];
      const char specifier = element.specifiers[i % element.specifiers.size()];
      test.lines.push_back(
          {std::to_string(width), fmt::format("%v{}{}{}", width, element.length, specifier)});
    }
    tests.push_back(test);
  }
  tests.push_back({.name = "vector.modifiers",
                   .rule = "Flags, width and precision apply to each element of a vector.",
                   .lines = {{"width", "%6v4hld"},
                             {"left", "%-6v3hu"},
                             {"plus", "%+v2hli"},
                             {"zeros", "%04v8hhx"},
                             {"alternative", "%#v4hhx"},
                             {"digits", "%.5v2hlo"},
                             {"precision", "%2.2v4hlf"},
                             {"combined", "%+014.4v3hle"}},
                   .values = Values::simple,
                   .batch = "printf.vectors"});
}

/// Arguments of different sizes and alignments, which a driver packs into one record.
void add_argument_lists(Tests& tests) {
  const auto add = [&](const char* name, std::vector<Line> lines,
                       std::vector<Requirement> needs = {}) -> FormatTest& {
    tests.push_back({.name = fmt::format("arguments.{}", name),
                     .rule = "Each conversion takes the next argument.",
                     .lines = std::move(lines),
                     .values = Values::simple,
                     .needs = std::move(needs),
                     .batch = "printf.vectors"});
    return tests.back();
  };
  std::string many;
  for (int i = 0; i < 8; ++i)
    many += "%d %f %x ";
  add("scalars",
      {{"mixed", "%hhd %f %hu %c %d %e %x"}, {"adjacent", "%d%c%u%f%x"}, {"many", many}});
  add("longs", {{"mixed", "%d %ld %hhu %lx %f %lu"}}, {needs::int64()});
  add("doubles", {{"mixed", "%d %f %hhu %e %e %x"}}, {needs::fp64()}).real = ref::f64;

  for (const Element& element : elements) {
    if (element.specifiers.starts_with('o')) continue;  // As the signed type, in size.
    const auto vector = [&](int width) {
      return fmt::format("%v{}{}{}", width, element.length, element.specifiers.front());
    };
    std::vector<Line> among_scalars;
    std::vector<Line> pairs;
    for (const int width : vector_widths) {
      const std::string label = std::to_string(width);
      among_scalars.push_back({label, fmt::format("%hhu {} %d %f", vector(width))});
      pairs.push_back({label, fmt::format("{0} {0}", vector(width))});
    }
    add(fmt::format("among_scalars.{}", element.name).c_str(), among_scalars, element.needs);
    add(fmt::format("two_vectors.{}", element.name).c_str(), pairs, element.needs);
  }
  add("unlike_vectors", {{"rising", "%v2hhu %v4hd %v8hlx %v16hlf"},
                         {"falling", "%v16hld %v8hlf %v4hu %v2hhx"},
                         {"threes", "%v3hhu %v3hlf %v3hd %v3hlx"}});
}

}  // namespace

const std::vector<FormatTest>& format_tests() {
  static const Tests all = [] {
    Tests tests;
    add_aspects(tests);
    add_floats(tests);
    add_lengths(tests);
    add_vectors(tests);
    add_argument_lists(tests);
    for (FormatTest& test : tests)
      test.name.insert(0, "printf.");
    return tests;
  }();
  return all;
}

}  // namespace utest::printing
