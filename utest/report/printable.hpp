// Text from drivers and users, made harmless for terminals, documents and shells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace utest {

/// Valid UTF-8 in which control characters, but for newlines and tabs, are spelled out as \xNN.
std::string printable(std::string_view text);

/// The same, with newlines spelled out too.
std::string printable_line(std::string_view text);

/// Puts `prefix` before every line, and ends the last.
std::string indented(std::string_view text, std::string_view prefix);

/// A command line that a POSIX shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

/// "1 test", "2 tests".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace utest
