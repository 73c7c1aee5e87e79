#pragma once

#include <span>

#include "reference/vta/isa.hpp"

namespace ref::vta {

/// Where in the arena a program is.
struct Program {
  std::size_t offset = 0;  ///< In bytes.
  std::size_t count = 0;   ///< Of instructions.
};

/// A step is one micro-op, or one row of a transfer. A 1024x1024 matrix product takes a quarter.
inline constexpr std::uint64_t max_steps = 1 << 24;

/// Runs a program, changing `arena`. Throws InvalidProgram, naming the instruction, on anything
/// that would be undefined in the kernel, which checks nothing.
void simulate(std::span<std::uint8_t> arena, Program program);

/// One lane of an ALU instruction. All arithmetic wraps.
std::int32_t apply(AluOp op, std::int32_t a, std::int32_t b);

}  // namespace ref::vta
