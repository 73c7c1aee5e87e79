// Each family of workload tests fails on a fault that is planted in a real driver or in its kernel.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

struct Mutation {
  const char* name;
  const char* kernel;
  const char* sed_script;
  const char* tests;  ///< Each of them must fail.
};

void PrintTo(const Mutation& mutation, std::ostream* stream) {
  *stream << mutation.name;
}

class PlantedFault : public ShellTest {
 protected:
  void expect_all_fail(const std::string& variables, const std::string& tests) {
    const Finished run = sh(variables + " utest_run --device 0 -j1 " + tests);
    if (run.status == 77) GTEST_SKIP() << run;
    EXPECT_THAT(run, Prints(1, "\n0 passed, "));
    EXPECT_THAT(run.out, Not(HasSubstr("did not build")));
  }
};

class MutatedKernel : public PlantedFault, public testing::WithParamInterface<Mutation> {};

TEST_P(MutatedKernel, FailsItsTests) {
  const Mutation& mutation = GetParam();
  write("script", mutation.sed_script);
  const std::string file = std::string(mutation.kernel) + ".cl";
  const std::string original = "\"$SOURCE\"/kernels/workload/" + file;
  ASSERT_THAT(sh("sed -f script " + original + " >" + file + " && ! cmp " + original + " " + file),
              Exits(0));
  expect_all_fail("OCL_KERNEL_PATH=.", mutation.tests);
}

INSTANTIATE_TEST_SUITE_P(
    Workloads, MutatedKernel,
    testing::Values(
        Mutation{"opaque_alpha", "convolve", "s/pixel.w = .*/pixel.w = 255;/",
                 "convolve --exclude error --exclude profile --exclude event_order --exclude "
                 "no_frames --exclude gray"},
        Mutation{"seams", "convolve", "s/int2)(c - x, c - y)/int2)(c - x, c - y + line_offset)/",
                 "gaussian19.37x23 convolve.gray bands.4 bands.7"},
        Mutation{"rounds_down", "nv12_to_bgr24", "s/+ 128) >> 8/+ 127) >> 8/",
                 "every_triple edge_values ramp"},
        Mutation{"no_bounds", "nv12_to_bgr24", "s/y >= height/y > height/",
                 "noise.34x17 noise.2x1"},
        Mutation{"scaled_last_row", "nv12_to_bgr24", "s/colour = luma/colour = luma - 16/",
                 "noise.2x3 null_local_size nv12_to_bgr24.classic"},
        Mutation{"dark_border", "box_filter", "s|sum / count|sum / (count + 1)|",
                 "box_filter --exclude error --exclude profile"},
        Mutation{"short_tree", "skip_check_local", "s/distance > 0/distance > 1/",
                 "'*skip_check*.local' --exclude equal_pictures"},
        Mutation{"truncated_vector", "skip_check_local", "s|) >> 2;|) / 4;|",
                 "fractional_vectors.local"},
        Mutation{"first_subgroup_twice", "skip_check_subgroup", "s/uint all = 0/uint all = 1/",
                 "'*skip_check*.subgroup'"},
        Mutation{"flipped_bit", "vta_core", "s/as_char(low_byte)/as_char(low_byte) ^ 1/",
                 "vta_core --exclude error"},
        Mutation{"stale_pads", "vta_core", "s/LANES + i\\] = 0;/LANES + i] += 0;/", "padded_load"},
        Mutation{"logical_shift", "vta_core",
                 "s/? a >> (b & 31)/? as_int(as_uint(a) >> (b \\& 31))/", "alu.shr"},
        Mutation{"ignored_finish", "vta_core", "s/^      return;/      continue;/",
                 "early_finish"}));

TEST_F(PlantedFault, AStartBeforeTheSubmissionFailsTheProfileTests) {
  expect_all_fail("LD_PRELOAD=\"$SHIM\" SHIM_FAULT=early_start",
                  "'workload.*.profile' convolve.event_order");
}

TEST_F(PlantedFault, AnIgnoredRowPitchFailsItsTest) {
  expect_all_fail("LD_PRELOAD=\"$SHIM\" SHIM_FAULT=ignored_pitch", "box_filter.row_pitch");
}

TEST_F(PlantedFault, WrongCodesFailTheErrorTests) {
  expect_all_fail("LD_PRELOAD=\"$SHIM\" SHIM_FAULT=wrong_errors",
                  "'workload.*.error.*' --exclude read_only_output --exclude unsupported_queue");
}

TEST_F(PlantedFault, TheMockAcceptsAQueueThatItDoesNotSupport) {
  expect_all_fail("", "--icd \"$MOCK\" unsupported_queue");
}

TEST_F(PlantedFault, ABrokenKernelShowsTheDriversLog) {
  write("convolve.cl", "kernel void convolve() { no_such_function_anywhere(); }");
  EXPECT_THAT(sh("OCL_KERNEL_PATH=. utest_run --device 0 convolve.classic"),
              Prints(1, "no_such_function_anywhere"));
}

}  // namespace
}  // namespace utest
