#include "reference/vta/programs.hpp"

#include <cstring>
#include <limits>

#include "reference/noise.hpp"

namespace ref::vta {
namespace {

/// Micro-op 0 on `count` elements in a row.
Loops each_of(std::uint32_t count) {
  return {.uop_end = 1, .iter_out = 1, .iter_in = count, .dst_in = 1, .src_in = 1};
}

Transfer load_uop(Job& job, MicroOp uop) {
  return load(MemoryType::uop, job.place(std::vector{uop}), 1, 1);
}

Region from(Region region, std::size_t element) {
  return {region.offset + element * lanes, 0};
}

/// Noise, of which the first lanes are replaced.
Bytes sums_beginning(const std::vector<std::int32_t>& first, std::size_t count,
                     std::uint32_t start) {
  Bytes bytes = noise(count * element_size(MemoryType::acc), start);
  std::memcpy(bytes.data(), first.data(), first.size() * sizeof(std::int32_t));
  return bytes;
}

}  // namespace

Job alu_job(AluOp op) {
  constexpr std::uint32_t count = 2;
  constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();
  constexpr std::int32_t least = std::numeric_limits<std::int32_t>::min();
  constexpr std::array<std::int16_t, 5> immediates{3, -4, 33, 30000, -32768};
  constexpr std::size_t rounds = immediates.size() + 2;

  Job job;
  const Region a =
      job.place(sums_beginning({-7, most, -7, 100000, least, least, -7, -7}, count, 3));
  const Region b = job.place(sums_beginning({3, 1, -4, 30000, -1, least, 0, 32}, count, 4));
  const Region output = job.reserve_output(rounds * 4 * count * lanes);

  std::vector<Instruction> program{load_uop(job, {.dst = 0, .src = count}),
                                   load(MemoryType::acc, b, 1, count, count)};
  std::size_t stored = 0;
  const auto add_round = [&](MemoryType type, Alu alu) {
    program.insert(program.end(), {load(type, a, 1, count), alu});
    for (int byte = 0; byte < 4; ++byte, stored += count) {
      program.emplace_back(store(from(output, stored), 1, count));
      program.emplace_back(Alu{each_of(count), AluOp::shr, true, 8});
    }
  };
  add_round(MemoryType::acc, {each_of(count), op});
  add_round(MemoryType::acc8, {each_of(count), op});
  for (const std::int16_t imm : immediates)
    add_round(MemoryType::acc, {each_of(count), op, true, imm});
  job.add_program(program);
  return job;
}

Job padded_load_job() {
  Bytes identity(lanes * lanes);
  for (std::size_t j = 0; j < lanes; ++j)
    identity[j * lanes + j] = 1;
  Bytes grid;
  for (int element = 0; element < 16; ++element)
    grid.insert(grid.end(), lanes, element + 1);

  Job job;
  const Transfer uop = load_uop(job, {});
  const Transfer weights = load(MemoryType::wgt, job.place(identity), 1, 1);
  Transfer padded = load(MemoryType::inp, from(job.place(grid), 5), 2, 2);
  padded.stride = 4;
  padded.top = 1;
  padded.left = 2;
  padded.right = 1;
  job.add_program({
      uop,
      weights,
      load(MemoryType::inp, job.place(Bytes(inp_depth * lanes, 0x55)), 1, inp_depth),
      padded,
      Gemm{.loops = each_of(15), .reset = true},
      Gemm{.loops = each_of(15)},
      store(job.reserve_output(15 * lanes), 3, 5),
      Finish{},
  });
  return job;
}

Job strided_store_job() {
  Job job;
  Transfer strided = store(job.reserve_output(15 * lanes), 3, 2);
  strided.stride = 5;
  job.add_program({load(MemoryType::acc8, job.place(noise(6 * lanes)), 3, 2), strided, Finish{}});
  return job;
}

Job early_finish_job() {
  Job job;
  const Region output = job.reserve_output(2 * lanes);
  job.add_program({load(MemoryType::acc8, job.place(noise(lanes)), 1, 1), store(output, 1, 1),
                   Finish{}, store(from(output, 1), 1, 1)});
  return job;
}

Job store_then_load_job() {
  Job job;
  const Region output = job.reserve_output(6 * lanes);
  job.add_program({
      load(MemoryType::acc, output, 1, 1, 4),  // Invites a compiler to reuse the old bytes below.
      load(MemoryType::acc8, job.place(noise(4 * lanes)), 1, 4),
      store(output, 1, 4),
      // Once through a pointer of the store's type, and once through one of another.
      load(MemoryType::acc8, output, 1, 1, 5),
      load(MemoryType::acc, output, 1, 1, 4),
      store(from(output, 4), 1, 2, 4),
      Finish{},
  });
  return job;
}

Job two_programs_job() {
  Job job;
  const Transfer uop = load_uop(job, {});
  const Region output = job.reserve_output(2 * lanes);
  job.add_program({uop, load(MemoryType::acc8, job.place(noise(lanes)), 1, 1),
                   Alu{each_of(1), AluOp::add, true, 5}, store(output, 1, 1), Finish{}});
  job.add_program({uop, load(MemoryType::acc8, output, 1, 1), Alu{each_of(1), AluOp::mul, true, 3},
                   store(from(output, 1), 1, 1)});
  return job;
}

}  // namespace ref::vta
