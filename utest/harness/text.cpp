#include "utest/harness/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "utest/harness/input_file.hpp"
#include "utest/harness/setup_error.hpp"

namespace utest {
namespace {

std::string read_file(const std::filesystem::path& path) {
  const Bytes content = InputFile(path).read_all(64);
  if (std::ranges::count(content, 0) != 0) {
    throw SetupError(fmt::format("cannot read {}: it is binary or UTF-16. Save it as UTF-8 text",
                                 path.string()));
  }
  return {content.begin(), content.end()};
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower)
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  std::size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of(separators, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string read_text_file(const std::filesystem::path& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string content = read_file(path);
  std::string_view rest = content;
  while (rest.starts_with(byte_order_mark))
    rest.remove_prefix(byte_order_mark.size());

  std::string text;
  text.reserve(rest.size());
  char previous = 0;
  for (const char c : rest) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return text;
}

std::vector<Line> read_lines(const std::filesystem::path& path) {
  std::istringstream text(read_text_file(path));
  std::vector<Line> lines;
  for (std::string line; std::getline(text, line);) {
    lines.push_back({lines.size() + 1, std::string(trimmed(line))});
  }
  return lines;
}

}  // namespace utest
