// Numbers whose type is known only at run time, so that checks and reports are compiled once.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace utest {

using Bytes = std::vector<std::uint8_t>;

template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t);

struct ValueType {
  enum class Kind { text, signed_integer, unsigned_integer, floating };
  Kind kind = Kind::text;
  std::size_t size = 0;

  template <Number T>
  static constexpr ValueType of() {
    if constexpr (std::is_floating_point_v<T>) return {Kind::floating, sizeof(T)};
    return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
  }
  bool operator==(const ValueType&) const = default;
};

struct Value {
  ValueType type{};
  std::uint64_t bits = 0;
  std::string text{};  ///< The whole of a text value, or a number's symbolic name.

  template <Number T>
  static Value of(T number) {
    static_assert(std::endian::native == std::endian::little);
    Value value{.type = ValueType::of<T>()};
    std::memcpy(&value.bits, &number, sizeof number);
    return value;
  }
  static Value of(std::string text) { return {.text = std::move(text)}; }

  [[nodiscard]] std::int64_t as_signed() const {
    const std::size_t unused_bits = 64 - 8 * type.size;
    return static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
  }
  [[nodiscard]] double as_double() const;
};

struct NamedValue {
  std::string name;
  Value value;
};

template <class Container>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<Container&>()))>;

/// A view of any vector, array or span of numbers.
class Numbers {
 public:
  template <class Container>
  requires Number<ElementOf<const Container>> Numbers(const Container& numbers)
      : bytes_(std::as_bytes(std::span(numbers))),
        type_(ValueType::of<ElementOf<const Container>>()) {}

  [[nodiscard]] ValueType type() const { return type_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / type_.size; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t bits(std::size_t index) const {
    if (type_.size == 1) return std::to_integer<std::uint64_t>(bytes_[index]);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes_[index * type_.size], type_.size);
    return bits;
  }
  Value operator[](std::size_t index) const { return {type_, bits(index)}; }

 private:
  std::span<const std::byte> bytes_;
  ValueType type_;
};

}  // namespace utest
