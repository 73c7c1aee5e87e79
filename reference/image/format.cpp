#include "reference/image/format.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ref::image {
namespace {

std::optional<Format> packed_format(const Order& order, const DataType& type) {
  const bool has_alpha = type.packing[3] != 0;
  const bool fits = has_alpha ? order.name == "rgba" : order.name == "rgb" || order.name == "rgbx";
  if (!fits) return std::nullopt;

  Format format{order, type, {}, static_cast<std::size_t>(type.bits / 8)};
  int offset = std::reduce(type.packing.begin(), type.packing.end());
  for (std::size_t i = 0; offset > 0; ++i) {
    offset -= type.packing.at(i);
    format.channels.push_back({order.channels.at(i), offset, type.packing.at(i), type.encoding});
  }
  return format;
}

std::optional<Format> unpacked_format(const Order& order, const DataType& type) {
  Format format{order, type, {}, order.channels.size() * type.bits / 8};
  if (!std::has_single_bit(format.element_size)) return std::nullopt;
  if (order.is_srgb && type.name != "unorm_int8") return std::nullopt;

  int offset = 0;
  for (const char letter : order.channels) {
    const bool is_srgb = order.is_srgb && letter != 'a';
    if (letter != 'x') {
      format.channels.push_back({letter, offset, type.bits, type.encoding, is_srgb});
    }
    offset += type.bits;
  }
  return format;
}

}  // namespace

int Channel::first_component() const {
  if (letter == 'l' || letter == 'i') return 0;
  return static_cast<int>(std::string_view("rgba").find(letter));
}

int Channel::last_component() const {
  if (letter == 'l') return 2;
  return letter == 'i' ? 3 : first_component();
}

std::string Format::name() const {
  return std::string(order.name) + " " + std::string(type.name);
}

std::optional<Format> find_format(std::uint32_t order_code, std::uint32_t type_code) {
  const auto* order = std::ranges::find(orders, order_code, &Order::code);
  const auto* type = std::ranges::find(data_types, type_code, &DataType::code);
  if (order == orders.end() || type == data_types.end()) return std::nullopt;
  return type->is_packed() ? packed_format(*order, *type) : unpacked_format(*order, *type);
}

}  // namespace ref::image
