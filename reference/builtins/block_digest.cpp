#include "reference/builtins/block_digest.hpp"

#include <algorithm>
#include <cstring>

#include "reference/builtins/vectorised.hpp"

namespace ref {

BlockDigest digest_of_block(std::span<const std::uint8_t> block) {
  BlockDigest digest{};
  for (std::size_t start = 0; start < block.size(); start += sizeof digest) {
    const std::size_t words = std::min(sizeof digest, block.size() - start) / sizeof digest[0];
    fill_lanes(digest.data(), words, [&digest, row = &block[start]](std::size_t i) {
      std::uint32_t word = 0;
      std::memcpy(&word, row + i * sizeof word, sizeof word);
      const std::uint32_t mixed = (digest[i] ^ word) * 0x9E37'79B1;
      return mixed ^ mixed >> 15;
    });
  }
  return digest;
}

}  // namespace ref
