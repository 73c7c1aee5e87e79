// Small operations on strings and text files that the standard library lacks.
#pragma once

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace utest {

inline std::span<const std::uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
/// The pieces between any of `separators`, without the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// Nothing, unless all of `text` is a number that fits. An integer's base may follow.
template <class T>
std::optional<T> parse_number(std::string_view text, auto... base) {
  T number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// The text of a UTF-8 file, without a byte-order mark and with "\n" ending its lines.
/// Throws SetupError if it is unreadable, in another Unicode encoding, or over 64 MiB.
std::string read_text_file(const std::filesystem::path& path);

struct Line {
  std::size_t number;
  std::string text;  ///< Trimmed.
};

std::vector<Line> read_lines(const std::filesystem::path& path);

}  // namespace utest
