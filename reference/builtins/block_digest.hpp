// Tells whether a block on the device equals one on the host, without moving it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace ref {

/// Each lane folds every 4096th word. A step is one to one in its word and in the digest so far, so
/// one wrong word always shows, and several in one lane cancel with a chance of 2^-32.
using BlockDigest = std::array<std::uint32_t, 4096>;

/// The size is a multiple of 4.
BlockDigest digest_of_block(std::span<const std::uint8_t> block);

}  // namespace ref
