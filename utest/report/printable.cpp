#include "utest/report/printable.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace utest {
namespace {

using namespace std::string_view_literals;

struct CharacterRange {
  std::string_view first;
  std::string_view last;
};

/// In UTF-8, whose byte order is the order of the characters.
constexpr std::array<CharacterRange, 7> unsafe_characters{{
    {"\x00"sv, "\x08"},
    {"\x0B", "\x1F"},
    {"\x7F", "\x7F"},
    {"\xC2\x80", "\xC2\x9F"},          // C1 controls, which terminals obey.
    {"\xE2\x80\xA8", "\xE2\x80\xAE"},  // NOLINT: line separators, and changes of direction.
    {"\xE2\x81\xA6", "\xE2\x81\xA9"},  // NOLINT: more changes of direction.
    {"\xEF\xBF\xBE", "\xEF\xBF\xBF"},  // Not allowed in XML.
}};

/// The length of the unsafe character that begins `text`, or 0.
std::size_t unsafe_length(std::string_view text) {
  for (const CharacterRange& range : unsafe_characters) {
    const std::string_view start = text.substr(0, range.first.size());
    if (range.first <= start && start <= range.last) return start.size();
  }
  return 0;
}

std::string valid_utf8(std::string_view text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string spell_out(std::string_view text, bool newlines_too) {
  const auto is_plain = [=](char c) {
    return (c >= ' ' && c <= '~') || (c == '\n' && !newlines_too);
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);

  const std::string valid = valid_utf8(text);
  std::string safe;
  for (std::string_view rest = valid; !rest.empty();) {
    const std::size_t length = rest[0] == '\n' && newlines_too ? 1 : unsafe_length(rest);
    for (const unsigned char byte : rest.substr(0, length))
      safe += fmt::format("\\x{:02x}", byte);
    if (length == 0) safe += rest[0];
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || "_-+=.,/:@%"sv.find(static_cast<char>(c)) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word)
    quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

std::string printable(std::string_view text) {
  return spell_out(text, false);
}
std::string printable_line(std::string_view text) {
  return spell_out(text, true);
}

std::string indented(std::string_view text, std::string_view prefix) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    result += fmt::format("{}{}\n", prefix, line);
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return result;
}

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return fmt::format("{}", fmt::join(quoted, " "));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace utest
