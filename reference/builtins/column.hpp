// Values of any type in memory, and blocks of them in the two wide types that references use.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "reference/builtins/scalar.hpp"

namespace ref {

/// How many cases are checked at a time. A dozen arrays of them fit the first-level cache.
inline constexpr std::size_t block_size = 256;

template <class T>
struct alignas(64) Lanes : std::array<T, block_size> {};

/// Unlike Lanes, it may be returned by value: GCC 12 does not align such temporaries.
using Block = std::array<double, block_size>;

/// One value of each case.
struct Column {
  Scalar type;
  std::uint8_t* data = nullptr;
  std::size_t stride = 1;  ///< In elements.

  [[nodiscard]] Column from(std::size_t index) const {
    return {type, data + index * stride * type.size(), stride};
  }
  [[nodiscard]] Bits get(std::size_t index) const {
    Bits value = 0;
    std::memcpy(&value, from(index).data, type.size());
    return value;
  }
  void set(std::size_t index, Bits value) const {
    std::memcpy(from(index).data, &value, type.size());
  }
};

std::vector<Bits> case_at(std::span<const Column> columns, std::size_t index);

void decode(const Column& column, std::size_t count, Lanes<double>& values);
void decode(const Column& column, std::size_t count, Lanes<Bits>& values);
void encode(const Lanes<Bits>& values, std::size_t count, const Column& column);

}  // namespace ref
