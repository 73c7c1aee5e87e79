// OpenCL C's number types, and how a file spells their values.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "utest/value.hpp"

namespace utest::piglit {

/// A scalar or vector type.
struct Type {
  std::string_view scalar_name{};
  ValueType scalar{};
  std::size_t lanes = 1;

  /// A vector of three takes the room of four.
  [[nodiscard]] std::size_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  [[nodiscard]] std::size_t size() const { return stored_lanes() * scalar.size; }
  [[nodiscard]] bool is_floating() const { return scalar.kind == ValueType::Kind::floating; }
};

/// Such as "uchar4". Throws Malformed.
Type parse_type(std::string_view word);

/// Decimal, hexadecimal or octal, as in C.
std::optional<std::uint64_t> parse_unsigned(std::string_view word);
/// Decimal or hexadecimal, "inf" or "nan".
std::optional<double> parse_floating(std::string_view word);

/// The bits of one lane of `type`. Throws Malformed.
std::uint64_t parse_scalar(std::string_view word, const Type& type);

/// A half becomes the float that equals it.
Value value_of(std::uint64_t bits, const Type& type);

}  // namespace utest::piglit
