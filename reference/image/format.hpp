// Image formats as run-time data: where each channel lies in an element, and how it is encoded.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/builtins/scalar.hpp"

namespace ref::image {

enum class Encoding { unorm, snorm, signed_integer, unsigned_integer, floating };

struct Order {
  std::string_view name;
  std::uint32_t code = 0;  ///< The API's constant.
  /// In the order of memory: r, g, b and a; l for luminance, i for intensity, x for padding.
  std::string_view channels;
  bool has_opaque_border = false;
  bool is_srgb = false;
};

/// CL_Rx and CL_RGx are left out, since versions disagree on whether their x takes any room.
inline constexpr std::array<Order, 16> orders{{
    {.name = "r", .code = 0x10B0, .channels = "r", .has_opaque_border = true},
    {.name = "a", .code = 0x10B1, .channels = "a"},
    {.name = "rg", .code = 0x10B2, .channels = "rg", .has_opaque_border = true},
    {.name = "ra", .code = 0x10B3, .channels = "ra"},
    {.name = "rgb", .code = 0x10B4, .channels = "rgb", .has_opaque_border = true},
    {.name = "rgba", .code = 0x10B5, .channels = "rgba"},
    {.name = "bgra", .code = 0x10B6, .channels = "bgra"},
    {.name = "argb", .code = 0x10B7, .channels = "argb"},
    {.name = "intensity", .code = 0x10B8, .channels = "i"},
    {.name = "luminance", .code = 0x10B9, .channels = "l", .has_opaque_border = true},
    {.name = "rgbx", .code = 0x10BC, .channels = "rgbx"},
    // A depth d stands for the colour (d, 0, 0, 1).
    {.name = "depth", .code = 0x10BD, .channels = "r", .has_opaque_border = true},
    {.name = "srgbx", .code = 0x10C0, .channels = "rgbx", .is_srgb = true},
    {.name = "srgba", .code = 0x10C1, .channels = "rgba", .is_srgb = true},
    {.name = "sbgra", .code = 0x10C2, .channels = "bgra", .is_srgb = true},
    {.name = "abgr", .code = 0x10C3, .channels = "abgr"},
}};

struct DataType {
  std::string_view name;
  std::uint32_t code = 0;  ///< The API's constant.
  Encoding encoding = Encoding::unorm;
  int bits = 0;  ///< Of a channel, or of the whole element if it is packed.
  /// The widths of red, green, blue and alpha, the last of which ends at bit 0.
  std::array<int, 4> packing{};

  [[nodiscard]] constexpr bool is_packed() const { return packing[0] != 0; }
  [[nodiscard]] constexpr bool is_integer() const {
    return encoding == Encoding::signed_integer || encoding == Encoding::unsigned_integer;
  }
};

inline constexpr std::array<DataType, 16> data_types{{
    {"snorm_int8", 0x10D0, Encoding::snorm, 8},
    {"snorm_int16", 0x10D1, Encoding::snorm, 16},
    {"unorm_int8", 0x10D2, Encoding::unorm, 8},
    {"unorm_int16", 0x10D3, Encoding::unorm, 16},
    {"unorm_short_565", 0x10D4, Encoding::unorm, 16, {5, 6, 5}},
    {"unorm_short_555", 0x10D5, Encoding::unorm, 16, {5, 5, 5}},
    {"unorm_int_101010", 0x10D6, Encoding::unorm, 32, {10, 10, 10}},
    {"signed_int8", 0x10D7, Encoding::signed_integer, 8},
    {"signed_int16", 0x10D8, Encoding::signed_integer, 16},
    {"signed_int32", 0x10D9, Encoding::signed_integer, 32},
    {"unsigned_int8", 0x10DA, Encoding::unsigned_integer, 8},
    {"unsigned_int16", 0x10DB, Encoding::unsigned_integer, 16},
    {"unsigned_int32", 0x10DC, Encoding::unsigned_integer, 32},
    {"half_float", 0x10DD, Encoding::floating, 16},
    {"float", 0x10DE, Encoding::floating, 32},
    {"unorm_int_101010_2", 0x10E0, Encoding::unorm, 32, {10, 10, 10, 2}},
}};

struct Channel {
  char letter = 'r';  ///< As in Order::channels.
  int offset = 0;     ///< In bits, within a little-endian element.
  int bits = 0;
  Encoding encoding = Encoding::unorm;
  bool is_srgb = false;

  /// The components of a colour that hold this channel, 0 for red to 3 for alpha.
  [[nodiscard]] int first_component() const;
  [[nodiscard]] int last_component() const;

  [[nodiscard]] bool is_signed() const {
    return encoding == Encoding::snorm || encoding == Encoding::signed_integer;
  }
  [[nodiscard]] Scalar float_type() const { return bits == 16 ? f16 : f32; }
  [[nodiscard]] std::uint32_t mask() const { return ~std::uint32_t{0} >> (32 - bits); }
  /// The range of the stored integer.
  [[nodiscard]] double most() const { return is_signed() ? mask() / 2 : mask(); }
  [[nodiscard]] double least() const { return is_signed() ? -most() - 1 : 0; }
};

struct Format {
  Order order;
  DataType type;
  std::vector<Channel> channels;  ///< Without padding.
  std::size_t element_size = 0;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_depth() const { return order.name == "depth"; }
};

/// Nothing, if the specification gives no layout for these two constants of the API.
std::optional<Format> find_format(std::uint32_t order_code, std::uint32_t type_code);

}  // namespace ref::image
