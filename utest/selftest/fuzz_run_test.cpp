// The fuzz group on a real driver, whose compiler gets planted faults.
#include <algorithm>

#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class FuzzRun : public ShellTest {
 protected:
  /// Every `old_text` in a program becomes `new_text`.
  Finished run_with(const std::string& old_text, const std::string& new_text,
                    const std::string& arguments) {
    return sh("LD_PRELOAD=$SHIM SHIM_REPLACE='" + old_text + "' SHIM_WITH='" + new_text +
              "' utest_run --device 0 -j1 --level minimal --out out " + arguments);
  }

  /// The failures that come with a reduced kernel.
  std::vector<TestRecord> reduced() {
    const Results all = results();
    std::vector<TestRecord> records;
    std::ranges::copy_if(all.tests(), std::back_inserter(records),
                         [](const TestRecord& test) { return !test.attachments.empty(); });
    return records;
  }

  void expect_reduced_to(Status status, const std::string& text) {
    const std::vector<TestRecord> records = reduced();
    ASSERT_FALSE(records.empty());
    EXPECT_EQ(records[0].status, status);
    const std::string kernel = read("out/" + records[0].attachments.back());
    EXPECT_THAT(kernel, HasSubstr(text));
    EXPECT_THAT(read("out/" + records[0].reproducer), HasSubstr("clBuildProgram"));
    EXPECT_LE(occurrences(kernel, "\n"), 12) << kernel;
  }
};

TEST_F(FuzzRun, ReducesAWrongResult) {
  EXPECT_THAT(run_with(" += ", " -= ", "fuzz.control.0"), Prints(1, "kernel void k("));
  expect_reduced_to(Status::fail, " += ");
}

TEST_F(FuzzRun, ReducesAFailedBuild) {
  EXPECT_THAT(run_with("for (", "far (", "fuzz.control.0"), Prints(1, "did not build"));
  expect_reduced_to(Status::fail, "for (");
}

TEST_F(FuzzRun, ReducesACrash) {
  EXPECT_THAT(run_with("atomic_", "*(volatile global int*)8 = 0; atomic_", "fuzz.atomics.0"),
              Exits(1));
  expect_reduced_to(Status::crash, "atomic_");
}

TEST_F(FuzzRun, DoesNotReduceWhatTheBaselineExcuses) {
  const std::string arguments = "fuzz.control.0 --baseline known.csv";
  EXPECT_THAT(run_with(" += ", " -= ", arguments + " --update-baseline"), Exits(0));
  EXPECT_THAT(read("known.csv"), HasSubstr("fuzz.control.0,Fail,wrong_value"));
  EXPECT_THAT(run_with(" += ", " -= ", arguments), Exits(0));
  EXPECT_THAT(reduced(), IsEmpty());
}

TEST_F(FuzzRun, ReportsOneKernelOnce) {
  // Every program fails, in two families, and each reduces to the empty kernel.
  EXPECT_THAT(run_with("in, uint n)", "in, n n)", "fuzz.control.0 fuzz.atomics.0"), Exits(1));
  EXPECT_EQ(reduced().size(), 1);
}

TEST_F(FuzzRun, ACampaignFinishesTheFixedSeedsAndSaysHowToGoOn) {
  const Finished run =
      sh("utest_run --device 0 -j1 --level minimal fuzz.floats.0 --duration 0.001s");
  EXPECT_THAT(run, Prints(0, "1 passed"));
  EXPECT_THAT(run.err, AllOf(HasSubstr("2 programs, 0 failed"), HasSubstr("--seed 2 ")));
}

TEST_F(FuzzRun, RefusesAWrongDuration) {
  for (const std::string time : {"8", "0s", "-1h", "nanm", "h", "1y"})
    EXPECT_THAT(sh("utest_run fuzz --duration=" + time), Refuses("such as 90s"));
  EXPECT_THAT(sh("utest_run smoke --duration 1m"), Refuses("for the fuzz group"));
}

TEST_F(FuzzRun, RunsOnlyWhenNamed) {
  EXPECT_THAT(sh("utest_run --list").out, Not(HasSubstr("fuzz.")));
  EXPECT_THAT(sh("utest_run --list fuzz"), Prints(0, "fuzz.barriers.0"));
}

}  // namespace
}  // namespace utest
