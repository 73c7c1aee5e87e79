// The outline of a file: its sections and their "key: value" lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace utest::piglit {

struct Entry {
  int line = 0;     ///< Its first, if it is continued.
  std::string key;  ///< In lower case.
  std::string value;
};

struct Section {
  enum class Kind { config, test, program_source, program_binary };
  Kind kind = Kind::config;
  int line = 0;
  std::vector<Entry> entries{};
  std::string program{};  ///< The lines of a program section, as they are.
};

/// The sections of a .program_test file. Throws Malformed.
std::vector<Section> parse_sections(std::string_view text);

/// The sections between "/*!" and "!*/" in a .cl file; none in plain source. Throws Malformed.
std::vector<Section> parse_comment_sections(std::string_view source);

}  // namespace utest::piglit
