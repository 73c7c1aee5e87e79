#pragma once

#include <cstdint>
#include <string_view>

namespace utest {

/// A hash that is the same on every host and in every release, unlike std::hash.
constexpr std::uint64_t digest_of(std::string_view text) {
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;  // 64-bit FNV-1a
  for (const unsigned char byte : text)
    hash = (hash ^ byte) * 0x100'0000'01b3;
  // Multiplying carries only upwards, so fold the well-mixed half into the other.
  return hash ^ (hash >> 32);
}

}  // namespace utest
