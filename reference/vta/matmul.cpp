#include "reference/vta/matmul.hpp"

#include <algorithm>

#include "reference/noise.hpp"

namespace ref::vta {
namespace {

Bytes matrix_a(MatmulShape shape) {
  return noise(std::size_t{shape.m} * shape.k, 1);
}
Bytes matrix_w(MatmulShape shape) {
  return noise(std::size_t{shape.n} * shape.k, 2);
}

/// W as 16x16 blocks, row of blocks by row of blocks.
Bytes weight_blocks(MatmulShape shape) {
  const Bytes w = matrix_w(shape);
  Bytes blocks;
  for (std::size_t top = 0; top < shape.n; top += lanes) {
    for (std::size_t left = 0; left < shape.k; left += lanes) {
      for (std::size_t row = top; row < top + lanes; ++row) {
        std::copy_n(&w[row * shape.k + left], lanes, std::back_inserter(blocks));
      }
    }
  }
  return blocks;
}

}  // namespace

Job matmul_job(MatmulShape shape, int rounds) {
  const std::uint32_t kb = shape.k / lanes;
  const std::uint32_t nb = shape.n / lanes;
  std::vector<MicroOp> uops;
  for (std::uint32_t k = 0; k < kb; ++k)
    uops.push_back({.dst = 0, .src = k, .wgt = k});

  const Loops each_sum{
      .uop_end = 1, .iter_out = shape.m, .iter_in = nb, .dst_out = nb, .dst_in = 1};
  Loops each_product = each_sum;
  each_product.uop_end = kb;
  each_product.src_out = kb;

  Job job;
  const std::vector<Instruction> round = {
      load(MemoryType::uop, job.place(uops), 1, kb),
      load(MemoryType::inp, job.place(matrix_a(shape)), shape.m, kb),
      load(MemoryType::wgt, job.place(weight_blocks(shape)), nb, kb),
      Gemm{.loops = each_sum, .reset = true},
      Gemm{.loops = each_product, .wgt_in = kb},
      Alu{each_sum, AluOp::shr, true, 8},
      Alu{each_sum, AluOp::max, true, -128},
      Alu{each_sum, AluOp::min, true, 127},
      store(job.reserve_output(std::size_t{shape.m} * shape.n), shape.m, nb),
  };
  std::vector<Instruction> program;
  for (int i = 0; i < rounds; ++i)
    program.insert(program.end(), round.begin(), round.end());
  program.emplace_back(Finish{});
  job.add_program(program);
  return job;
}

std::vector<std::int32_t> matmul_sums(MatmulShape shape) {
  const Bytes a = matrix_a(shape);
  const Bytes w = matrix_w(shape);
  std::vector<std::int32_t> sums;
  for (std::size_t m = 0; m < shape.m; ++m) {
    for (std::size_t n = 0; n < shape.n; ++n) {
      std::int32_t sum = 0;
      for (std::size_t k = 0; k < shape.k; ++k) {
        sum += static_cast<std::int8_t>(a[m * shape.k + k]) *
               static_cast<std::int8_t>(w[n * shape.k + k]);
      }
      sums.push_back(sum);
    }
  }
  return sums;
}

Bytes matmul_result(MatmulShape shape) {
  Bytes result;
  for (const std::int32_t sum : matmul_sums(shape))
    result.push_back(std::clamp(sum >> 8, -128, 127));
  return result;
}

}  // namespace ref::vta
