// The content of an image on the host, and its layout in memory with pitches.
#pragma once

#include <span>

#include "reference/image/format.hpp"

namespace ref::image {

/// An origin or a region as the API has them: an array's layers follow its last dimension.
using Triple = std::array<std::size_t, 3>;

constexpr std::size_t volume(const Triple& region) {
  return region[0] * region[1] * region[2];
}

struct Box {
  Triple origin{};
  Triple region{};
};

/// The bytes from one element to the next along each axis.
using Strides = Triple;

constexpr std::size_t offset_of(const Triple& position, const Strides& strides) {
  return position[0] * strides[0] + position[1] * strides[1] + position[2] * strides[2];
}

class Texels {
 public:
  /// All bits are zero.
  Texels(Format format, const Triple& extent);
  /// Takes the elements from `memory`. Bits that belong to no channel become zero.
  Texels(Format format, const Triple& extent, const std::uint8_t* memory, const Strides& strides);

  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] const Triple& extent() const { return extent_; }
  [[nodiscard]] std::size_t count() const { return volume(extent_); }
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }
  [[nodiscard]] Strides strides() const;

  [[nodiscard]] std::size_t index_of(const Triple& position) const;
  [[nodiscard]] Triple position_of(std::size_t index) const;

  [[nodiscard]] std::uint32_t code(std::size_t index, const Channel& channel) const;
  void set_code(std::size_t index, const Channel& channel, std::uint32_t code);

  [[nodiscard]] Texels crop(const Box& box) const;
  void paste(const Triple& origin, const Texels& part);
  /// Leaves the bytes between rows and slices alone.
  void copy_to(std::uint8_t* memory, const Strides& strides) const;

 private:
  void clear_padding_bits();

  Format format_;
  Triple extent_;
  std::vector<std::uint8_t> bytes_;
};

/// Copies the elements of `region` between two layouts.
void copy_region(const Triple& region, const std::uint8_t* from, const Strides& from_strides,
                 std::uint8_t* to, const Strides& to_strides);

}  // namespace ref::image
