// Further cases for the kernels that take any vector. compiler_skip_check.cpp has the first.
#include "utest/workloads/skip_check.hpp"

#include "utest/suites/workload/common.hpp"

namespace utest {
namespace {

constexpr Workload workload{"compiler_skip_check",
                            "Each residual is its macroblock's sum of absolute differences."};

/// Noise, with vectors of up to `reach` quarter pixels each way.
ref::Motion noise(Test& t, ref::Size size, int reach) {
  ref::Motion motion{size, random_bytes(t, size.pixels()), random_bytes(t, size.pixels()), {}};
  motion.vectors.resize(ref::macroblocks_of(size).pixels());
  for (ref::MotionVector& vector : motion.vectors) {
    vector.x = static_cast<std::int16_t>(t.random().between(-reach, reach));
    vector.y = static_cast<std::int16_t>(t.random().between(-reach, reach));
  }
  return motion;
}

ref::Motion equal_pictures(Test& t) {
  ref::Motion motion = noise(t, {48, 32}, 0);
  motion.reference = motion.source;
  return motion;
}

/// The largest residual, 65280, which only just fits; and differences of either sign.
ref::Motion black_and_white(Test& t) {
  ref::Motion motion = noise(t, {16, 32}, 0);
  for (std::size_t i = 0; i < motion.source.size(); ++i) {
    motion.source[i] = i < motion.source.size() / 2 ? 0 : 255;
    motion.reference[i] = 255 - motion.source[i];
  }
  return motion;
}

ref::Motion leaving_vectors(Test& t) {
  ref::Motion motion = noise(t, {48, 48}, 0);
  motion.vectors = {{-20, -36}, {4, -12},    {28, -8}, {-44, 4},      {-32768, 32767},
                    {60, 0},    {-400, 400}, {0, 24},  {32767, 32767}};
  return motion;
}

/// A shift rounds down: -1 is a whole pixel, and 3 is none.
ref::Motion fractional_vectors(Test& t) {
  ref::Motion motion = noise(t, {48, 32}, 0);
  motion.vectors = {{3, 3}, {-1, 1}, {-2, 5}, {7, -1}, {-5, -3}, {-7, -6}};
  return motion;
}

struct Case {
  std::string name;
  std::function<ref::Motion(Test&)> make;
  std::size_t row_pitch = 0;
  const SkipCheckKernel* kernel = nullptr;
};

std::vector<Case> cases() {
  const auto noise_of = [](ref::Size size) {
    return [size](Test& t) { return noise(t, size, 24); };
  };
  const std::vector<Case> inputs = {
      {"1x1", noise_of({1, 1})},
      {"16x16", noise_of({16, 16})},
      {"37x23", noise_of(odd_size)},
      {"equal_pictures", equal_pictures},
      {"black_and_white", black_and_white},
      {"leaving_vectors", leaving_vectors},
      {"fractional_vectors", fractional_vectors},
      {"row_pitch", noise_of(odd_size), 64},
  };
  std::vector<Case> table;
  for (const Case& input : inputs) {
    for (const SkipCheckKernel& kernel : skip_check_kernels()) {
      if (kernel.is_vme || (input.row_pitch != 0 && !kernel.reads_images)) continue;
      table.push_back({input.name + "." + kernel.name, input.make, input.row_pitch, &kernel});
    }
  }
  return table;
}

void run_case(Test& t, const Case& row) {
  const ref::Motion motion = row.make(t);
  t.expect_equal(skip_check(t.device(), *row.kernel, motion, row.row_pitch).residuals,
                 ref::skip_check(motion), residual_table(ref::macroblocks_of(motion.size)));
}

void bench(Test& t, const SkipCheckKernel& kernel) {
  const ref::Motion motion = noise(t, size_for_level(t, {1920, 1088}), kernel.is_vme ? 0 : 64);
  t.device().set_safeguards(false);
  SkipCheckResult result;
  std::vector<std::uint16_t> expected;
  const auto on_device = [&] {
    result = skip_check(t.device(), kernel, motion);
    return result.kernel.seconds();
  };
  benchmark(t, 2 * motion.size.pixels(), on_device, [&] { expected = ref::skip_check(motion); });
  t.expect_equal(result.residuals, expected, residual_table(ref::macroblocks_of(motion.size)));
}

const Register case_tests{workload.test(), cases(), run_case};
const Register benchmarks{workload.benchmark(), skip_check_kernels(), bench};

}  // namespace
}  // namespace utest
