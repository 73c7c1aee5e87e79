// What OpenCL C's printf may write for a format and its numeric arguments.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/builtins/scalar.hpp"

namespace ref::printing {

struct Conversion {
  std::string flags{};
  std::size_t width = 0;
  int precision = -1;  ///< Negative if there is none.
  std::size_t lanes = 1;
  std::string length{};
  char specifier = 0;

  [[nodiscard]] bool has(char flag) const { return flags.find(flag) != std::string::npos; }
  [[nodiscard]] bool is_floating() const;
  [[nodiscard]] bool is_signed() const;
};

/// A conversion of a number or a character, and the text before it.
struct Directive {
  std::string text;
  Conversion conversion;
};

struct Format {
  std::vector<Directive> directives;
  std::string tail;
};

/// Throws std::invalid_argument for %s, %p, %% and whatever is no conversion.
Format parse(std::string_view format);

struct Argument {
  Scalar type;
  std::vector<Bits> lanes;
};

/// Every text that is right for one value, with the usual one first. `nan_suffix` is the
/// implementation's "(n-char-sequence)", if it has one.
std::vector<std::string> spellings(const Conversion& conversion, Scalar type, Bits value,
                                   std::string_view nan_suffix = "");

/// False where C99, which the format is taken from, leaves digits open: beyond the 17th decimal
/// one, and in a subnormal's hexadecimal form.
bool has_definite_digits(const Conversion& conversion, Scalar type, Bits value);

std::string usual_output(const Format& format, std::span<const Argument> arguments);
bool is_allowed(const Format& format, std::span<const Argument> arguments, std::string_view output);

}  // namespace ref::printing
