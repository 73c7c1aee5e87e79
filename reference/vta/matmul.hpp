// C = clamp((A * transposed W) >> 8, -128, 127), on signed bytes of noise.
#pragma once

#include "reference/vta/job.hpp"

namespace ref::vta {

/// A is m by k and W is n by k. The last two are multiples of 16.
struct MatmulShape {
  std::uint32_t m;
  std::uint32_t k;
  std::uint32_t n;
};

/// With more than one round, the program repeats all of its work.
Job matmul_job(MatmulShape shape, int rounds = 1);

/// By a plain triple loop, before the shift.
std::vector<std::int32_t> matmul_sums(MatmulShape shape);
Bytes matmul_result(MatmulShape shape);

}  // namespace ref::vta
