#include "reference/vta/isa.hpp"

#include <string>

namespace ref::vta {
namespace {

/// Shifts and not C++ bit-fields, whose layout is not portable.
struct Bits {
  std::size_t word;
  int lowest;
  int width;

  [[nodiscard]] std::uint64_t mask() const { return (std::uint64_t{1} << width) - 1; }
};

constexpr Bits opcode_bits{.word = 0, .lowest = 0, .width = 3};

struct Packer {
  Words words{};

  template <class T>
  void operator()(T value, Bits bits) {
    auto number = static_cast<std::uint64_t>(value);
    if constexpr (std::is_signed_v<T>) number &= bits.mask();
    if (number > bits.mask()) throw InvalidProgram(std::to_string(number) + " overflows its field");
    words.at(bits.word) |= number << bits.lowest;
  }
};

struct Unpacker {
  Words words{};

  template <class T>
  void operator()(T& value, Bits bits) const {
    value = static_cast<T>(words.at(bits.word) >> bits.lowest & bits.mask());
  }
};

// Each layout is stated once, as {word, lowest bit, width}, and serves both directions.

void layout(Transfer& transfer, auto& field) {
  field(transfer.opcode, opcode_bits);
  field(transfer.type, {0, 7, 3});
  field(transfer.sram, {0, 10, 16});
  field(transfer.dram, {0, 26, 32});
  field(transfer.y_size, {1, 0, 16});
  field(transfer.x_size, {1, 16, 16});
  field(transfer.stride, {1, 32, 16});
  field(transfer.top, {1, 48, 4});
  field(transfer.bottom, {1, 52, 4});
  field(transfer.left, {1, 56, 4});
  field(transfer.right, {1, 60, 4});
}

void layout(Loops& loops, Opcode opcode, auto& field) {
  field(opcode, opcode_bits);
  field(loops.uop_begin, {0, 8, 13});
  field(loops.uop_end, {0, 21, 14});
  field(loops.iter_out, {0, 35, 14});
  field(loops.iter_in, {0, 49, 14});
  field(loops.dst_out, {1, 0, 11});
  field(loops.dst_in, {1, 11, 11});
  field(loops.src_out, {1, 22, 11});
  field(loops.src_in, {1, 33, 11});
}

void layout(Gemm& gemm, auto& field) {
  layout(gemm.loops, Opcode::gemm, field);
  field(gemm.reset, {0, 7, 1});
  field(gemm.wgt_out, {1, 44, 10});
  field(gemm.wgt_in, {1, 54, 10});
}

void layout(Alu& alu, auto& field) {
  layout(alu.loops, Opcode::alu, field);
  field(alu.op, {1, 44, 3});
  field(alu.use_imm, {1, 47, 1});
  field(alu.imm, {1, 48, 16});
}

void layout(Finish& /*finish*/, auto& field) {
  Opcode opcode = Opcode::finish;
  field(opcode, opcode_bits);
}

void layout(MicroOp& uop, auto& field) {
  field(uop.dst, {0, 0, 11});
  field(uop.src, {0, 11, 11});
  field(uop.wgt, {0, 22, 10});
}

Words pack(auto fields) {
  Packer packer;
  layout(fields, packer);
  return packer.words;
}

template <class Fields>
Fields unpack(const Words& words) {
  Fields fields;
  const Unpacker unpacker{words};
  layout(fields, unpacker);
  return fields;
}

template <class Code>
void check_known(Code code, Code last, const std::string& what) {
  if (code <= last) return;
  throw InvalidProgram(what + " " + std::to_string(static_cast<std::uint32_t>(code)) +
                       " is unknown");
}

}  // namespace

Words encode(const Instruction& instruction) {
  return std::visit([](const auto& fields) { return pack(fields); }, instruction);
}

Instruction decode(const Words& words) {
  const auto opcode = static_cast<Opcode>(words[0] & opcode_bits.mask());
  check_known(opcode, Opcode::alu, "the opcode");
  if (opcode == Opcode::finish) return Finish{};
  if (opcode == Opcode::gemm) return unpack<Gemm>(words);
  if (opcode == Opcode::alu) {
    const auto alu = unpack<Alu>(words);
    check_known(alu.op, AluOp::mul, "the ALU op");
    return alu;
  }
  const auto transfer = unpack<Transfer>(words);
  check_known(transfer.type, MemoryType::acc8, "the memory type");
  return transfer;
}

std::uint32_t encode(const MicroOp& uop) {
  return pack(uop)[0];
}

MicroOp decode(std::uint32_t bits) {
  return unpack<MicroOp>({bits, 0});
}

}  // namespace ref::vta
