// --export-programs and --programs
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

using OfflinePrograms = ShellTest;

TEST_F(OfflinePrograms, ADeviceWithoutACompilerRunsWhatWasCompiledForIt) {
  const std::string device = "MOCK_FAULT=no_compiler";
  const std::string tests = "good.a fault.no_op classic.failed_call";
  EXPECT_THAT(fixture(tests, device), Prints(77, "needs an online compiler"));
  EXPECT_THAT(fixture(tests + " --export-programs programs", device),
              Prints(77, "needs its exported program"));
  EXPECT_EQ(sh("cat programs/*.options | sort").out, "\nno_op\n");
  EXPECT_THAT(fixture("good.a --programs programs", device),
              Prints(1, ".bin or .spv. --export-programs"));

  ASSERT_THAT(sh("for source in programs/*.cl; do cp $source ${source%.cl}.bin; done"), Exits(0));
  EXPECT_THAT(fixture(tests + " --programs programs", device), Prints(1, "1 passed, 2 failed"));
  EXPECT_EQ(record("fault.no_op").symptom, "wrong_value");
  EXPECT_THAT(
      sh(device + " utest_run --icd \"$MOCK\" --programs programs smoke"),
      Prints(
          0,
          "smoke.build()    [SKIPPED]\n  needs an online compiler\nsmoke.launch()    [SUCCESS]"));
}

TEST_F(OfflinePrograms, ARealDriverRunsItsOwnBinariesButNoStaleOne) {
  const std::string run = "utest_run --device 0 convolve.classic matmul ";
  ASSERT_THAT(sh(run + "--export-programs programs"), Prints(0, "4 passed"));
  EXPECT_THAT(sh(run + "--programs programs"), Prints(0, "4 passed"));
  ASSERT_THAT(sh("(cat \"$SOURCE\"/kernels/workload/convolve.cl; echo) >convolve.cl"), Exits(0));
  EXPECT_THAT(sh("OCL_KERNEL_PATH=. " + run + "--programs programs"),
              Prints(1, "3 passed, 1 failed"));
}

}  // namespace
}  // namespace utest
