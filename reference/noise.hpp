// The data and the hash in which the workloads' known answers are stated.
#pragma once

#include "reference/picture.hpp"

namespace ref {

/// The top bytes of a linear congruential generator. From 1 it begins 60 94 129 180.
Bytes noise(std::size_t count, std::uint32_t start = 1);

/// 32-bit FNV-1a.
std::uint32_t hash(ByteView bytes);

}  // namespace ref
