#include "reference/vta/job.hpp"

#include <algorithm>

namespace ref::vta {
namespace {

void append_little_endian(Bytes& bytes, auto word) {
  for (std::size_t i = 0; i < sizeof word; ++i)
    bytes.push_back(word >> (8 * i));
}

}  // namespace

Region Job::place(ByteView data) {
  const Region region{allocator_.allocate(data.size()), data.size()};
  std::ranges::copy(data, &arena_[region.offset]);
  return placed_.emplace_back(region);
}

Region Job::place(const std::vector<MicroOp>& uops) {
  Bytes bytes;
  for (const MicroOp& uop : uops)
    append_little_endian(bytes, encode(uop));
  return place(bytes);
}

void Job::add_program(const std::vector<Instruction>& instructions) {
  Bytes bytes;
  for (const Instruction& instruction : instructions) {
    for (const std::uint64_t word : encode(instruction))
      append_little_endian(bytes, word);
  }
  programs_.push_back({place(bytes).offset, instructions.size()});
}

Region Job::reserve_output(std::size_t size) {
  return output_ = {allocator_.allocate(size), size};
}

Bytes Job::simulate() const {
  Bytes arena = arena_;
  for (const Program& program : programs_)
    vta::simulate(arena, program);
  return arena;
}

Transfer load(MemoryType type, Region from, std::uint32_t y_size, std::uint32_t x_size,
              std::uint32_t sram) {
  return {.type = type,
          .sram = sram,
          .dram = static_cast<std::uint32_t>(from.offset / element_size(type)),
          .y_size = y_size,
          .x_size = x_size,
          .stride = x_size};
}

Transfer store(Region to, std::uint32_t y_size, std::uint32_t x_size, std::uint32_t sram) {
  Transfer transfer = load(MemoryType::out, to, y_size, x_size, sram);
  transfer.opcode = Opcode::store;
  return transfer;
}

}  // namespace ref::vta
