#pragma once

#include <cstddef>
#include <map>

namespace ref::vta {

/// Hands out places in an arena, first fit.
class Allocator {
 public:
  /// The least common multiple of the element sizes, so that any element can start at any place.
  static constexpr std::size_t alignment = 256;

  explicit Allocator(std::size_t arena_size) : chunks_{{0, {arena_size, true}}} {}

  /// Returns an offset. Throws std::invalid_argument for 0 bytes, std::length_error if none fits.
  std::size_t allocate(std::size_t size);
  /// Throws std::invalid_argument unless `offset` is allocated.
  void free(std::size_t offset);

 private:
  struct Chunk {
    std::size_t size;
    bool is_free;
  };

  std::map<std::size_t, Chunk> chunks_;  ///< By offset.
};

}  // namespace ref::vta
