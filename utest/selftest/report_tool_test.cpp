// utest_report
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class ReportTool : public ShellTest {
 protected:
  void run_into(const std::string& folder, const std::string& arguments,
                const std::string& variables = "", const std::string& driver = "$MOCK") {
    const Finished run =
        sh(variables + " utest_fixture --icd \"" + driver + "\" --out " + folder + " " + arguments);
    ASSERT_NE(run.status, 2) << run;
  }
  void run_shards(const std::string& tests) {
    for (const std::string index : {"1", "2", "3"})
      run_into("parts/" + index, tests + " --shard " + index + "/3");
  }
};

TEST_F(ReportTool, MergedShardsEqualTheWholeRun) {
  const std::string tests = "good odd.skip odd.wrong_picture";
  run_shards(tests);
  EXPECT_THAT(sh("utest_report merge parts --out out"),
              Prints(1, "5 passed, 1 failed, 1 skipped\n"));
  EXPECT_EQ(occurrences(read("out/junit.xml"), "<testcase"), 7U);
  EXPECT_TRUE(exists("out/" + record("odd.wrong_picture").attachments.at(0)));
  EXPECT_THAT(sh("utest_report merge out"), Prints(1, "5 passed, 1 failed, 1 skipped\n"));
  run_into("whole", tests);
  EXPECT_THAT(sh("utest_report compare whole parts"), Prints(0, "no change"));
  EXPECT_THAT(sh("utest_report merge out --out out"), Refuses("one of the runs"));
}

TEST_F(ReportTool, HasTheExitStatusesOfTheRun) {
  write("base.csv", "fault.no_op,Fail");
  run_into("known", "fault.no_op --baseline base.csv");
  run_into("skipped", "odd.skip");
  EXPECT_THAT(sh("utest_report merge known skipped"), Exits(0));
  EXPECT_THAT(sh("utest_report merge skipped"), Exits(77));
  EXPECT_THAT(sh("mkdir empty; utest_report merge empty"), Refuses("there is no results.jsonl"));
}

TEST_F(ReportTool, AnUntrustworthyWholeIsStatus2) {
  run_shards("good");
  EXPECT_THAT(sh("utest_report merge parts/1 parts/3 parts/3 --out out"),
              Refuses("lacks shard 2 of 3"));
  EXPECT_THAT(read("out/junit.xml"), HasSubstr("lacks shard 2 of 3"));
  run_into("other_driver", "good --shard 2/3", "", "$NEW_MOCK");
  EXPECT_THAT(sh("utest_report merge parts/[13] other_driver"), Refuses("mixed driver builds"));
  run_into("other_seed", "good --shard 2/3 --seed 2");
  EXPECT_THAT(sh("utest_report merge parts/[13] other_seed"), Refuses("mixed settings"));
  run_into("other_tests", "good.a --shard 2/3");
  EXPECT_THAT(sh("utest_report merge parts/[13] other_tests"), Refuses("selected different tests"));
  run_into("killed", "fault.kill_run");
  EXPECT_THAT(sh("utest_report merge killed"), Refuses("unfinished"));
}

TEST_F(ReportTool, AMergeDoesNotHideAFailure) {
  run_into("bad", "good.variable", "FIXTURE_FAULTS=no_op");
  run_into("fine", "good.variable");
  EXPECT_THAT(sh("utest_report merge bad fine"), Exits(1));
  EXPECT_THAT(sh("utest_report merge fine bad"), Exits(1));
}

TEST_F(ReportTool, AttachmentsComeOnlyFromTheRunsOwnFolder) {
  run_into("run", "odd.wrong_picture");
  write("secret.png", "secret");
  ASSERT_THAT(sh("sed -i 's|attachments/[^\"]*/actual.png|attachments/../../secret.png|' "
                 "run/results.jsonl"),
              Exits(0));
  ASSERT_THAT(sh("utest_report merge run --out out"), Exits(1));
  EXPECT_EQ(record("odd.wrong_picture").attachments.size(), 2U);
}

TEST_F(ReportTool, FailuresCanBeRunAgain) {
  write("base.csv", "fault.no_op,Fail");
  run_into("run", "good fault.no_op fault.segfault --baseline base.csv");
  EXPECT_EQ(sh("utest_report failures --news run").out, "fault.segfault\n");
  ASSERT_THAT(sh("utest_report failures run >again"), Exits(0));
  EXPECT_THAT(fixture("@again"), Prints(1, "0 passed, 2 failed"));
}

TEST_F(ReportTool, CompareNamesEachKindOfChange) {
  run_into("old", "good");
  run_into("new", "good --exclude good.c", "FIXTURE_FAULTS=no_op MOCK_FAULT=no_fp64", "$NEW_MOCK");
  const Finished worse = sh("utest_report compare old new");
  EXPECT_THAT(
      worse,
      Prints(1, "  regressions:\n    good.variable: pass -> fail (wrong_value[fault=no_op])\n"));
  EXPECT_THAT(worse.out,
              AllOf(HasSubstr("  now skipped:\n    good.fp64: pass -> skip (needs cl_khr_fp64)\n"),
                    HasSubstr("  vanished:\n    good.c\n")));
  EXPECT_THAT(sh("utest_report compare new old"), Prints(0, "  fixes:\n    good.variable"));
}

TEST_F(ReportTool, CompareFindsSlowBenchmarks) {
  run_into("old", "--bench", "FIXTURE_MS=10");
  run_into("new", "--bench", "FIXTURE_MS=12");
  EXPECT_THAT(sh("utest_report compare old new"),
              Prints(1, "timed.frame: 10 -> 12 ms, 20% more time"));
  EXPECT_THAT(sh("utest_report compare old new --slowdown 25"), Exits(0));
  EXPECT_THAT(sh("utest_report compare new old"), Exits(0));
}

}  // namespace
}  // namespace utest
