// An arena with data and programs laid out in it.
#pragma once

#include "reference/picture.hpp"
#include "reference/vta/allocator.hpp"
#include "reference/vta/simulator.hpp"

namespace ref::vta {

struct Region {
  std::size_t offset = 0;
  std::size_t size = 0;
};

class Job {
 public:
  static constexpr std::size_t arena_size = 1 << 20;
  /// What the arena holds wherever nothing was placed.
  static constexpr std::uint8_t filler = 0xCD;

  Region place(ByteView data);
  Region place(const std::vector<MicroOp>& uops);
  /// Programs run in the order in which they were added.
  void add_program(const std::vector<Instruction>& instructions);
  /// Makes room for the job's result.
  Region reserve_output(std::size_t size);

  [[nodiscard]] const Bytes& arena() const { return arena_; }
  [[nodiscard]] const std::vector<Region>& placed() const { return placed_; }
  [[nodiscard]] const std::vector<Program>& programs() const { return programs_; }

  /// The arena after all the programs.
  [[nodiscard]] Bytes simulate() const;
  [[nodiscard]] ByteView output_in(ByteView arena) const {
    return arena.subspan(output_.offset, output_.size);
  }

 private:
  Bytes arena_ = Bytes(arena_size, filler);
  Allocator allocator_{arena_size};
  std::vector<Region> placed_;
  std::vector<Program> programs_;
  Region output_;
};

/// Transfers of `y_size` rows of `x_size` elements, without gaps between the rows.
Transfer load(MemoryType type, Region from, std::uint32_t y_size, std::uint32_t x_size,
              std::uint32_t sram = 0);
Transfer store(Region to, std::uint32_t y_size, std::uint32_t x_size, std::uint32_t sram = 0);

}  // namespace ref::vta
