// Tests from other folders, in Beignet's style and typed. utest_samples is the suite with them.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class ExistingTests : public ShellTest {
 protected:
  [[nodiscard]] Finished run(const std::string& arguments) const {
    return sh("utest_samples --device 0 -j1 --out out " + arguments);
  }
  [[nodiscard]] std::string message(const std::string& function) const {
    return record("classic." + function).message;
  }
};

TEST_F(ExistingTests, TheWholeInterfaceWorksAndLeavesNoFiles) {
  EXPECT_THAT(run("'classic.sound_*'"), Prints(0, "8 passed, 0 failed, 0 skipped"));
  EXPECT_THAT(sh("cmp out/" + record("classic.sound_images").attachments.at(0) +
                 " \"$SOURCE\"/utest/selftest/samples/vendor/kernels/square.bmp"),
              Exits(0));
  EXPECT_TRUE(std::filesystem::is_empty(path("tmp")));
}

TEST_F(ExistingTests, PlantedFailuresAreReported) {
  EXPECT_THAT(run("'classic.planted_*'"), Prints(1, "0 passed, 7 failed, 0 skipped"));
  EXPECT_EQ(record("classic.planted_assert").status, Status::crash);
  EXPECT_THAT(message("planted_exception"), HasSubstr("thrown by the test"));
  EXPECT_THAT(message("planted_unwanted_success"), HasSubstr("clRetainSampler"));
  EXPECT_THAT(message("planted_picture"), HasSubstr("x 1, y 1"));
  EXPECT_THAT(message("planted_no_bmp"), HasSubstr("no uncompressed BMP"));
  EXPECT_THAT(message("planted_build"), HasSubstr("broken.cl:3:"));
  EXPECT_THAT(message("planted_compile"), HasSubstr("broken.cl:3:"));
}

TEST_F(ExistingTests, ATestThatGivesUpIsSkipped) {
  EXPECT_THAT(run("only_on_beignet only_queries"), Prints(77, "2 skipped"));
  EXPECT_THAT(message("only_on_beignet"), HasSubstr("Beignet"));
  EXPECT_THAT(message("only_queries"), HasSubstr("only querying"));
}

TEST_F(ExistingTests, AProbeForC20SelectsThatLanguage) {
  const Finished finished = run("in_c_2_0");
  if (finished.status == 77) GTEST_SKIP() << finished;
  EXPECT_THAT(finished, Prints(0, "1 passed"));
}

TEST_F(ExistingTests, KernelsOfOneNameStayWithTheirTests) {
  EXPECT_THAT(run("smoke.launch sound_kernels acme.own_kernel"), Prints(0, "3 passed"));
}

TEST_F(ExistingTests, TheKernelPathReplacesAHeader) {
  write("step.h", "#define step_size() 7\n");
  EXPECT_THAT(sh("OCL_KERNEL_PATH=. utest_samples --device 0 sound_kernels"),
              Prints(1, "apply(1) == 101"));
}

TEST_F(ExistingTests, AKeptProgramIsBuiltOnce) {
  const std::string count_builds =
      "gdb -batch -ex 'dprintf utest::build_from_source,\"a build\\n\"' -ex run --args "
      "utest_samples --icd \"$MOCK\" --in-process ";
  if (!has_program("gdb")) GTEST_SKIP() << "needs gdb";
  const std::size_t alone = occurrences(sh(count_builds + "kept_second").out, "a build\n");
  const Finished both = sh(count_builds + "'classic.kept_*'");
  EXPECT_THAT(both, Prints(0, "2 passed"));
  EXPECT_GT(alone, 0U);
  EXPECT_EQ(occurrences(both.out, "a build\n"), alone);
}

TEST_F(ExistingTests, SeparateCompilationNeedsTheOnlineCompiler) {
  EXPECT_THAT(run("--programs . sound_compile_and_link"), Prints(77, "needs an online compiler"));
}

TEST_F(ExistingTests, ABenchmarkGivesItsResult) {
  EXPECT_THAT(run("--bench 'classic.*'"), Prints(1, "1 passed, 1 failed"));
  const Measurement result = record("classic.bandwidth").measurements.at(0);
  EXPECT_EQ(result.value, 2.5);
  EXPECT_EQ(result.unit, "GB/S");
  EXPECT_THAT(message("endless_bandwidth"), HasSubstr("is finite"));
}

TEST_F(ExistingTests, NamesakesAreToldApart) {
  EXPECT_EQ(sh("utest_samples --list -a Twin").out,
            "classic.twin.planted\nclassic.twin.sound.1\nclassic.twin.sound.2\n");
}

}  // namespace
}  // namespace utest
