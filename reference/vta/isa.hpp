// The instruction set of the Versatile Tensor Accelerator, with batch 1 and block 16.
// docs/workloads.md gives the meaning of each field.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <variant>

namespace ref::vta {

inline constexpr std::size_t lanes = 16;

/// How many elements each on-chip memory holds.
inline constexpr std::size_t uop_depth = 256;
inline constexpr std::size_t wgt_depth = 16;
inline constexpr std::size_t inp_depth = 128;
inline constexpr std::size_t acc_depth = 128;

enum class Opcode : std::uint32_t { load, store, gemm, finish, alu };
enum class MemoryType : std::uint32_t { uop, wgt, inp, acc, out, acc8 };
enum class AluOp : std::uint32_t { min, max, add, shr, mul };

/// In the arena, in bytes.
constexpr std::size_t element_size(MemoryType type) {
  if (type == MemoryType::uop) return 4;
  if (type == MemoryType::wgt) return lanes * lanes;
  return type == MemoryType::acc ? 4 * lanes : lanes;
}

/// Addresses, sizes and strides count elements of `type`.
struct Transfer {
  Opcode opcode = Opcode::load;
  MemoryType type = MemoryType::uop;
  std::uint32_t sram = 0;
  std::uint32_t dram = 0;
  std::uint32_t y_size = 0;
  std::uint32_t x_size = 0;
  std::uint32_t stride = 0;
  std::uint32_t top = 0;
  std::uint32_t bottom = 0;
  std::uint32_t left = 0;
  std::uint32_t right = 0;
};

/// The loop nest that GEMM and ALU share.
struct Loops {
  std::uint32_t uop_begin = 0;
  std::uint32_t uop_end = 0;
  std::uint32_t iter_out = 0;
  std::uint32_t iter_in = 0;
  std::uint32_t dst_out = 0;
  std::uint32_t dst_in = 0;
  std::uint32_t src_out = 0;
  std::uint32_t src_in = 0;
};

struct Gemm {
  Loops loops{};
  bool reset = false;
  std::uint32_t wgt_out = 0;
  std::uint32_t wgt_in = 0;
};

struct Alu {
  Loops loops{};
  AluOp op = AluOp::min;
  bool use_imm = false;
  std::int16_t imm = 0;
};

struct Finish {};

using Instruction = std::variant<Transfer, Gemm, Alu, Finish>;
using Words = std::array<std::uint64_t, 2>;

struct MicroOp {
  std::uint32_t dst = 0;
  std::uint32_t src = 0;
  std::uint32_t wgt = 0;
};

class InvalidProgram : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// These throw InvalidProgram on a value too wide for its field, and on an unknown code.
Words encode(const Instruction& instruction);
Instruction decode(const Words& words);

std::uint32_t encode(const MicroOp& uop);
MicroOp decode(std::uint32_t bits);

}  // namespace ref::vta
