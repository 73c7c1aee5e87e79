// Every outcome of comparing a result with a baseline, and --update-baseline.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class BaselineTest : public ShellTest {
 protected:
  /// Runs good.variable, whose subcases are `faults`.
  Finished against(const std::string& baseline, const std::string& faults,
                   const std::string& more = "") {
    write("base.csv", baseline);
    return fixture("good.variable --baseline base.csv " + more, "FIXTURE_FAULTS='" + faults + "'");
  }
  Verdict verdict() { return record("good.variable").verdict; }
};

TEST_F(BaselineTest, AKnownFailureIsCountedAndStaysAFailureInTheRecords) {
  const Finished run = against("# The adder\n# drops a carry.\ngood.variable,Fail\n", "wrong_byte");
  EXPECT_THAT(run, Prints(0, "known driver bug: The adder drops a carry.\n"));
  EXPECT_THAT(run.out, EndsWith("1 known driver bug met, as the baseline expects; no news.\n"
                                "0 passed, 1 failed, 0 skipped\n"));
  EXPECT_EQ(record("good.variable").status, Status::fail);
  EXPECT_THAT(against("good.variable,Crash,crash[fault=segfault]", "segfault"), Exits(0));
}

TEST_F(BaselineTest, ANewFailureIsNews) {
  EXPECT_THAT(against("good.a,Fail", "wrong_byte"), Exits(1));
  EXPECT_EQ(verdict(), Verdict::new_failure);
}

TEST_F(BaselineTest, AnotherStatusOrSymptomIsNews) {
  EXPECT_THAT(against("good.variable,Fail", "segfault"), Prints(1, "fails differently"));
  const std::string entry = "good.variable,Fail,wrong_value[fault=wrong_byte]";
  EXPECT_THAT(against(entry, "wrong_byte"), Exits(0));
  EXPECT_THAT(against(entry, "wrong_byte no_op"), Exits(1));
  EXPECT_EQ(verdict(), Verdict::changed_failure);
  write("base.csv", "odd.skip,Fail");
  EXPECT_THAT(fixture("odd.skip good.a --baseline base.csv"),
              Prints(1, "fails differently: odd.skip"));
}

TEST_F(BaselineTest, AFixIsNewsUnlessAllowed) {
  EXPECT_THAT(against("good.variable,Fail", ""), Prints(1, "now passes: good.variable"));
  EXPECT_THAT(against("good.variable,Fail", "", "--allow-fixes"),
              Prints(0, "now passes: good.variable"));
}

TEST_F(BaselineTest, OneSubcaseShowsNoFixAndNoChange) {
  const std::string entry = "good.variable,Fail,wrong_value[fault=no_op|fault=wrong_byte]";
  EXPECT_THAT(against(entry, "fine wrong_byte no_op", "--subcase fault=no_op"), Exits(0));
  EXPECT_THAT(against(entry, "fine wrong_byte no_op", "--subcase fault=fine"), Exits(0));
}

TEST_F(BaselineTest, AGlobNeedsASymptomAndExcusesOnlyThat) {
  EXPECT_THAT(against("\ngood.*,Fail", ""), Refuses("base.csv:2: a glob needs a symptom"));
  EXPECT_THAT(against("good.*,Fail,*", ""), Refuses("a glob needs a symptom"));
  EXPECT_THAT(against("good.*,Fail,wrong_value*", "no_op", "good.a"), Exits(0));
  EXPECT_THAT(against("good.*,Fail,wrong_value*", "overrun"), Exits(1));
}

TEST_F(BaselineTest, AFlakeMayHaveAnyOfItsStatuses) {
  for (const char* faults : {"", "segfault"})
    EXPECT_THAT(against("good.variable,Pass|Crash", faults), Exits(0));
  EXPECT_THAT(against("good.variable,Pass|Crash", "no_op"), Exits(1));
}

TEST_F(BaselineTest, AForbiddenTestDoesNotRun) {
  EXPECT_THAT(against("#! skip:\ngood.variable,Forbid  # It hangs the bus.", "kill_run", "good.a"),
              Prints(0, "the baseline forbids it: It hangs the bus."));
}

TEST_F(BaselineTest, ASkipForAnUnlistedReasonIsNews) {
  write("base.csv", "#! skip: needs image support\n");
  EXPECT_THAT(fixture("good odd.skip --baseline base.csv"), Exits(0));
  EXPECT_THAT(fixture("good odd.skip --baseline base.csv", "MOCK_FAULT=no_fp64"),
              Prints(1, "newly skipped: good.fp64"));
  write("base.csv", "");
  EXPECT_THAT(fixture("good --baseline base.csv", "MOCK_FAULT=no_fp64"), Exits(0));
}

TEST_F(BaselineTest, EntriesThatMatchNoTestAreReported) {
  const Finished run = against("good.a,Fail\ngood.gone,Fail\ngone.*,Crash,crash", "");
  EXPECT_THAT(run, Exits(0));
  EXPECT_THAT(run.err, AllOf(HasSubstr("base.csv:2: no test is named good.gone"),
                             HasSubstr("base.csv:3"), Not(HasSubstr("base.csv:1"))));
}

TEST_F(BaselineTest, AFolderIsPickedFromByDeviceAndLevel) {
  write("all/old.csv", "#! platform: mock*\n#! driver: 1\n#! level: quick\nfault.no_op,Fail");
  write("all/common.txt", "fault.wrong_byte,Fail");
  write("all/README.md", "This is no baseline.");
  const std::string run = "fault.no_op fault.wrong_byte --baseline all";
  EXPECT_THAT(fixture(run), Exits(0));
  EXPECT_THAT(fixture(run + " --level full"), Prints(1, "1 known driver bug"));
  EXPECT_THAT(fixture(run + " --icd \"$NEW_MOCK\""), Prints(1, "3 known driver bugs"));
}

TEST_F(BaselineTest, AFileAsPeopleSaveItMeansTheSame) {
  for (const char* text : {"\xEF\xBB\xBFgood.variable,Fail\r\n", "\n\n  GOOD.Variable , FAIL  \n",
                           "good.variable,Fail,,\r", "\"# a, b\",,\n\"good.variable\",\"Fail\"",
                           "good.variable,ExpectedFail,0.25"}) {
    EXPECT_THAT(against(text, "no_op"), Exits(0)) << text;
  }
  for (const char* text : {"good.variable;Fail", "good.variable,Broken", "good.variable",
                           "good.variable,Fail,Crash", "#! drivers: 1", "#! level: fast"}) {
    EXPECT_THAT(against(text, "no_op"), Refuses("base.csv:1: ")) << text;
  }
  EXPECT_THAT(fixture("good --baseline absent"), Refuses("cannot read absent"));
}

TEST_F(BaselineTest, AnUpdateWritesWhatHappenedAndKeepsTheComments) {
  write("base.csv",
        "# Fixed by now.\ngood.a,Fail\n\n"
        "# It changes.\nfault.segfault,Fail,wrong_value  # See the log.\n"
        "fault.no_op,Fail\nfault.hang,Timeout\ngood.b,Pass|Fail\n");
  const std::string run =
      "good.a good.b fault.segfault fault.no_op fault.overrun odd.skip --baseline base.csv";
  ASSERT_THAT(fixture(run + " --update-baseline"), Exits(0));
  const std::string updated =
      "# Fixed by now.\n\n"
      "# It changes.\nfault.segfault,Crash,crash  # See the log.\n"
      "fault.no_op,Fail,wrong_value\nfault.hang,Timeout\ngood.b,Pass|Fail\n\n"
      "#! skip: needs image support\n\n"
      "fault.overrun,Fail,guard_damaged\n";
  EXPECT_EQ(read("base.csv"), updated);
  EXPECT_THAT(fixture(run), Exits(0));
  ASSERT_THAT(fixture(run + " --update-baseline"), Exits(0));
  EXPECT_EQ(read("base.csv"), updated);
}

TEST_F(BaselineTest, AnUpdateGivesEachDeviceItsOwnFile) {
  const std::string run = "good.variable --icd \"$NEW_MOCK\" --baseline ";
  const std::string variables = "MOCK_FAULT=only_in_2 FIXTURE_FAULTS=no_op";
  EXPECT_THAT(fixture(run + "one.csv --update-baseline", variables), Refuses("several devices"));
  ASSERT_THAT(fixture(run + "all/ --update-baseline", variables), Exits(0));
  EXPECT_THAT(read("all/mock-toy-2.quick.csv"), HasSubstr("good.variable,Fail"));
  EXPECT_THAT(fixture(run + "all", variables), Prints(0, "1 known driver bug"));
}

TEST_F(BaselineTest, AnUpdateChangesEachEntryInTheFileThatHoldsIt) {
  ASSERT_THAT(sh("mkdir all"), Exits(0));
  const std::string header = "#! platform: *\n";
  write("all/a.csv", header + "#! level: quick\n");
  write("all/b.csv", header + "good.a,Fail\nfault.segfault,Fail,wrong_value\n");
  const std::string run = "good.a fault.segfault fault.no_op --baseline all";
  ASSERT_THAT(fixture(run + " --update-baseline"), Exits(0));
  EXPECT_EQ(read("all/a.csv"), header + "#! level: quick\n\nfault.no_op,Fail,wrong_value\n");
  EXPECT_EQ(read("all/b.csv"), header + "fault.segfault,Crash,crash\n");
  EXPECT_THAT(fixture(run), Exits(0));
}

TEST_F(BaselineTest, AnUnfinishedRunUpdatesNothing) {
  write("base.csv", "good.c,Fail\n");
  EXPECT_THAT(fixture("-j1 fault.lose_device good --baseline base.csv --update-baseline"),
              Exits(2));
  EXPECT_EQ(read("base.csv"), "good.c,Fail\n");
}

}  // namespace
}  // namespace utest
