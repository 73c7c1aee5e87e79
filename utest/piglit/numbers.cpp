#include "utest/piglit/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "utest/harness/text.hpp"
#include "utest/opencl.hpp"
#include "utest/piglit/words.hpp"

// After opencl.hpp, which chooses the version of the headers.
#include <CL/cl_half.h>

namespace utest::piglit {
namespace {

constexpr ValueType half_type{ValueType::Kind::floating, sizeof(cl_half)};

constexpr std::array<Type, 11> scalar_types{{
    {"char", ValueType::of<std::int8_t>()},
    {"uchar", ValueType::of<std::uint8_t>()},
    {"short", ValueType::of<std::int16_t>()},
    {"ushort", ValueType::of<std::uint16_t>()},
    {"int", ValueType::of<std::int32_t>()},
    {"uint", ValueType::of<std::uint32_t>()},
    {"long", ValueType::of<std::int64_t>()},
    {"ulong", ValueType::of<std::uint64_t>()},
    {"half", half_type},
    {"float", ValueType::of<float>()},
    {"double", ValueType::of<double>()},
}};

/// Removes the sign, and returns whether it was a minus.
bool take_sign(std::string_view& word) {
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  return negative;
}

bool take_hex_prefix(std::string_view& word) {
  if (word.size() < 2 || word[0] != '0' || (word[1] != 'x' && word[1] != 'X')) return false;
  word.remove_prefix(2);
  return true;
}

std::optional<std::uint64_t> parse_magnitude(std::string_view word) {
  if (take_hex_prefix(word)) return parse_number<std::uint64_t>(word, 16);
  return parse_number<std::uint64_t>(word, word.starts_with('0') ? 8 : 10);
}

/// Keeps the low bits, as a cast does. piglit's files count on that: 0xdead is also a char.
std::optional<std::uint64_t> integer_bits(std::string_view word, ValueType type) {
  const bool negative = take_sign(word);
  const std::optional<std::uint64_t> magnitude = parse_magnitude(word);
  const bool is_signed = type.kind == ValueType::Kind::signed_integer;
  const std::uint64_t most_negative = is_signed ? std::uint64_t{1} << 63 : 0;
  if (!magnitude || (negative && *magnitude > most_negative)) return std::nullopt;
  const std::uint64_t all_ones = ~std::uint64_t{0} >> (64 - 8 * type.size);
  return (negative ? -*magnitude : *magnitude) & all_ones;
}

/// piglit cuts off the digits that a half lacks, so its files are written for that.
cl_half to_half(double number) {
  constexpr double beyond_range = 0x1p16;
  return cl_half_from_double(number, std::abs(number) < beyond_range ? CL_HALF_RTZ : CL_HALF_RTE);
}

std::optional<std::uint64_t> floating_bits(std::string_view word, ValueType type) {
  const std::optional<double> number = parse_floating(word);
  if (!number) return std::nullopt;
  if (type == half_type) return to_half(*number);
  if (type.size == sizeof(double)) return std::bit_cast<std::uint64_t>(*number);
  return std::bit_cast<std::uint32_t>(static_cast<float>(*number));
}

}  // namespace

Type parse_type(std::string_view word) {
  const std::string name = lower_case(word);
  for (Type type : scalar_types) {
    if (!name.starts_with(type.scalar_name)) continue;
    const std::string_view suffix = std::string_view(name).substr(type.scalar_name.size());
    if (suffix.empty()) return type;
    for (const std::size_t lanes : {2, 3, 4, 8, 16}) {
      type.lanes = lanes;
      if (suffix == std::to_string(lanes)) return type;
    }
  }
  throw Malformed(fmt::format("{} is no type such as int or float4", in_quotes(word)));
}

std::optional<std::uint64_t> parse_unsigned(std::string_view word) {
  return take_sign(word) ? std::nullopt : parse_magnitude(word);
}

std::optional<double> parse_floating(std::string_view word) {
  const bool negative = take_sign(word);
  const auto format = take_hex_prefix(word) ? std::chars_format::hex : std::chars_format::general;
  const std::optional<double> magnitude = parse_number<double>(word, format);
  if (!magnitude || word.starts_with('-')) return std::nullopt;
  return negative ? -*magnitude : *magnitude;
}

std::uint64_t parse_scalar(std::string_view word, const Type& type) {
  const std::optional<std::uint64_t> bits =
      type.is_floating() ? floating_bits(word, type.scalar) : integer_bits(word, type.scalar);
  if (bits) return *bits;
  throw Malformed(fmt::format("{} is no value of type {}", in_quotes(word), type.scalar_name));
}

Value value_of(std::uint64_t bits, const Type& type) {
  if (type.scalar == half_type) return Value::of(cl_half_to_float(static_cast<cl_half>(bits)));
  return {type.scalar, bits};
}

}  // namespace utest::piglit
