#include "reference/builtins/column.hpp"

#include "reference/builtins/vectorised.hpp"

namespace ref {
namespace {

template <class Stored, class Value>
void widen(const Column& column, std::size_t count, Lanes<Value>& values) {
  const auto* stored = reinterpret_cast<const Stored*>(column.data);
  fill_lanes(values.data(), count, [=](std::size_t i) { return static_cast<Value>(stored[i]); });
}

template <class Stored>
void narrow(const Lanes<Bits>& values, std::size_t count, const Column& column) {
  fill_lanes(reinterpret_cast<Stored*>(column.data), count,
             [&](std::size_t i) { return static_cast<Stored>(values[i]); });
}

}  // namespace

std::vector<Bits> case_at(std::span<const Column> columns, std::size_t index) {
  std::vector<Bits> values(columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column)
    values[column] = columns[column].get(index);
  return values;
}

void decode(const Column& column, std::size_t count, Lanes<double>& values) {
  const Scalar type = column.type;
  if (column.stride == 1) {
    if (type == f32) return widen<float>(column, count, values);
    if (type == f64) return widen<double>(column, count, values);
    if (type == i32) return widen<std::int32_t>(column, count, values);
  }
  Lanes<Bits> bits;
  decode(column, count, bits);
  const auto convert = [&](auto value_of) {
    fill_lanes(values.data(), count,
               [&bits, value_of](std::size_t i) -> double { return value_of(bits[i]); });
  };
  if (type == f16) return convert([](Bits half) { return half_to_double(half); });
  if (type == f32)
    return convert([](Bits value) { return std::bit_cast<float>(std::uint32_t(value)); });
  if (type == f64) return convert([](Bits value) { return std::bit_cast<double>(value); });
  if (!type.is_signed) return convert([](Bits value) { return static_cast<double>(value); });
  convert([unused = 64 - type.bits](Bits value) {
    return static_cast<double>(static_cast<std::int64_t>(value << unused) >> unused);
  });
}

void decode(const Column& column, std::size_t count, Lanes<Bits>& values) {
  const auto gather = [&]<class Stored>(const Stored* stored) {
    if (column.stride == 1) return widen<Stored>(column, count, values);
    for (std::size_t i = 0; i < count; ++i)
      values[i] = stored[i * column.stride];
  };
  if (column.type.bits == 8) return gather(column.data);
  if (column.type.bits == 16) return gather(reinterpret_cast<const std::uint16_t*>(column.data));
  if (column.type.bits == 32) return gather(reinterpret_cast<const std::uint32_t*>(column.data));
  gather(reinterpret_cast<const std::uint64_t*>(column.data));
}

void encode(const Lanes<Bits>& values, std::size_t count, const Column& column) {
  const auto scatter = [&]<class Stored>(Stored* stored) {
    if (column.stride == 1) return narrow<Stored>(values, count, column);
    for (std::size_t i = 0; i < count; ++i)
      stored[i * column.stride] = static_cast<Stored>(values[i]);
  };
  if (column.type.bits == 8) return scatter(column.data);
  if (column.type.bits == 16) return scatter(reinterpret_cast<std::uint16_t*>(column.data));
  if (column.type.bits == 32) return scatter(reinterpret_cast<std::uint32_t*>(column.data));
  scatter(reinterpret_cast<std::uint64_t*>(column.data));
}

}  // namespace ref
