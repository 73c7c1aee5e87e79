#include "reference/image/texels.hpp"

#include <cstring>
#include <utility>

namespace ref::image {
namespace {

/// The whole bytes that hold a channel.
std::size_t size_around(const Channel& channel) {
  return (channel.offset % 8 + channel.bits + 7) / 8;
}

}  // namespace

void copy_region(const Triple& region, const std::uint8_t* from, const Strides& from_strides,
                 std::uint8_t* to, const Strides& to_strides) {
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y) {
      std::memcpy(to + offset_of({0, y, z}, to_strides), from + offset_of({0, y, z}, from_strides),
                  region[0] * from_strides[0]);
    }
  }
}

Texels::Texels(Format format, const Triple& extent)
    : format_(std::move(format)), extent_(extent), bytes_(count() * format_.element_size) {}

Texels::Texels(Format format, const Triple& extent, const std::uint8_t* memory,
               const Strides& strides)
    : Texels(std::move(format), extent) {
  copy_region(extent_, memory, strides, bytes_.data(), this->strides());
  clear_padding_bits();
}

void Texels::clear_padding_bits() {
  std::size_t used_bits = 0;
  for (const Channel& channel : format_.channels)
    used_bits += channel.bits;
  if (used_bits == 8 * format_.element_size) return;

  Texels cleared(format_, extent_);
  for (std::size_t i = 0; i < count(); ++i) {
    for (const Channel& channel : format_.channels)
      cleared.set_code(i, channel, code(i, channel));
  }
  bytes_ = std::move(cleared.bytes_);
}

Strides Texels::strides() const {
  const std::size_t size = format_.element_size;
  return {size, size * extent_[0], size * extent_[0] * extent_[1]};
}

std::size_t Texels::index_of(const Triple& position) const {
  return offset_of(position, {1, extent_[0], extent_[0] * extent_[1]});
}

Triple Texels::position_of(std::size_t index) const {
  return {index % extent_[0], index / extent_[0] % extent_[1], index / extent_[0] / extent_[1]};
}

std::uint32_t Texels::code(std::size_t index, const Channel& channel) const {
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes_.at(index * format_.element_size + channel.offset / 8),
              size_around(channel));
  return word >> channel.offset % 8 & channel.mask();
}

void Texels::set_code(std::size_t index, const Channel& channel, std::uint32_t code) {
  std::uint8_t* place = &bytes_.at(index * format_.element_size + channel.offset / 8);
  const int shift = channel.offset % 8;
  std::uint32_t word = 0;
  std::memcpy(&word, place, size_around(channel));
  word = (word & ~(channel.mask() << shift)) | (code & channel.mask()) << shift;
  std::memcpy(place, &word, size_around(channel));
}

Texels Texels::crop(const Box& box) const {
  return {format_, box.region, &bytes_.at(offset_of(box.origin, strides())), strides()};
}

void Texels::paste(const Triple& origin, const Texels& part) {
  part.copy_to(&bytes_.at(offset_of(origin, strides())), strides());
}

void Texels::copy_to(std::uint8_t* memory, const Strides& strides) const {
  copy_region(extent_, bytes_.data(), this->strides(), memory, strides);
}

}  // namespace ref::image
