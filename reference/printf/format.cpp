#include "reference/printf/format.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace ref::printing {
namespace {

/// Removes and returns the longest start of `text` that is made of `characters`.
std::string take(std::string_view& text, std::string_view characters) {
  const std::string taken(text.substr(0, text.find_first_not_of(characters)));
  text.remove_prefix(taken.size());
  return taken;
}

int take_number(std::string_view& text) {
  const std::string digits = take(text, "0123456789");
  return digits.empty() ? 0 : std::stoi(digits);
}

Conversion take_conversion(std::string_view& text) {
  Conversion conversion;
  conversion.flags = take(text, "-+ #0");
  conversion.width = take_number(text);
  if (!take(text, ".").empty()) conversion.precision = take_number(text);
  if (!take(text, "v").empty()) conversion.lanes = take_number(text);
  conversion.length = take(text, "hlzt");
  if (text.find_first_of("diouxXfFeEgGaAc") != 0) throw std::invalid_argument("no conversion");
  conversion.specifier = text.front();
  text.remove_prefix(1);
  return conversion;
}

/// The output is one text of each of these in turn.
using Pieces = std::vector<std::vector<std::string>>;

Pieces pieces_of(const Format& format, std::span<const Argument> arguments,
                 std::span<const std::string_view> nan_suffixes) {
  Pieces pieces;
  for (std::size_t i = 0; i < format.directives.size(); ++i) {
    const auto& [text, conversion] = format.directives[i];
    for (std::size_t lane = 0; lane < conversion.lanes; ++lane) {
      pieces.push_back({lane == 0 ? text : ","});
      std::vector<std::string>& choices = pieces.emplace_back();
      for (const std::string_view suffix : nan_suffixes) {
        const auto more =
            spellings(conversion, arguments[i].type, arguments[i].lanes[lane], suffix);
        choices.insert(choices.end(), more.begin(), more.end());
      }
    }
  }
  pieces.push_back({format.tail});
  return pieces;
}

/// The empty one, and whatever `output` has in parentheses.
std::vector<std::string_view> nan_suffixes_in(std::string_view output) {
  std::vector<std::string_view> suffixes{""};
  for (std::size_t end = 0;;) {
    const std::size_t start = output.find('(', end);
    end = output.find(')', start);
    if (end == std::string_view::npos) return suffixes;
    suffixes.push_back(output.substr(start, end - start + 1));
  }
}

}  // namespace

bool Conversion::is_floating() const {
  return std::string_view("fFeEgGaA").find(specifier) != std::string_view::npos;
}

bool Conversion::is_signed() const {
  return is_floating() || specifier == 'd' || specifier == 'i';
}

Format parse(std::string_view format) {
  Format parsed;
  for (std::size_t percent = format.find('%'); percent != std::string_view::npos;
       percent = format.find('%')) {
    std::string text(format.substr(0, percent));
    format.remove_prefix(percent + 1);
    parsed.directives.push_back({std::move(text), take_conversion(format)});
  }
  parsed.tail = format;
  return parsed;
}

std::string usual_output(const Format& format, std::span<const Argument> arguments) {
  std::string output;
  for (const auto& choices : pieces_of(format, arguments, nan_suffixes_in("")))
    output += choices.front();
  return output;
}

bool is_allowed(const Format& format, std::span<const Argument> arguments,
                std::string_view output) {
  std::set<std::size_t> ends{0};
  for (const auto& choices : pieces_of(format, arguments, nan_suffixes_in(output))) {
    std::set<std::size_t> next_ends;
    for (const std::size_t start : ends) {
      for (const std::string& choice : choices) {
        if (output.substr(start).starts_with(choice)) next_ends.insert(start + choice.size());
      }
    }
    ends = std::move(next_ends);
  }
  return ends.contains(output.size());
}

}  // namespace ref::printing
