// utest_mutate on a real driver, with the faults of trial/faults.cpp.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class Mutate : public ShellTest {
 protected:
  Finished mutate(const std::string& arguments, const std::string& variables = "") const {
    return sh(variables + " utest_mutate_trial --device 0 --out out " + arguments);
  }
  std::string fates() const { return sh("cut -f2 out/faults.tsv | paste -sd ' '").out; }
};

TEST_F(Mutate, NamesTheTestThatCatchesAFault) {
  const Finished run = mutate("--tests smoke.buffer --tests smoke.launch '*.caught_*'");
  EXPECT_THAT(run, Prints(0, "trial: 100.0%, 3 caught, 0 survived, 0 invalid, 0 not judged"));
  EXPECT_THAT(run, Prints(0, "caught  trial.smoke.caught_overload  by smoke.launch (wrong_value"));
}

TEST_F(Mutate, ListsSurvivorsWhetherATestReachesThemOrNot) {
  const Finished run = mutate("--tests smoke.launch '*.harmless*' unreached caught_rewrite");
  EXPECT_THAT(run, AllOf(Prints(1, "trial: 25.0%, 1 caught, 3 survived"),
                         Prints(1, "== Survivors\ntrial.smoke.harmless\n")));
  EXPECT_EQ(fates(), "caught survived survived unreached\n");
  EXPECT_THAT(mutate("--tests smoke.launch unreached --min-score 0"), Exits(0));
}

TEST_F(Mutate, ATestOfErrorsJudgesAFaultThatTouchesOnlyInvalidCalls) {
  EXPECT_THAT(mutate("--tests memory.read_buffer.error.wait_list_without_count mends_a_call"),
              Prints(0, "1 caught"));
}

TEST_F(Mutate, APreludeThatBreaksTheBuildIsNoCatch) {
  EXPECT_THAT(mutate("--tests smoke.launch broken_prelude --min-score 0"),
              Prints(1, "smoke.launch does not build"));
  EXPECT_EQ(fates(), "invalid\n");
}

TEST_F(Mutate, ATestThatFailsAnywayIsNoCatch) {
  ASSERT_THAT(
      sh("mkdir -p kernels/smoke && sed 's/+ 1/+ 2/' \"$SOURCE\"/kernels/smoke/increment.cl "
         ">kernels/smoke/increment.cl"),
      Exits(0));
  const std::string arguments = "--tests smoke.launch caught_overload absent";
  EXPECT_THAT(mutate(arguments, "OCL_KERNEL_PATH=kernels"), Prints(77, "2 not judged"));
  EXPECT_EQ(fates(), "absent hidden\n");

  // Nor is one that passed in the survey and has begun to fail since.
  EXPECT_THAT(mutate(arguments + " --refresh smoke.launch"), Prints(0, "1 caught"));
  EXPECT_THAT(mutate(arguments, "OCL_KERNEL_PATH=kernels"),
              Prints(1, "fails with the placebo too"));
}

TEST_F(Mutate, SurveysOnlyWhatItDoesNotKnow) {
  ASSERT_THAT(sh("OPENCL_LAYERS=" UTEST_BUILD_DIR "/libfault_layer.so UTEST_FAULT_TRACE=run "
                 "utest_run --device 0 --out run smoke.platform"),
              Exits(0));
  const std::string arguments = "--tests smoke.platform --tests smoke.buffer caught_call";
  EXPECT_THAT(mutate(arguments + " --adopt run").err, HasSubstr("Surveying 1 test "));
  const Finished again = mutate(arguments);
  EXPECT_THAT(again, Prints(0, "1 caught"));
  EXPECT_THAT(again.err, IsEmpty());
}

TEST_F(Mutate, ProgramsCannotTellThatTheyWereChanged) {
  EXPECT_THAT(sh("OPENCL_LAYERS=" UTEST_BUILD_DIR "/libfault_layer.so "
                 "UTEST_FAULT=trial.smoke.harmless_overload utest_run --device 0 --baseline "
                 "\"$SOURCE\"/baselines program.source"),
              Exits(0));
}

TEST_F(Mutate, ASampleDependsOnItsSeed) {
  const auto sample = [&](const std::string& seed) {
    return sh("utest_mutate --list --sample 25 --seed " + seed + " | grep -v '^ '").out;
  };
  EXPECT_EQ(occurrences(sample("1"), "\n"), 25U);
  EXPECT_EQ(sample("1"), sample("1"));
  EXPECT_NE(sample("1"), sample("2"));
}

TEST_F(Mutate, RefusesWhatItCannotDo) {
  EXPECT_THAT(mutate("no_such_fault"), Refuses("no fault matches 'no_such_fault'"));
  EXPECT_THAT(mutate("--tests no_such_test"), Refuses("no_such_test"));
  EXPECT_THAT(mutate("--adopt nowhere"), Refuses("nowhere has no trace.tsv"));
  EXPECT_THAT(sh("utest_mutate"), Refuses("give --out"));
}

}  // namespace
}  // namespace utest
