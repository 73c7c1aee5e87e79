// Reading the words of a key's value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace utest::piglit {

/// What is wrong with a file. Whoever knows the line, and then the file's name, adds them.
class Malformed : public std::runtime_error {
 public:
  explicit Malformed(const std::string& cause, int line = 0) : runtime_error(cause), line_(line) {}
  [[nodiscard]] int line() const { return line_; }

 private:
  int line_;
};

/// A word and the OpenCL constant that it stands for.
struct Keyword {
  std::string_view name;
  unsigned value;
};

/// Takes words off the front of a text. Keywords match in any letter case. Throws Malformed.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) { advance(); }

  [[nodiscard]] bool at_end() const { return next_.empty(); }
  [[nodiscard]] bool next_is(std::string_view keyword) const;

  /// `what` completes the sentence "expected …".
  std::string_view take(std::string_view what);
  bool take_if(std::string_view keyword);
  void expect(std::string_view keyword);
  void expect_end() const;

  std::uint64_t take_count(std::string_view what);
  bool take_bool();
  unsigned take_one_of(std::span<const Keyword> keywords);

  [[noreturn]] void refuse_next(std::string_view what) const;

 private:
  void advance();

  std::string_view next_;
  std::string_view rest_;
};

/// In quotes for a message, and cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace utest::piglit
