#include "reference/noise.hpp"

namespace ref {

Bytes noise(std::size_t count, std::uint32_t start) {
  Bytes bytes(count);
  std::uint32_t state = start;
  for (std::uint8_t& byte : bytes) {
    state = state * 1664525 + 1013904223;
    byte = state >> 24;
  }
  return bytes;
}

std::uint32_t hash(ByteView bytes) {
  std::uint32_t sum = 0x811c9dc5;
  for (const std::uint8_t byte : bytes)
    sum = (sum ^ byte) * 0x01000193;
  return sum;
}

}  // namespace ref
