// --out and --resume: nothing that finished is lost or repeated.
#include "utest/report/results_file.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

using Resume = ShellTest;

TEST_F(Resume, RecordsSayWhatWasTested) {
  ASSERT_THAT(fixture("good.a --seed 9"), Exits(0));
  const std::string lines = read("out/results.jsonl");
  EXPECT_THAT(lines, testing::StartsWith(R"({"type":"run","format":1,"version":")"));
  EXPECT_THAT(lines, HasSubstr("\n"
                               R"({"type":"start","device":"mock-toy","name":"good.a"})"
                               "\n"));
  EXPECT_THAT(lines, EndsWith(R"({"type":"end","complete":true})"
                              "\n"));
  const Results run = results();
  EXPECT_EQ(run.runs.at(0).seed, 9U);
  EXPECT_THAT(run.runs[0].argv, testing::Contains("good.a"));
  EXPECT_EQ(run.runs[0].system + "\n", sh("uname -srm").out);
  EXPECT_THAT(sh("readelf -n \"$MOCK\"").out,
              HasSubstr("Build ID: " + run.devices().at(0).build_id + "\n"));
}

TEST_F(Resume, AfterAKillTheTestInFlightRunsAloneAndFirst) {
  const std::string run = "-j1 starts_clean fault.kill_run_once good.a --resume";
  ASSERT_THAT(fixture(run), Exits(137));
  ASSERT_THAT(sh(R"(printf '{"type":"test","dev' >>out/results.jsonl)"), Exits(0));  // A torn line.
  const Finished resumed = fixture(run);
  EXPECT_THAT(resumed, Prints(0, "3 passed, 0 failed"));
  EXPECT_THAT(resumed.out, Not(HasSubstr("starts_clean()")));
  EXPECT_THAT(read("out/results.jsonl"),
              HasSubstr(R"("name":"fault.kill_run_once","suspect":true)"));
  EXPECT_TRUE(results().end.complete);
  EXPECT_THAT(fixture(run), Prints(0, "Running 0 tests"));
}

TEST_F(Resume, ATestThatTakesTheMachineDownTwiceIsRecordedAndLeft) {
  const std::string run = "-j1 fault.kill_run good.a --resume";
  ASSERT_THAT(fixture(run), Exits(137));
  ASSERT_THAT(fixture(run), Exits(137));
  EXPECT_THAT(fixture(run), Prints(1, "1 passed, 1 failed"));
  EXPECT_EQ(record("fault.kill_run").status, Status::crash);
}

TEST_F(Resume, RefusesOtherSettingsOrAnotherDriverAndChangesNothing) {
  ASSERT_THAT(fixture("good.a"), Exits(0));
  const std::string before = read("out/results.jsonl");
  EXPECT_THAT(fixture("good --resume --seed 2"), Refuses("began with --seed '1'"));
  EXPECT_THAT(fixture("good --resume --level full"), Refuses("began with --level 'quick'"));
  EXPECT_THAT(fixture("good --resume --shard 1/2"), Refuses("began with --shard"));
  EXPECT_THAT(sh("utest_fixture --icd \"$NEW_MOCK\" --out out good --resume"),
              Refuses("had the driver 1"));
  EXPECT_EQ(read("out/results.jsonl"), before);
}

TEST_F(Resume, ANewRunKeepsTheEarlierResults) {
  ASSERT_THAT(fixture("odd.wrong_picture"), Exits(1));
  const std::string before = read("out/results.jsonl");
  EXPECT_THAT(fixture("good.a").err, HasSubstr("the earlier results are now in out/earlier/1"));
  ASSERT_THAT(fixture("good.b"), Exits(0));
  EXPECT_EQ(read("out/earlier/1/results.jsonl"), before);
  EXPECT_TRUE(exists("out/earlier/1/attachments/mock-toy/odd.wrong_picture/actual.png"));
  EXPECT_TRUE(exists("out/earlier/2/junit.xml"));
}

TEST_F(Resume, TwoRunsCannotShareAFolder) {
  EXPECT_THAT(sh("mkdir out; flock out utest_fixture --icd \"$MOCK\" --out out good"),
              Refuses("another run"));
}

TEST_F(Resume, AFullDiskIsStatus2AndTheRunCanBeFinished) {
  const std::string run =
      "FIXTURE_EMPTY_TESTS=200 utest_fixture --icd \"$MOCK\" --out out 'empty*' --resume";
  EXPECT_THAT(sh("(ulimit -f 8; " + run + " >/dev/null)"),
              Refuses("cannot write out/results.jsonl"));
  EXPECT_THAT(sh(run), Prints(0, "\n200 passed"));
  EXPECT_THAT(sh("touch file; utest_fixture --icd \"$MOCK\" --out file good"),
              Refuses("cannot make the folder"));
}

TEST_F(Resume, ReadersIgnoreWhatTheyDoNotKnowButNotDamage) {
  const std::string head =
      R"({"type":"run","format":1,"version":"0.1.0","commit":"c","level":"quick","seed":1,"mood":"calm"})"
      "\n"
      R"({"type":"device","id":"d"})"
      "\r\n\n"
      R"({"type":"weather"})"
      "\n";
  const std::string test = R"({"type":"test","device":"d","name":"a.b","status":"fail"})"
                           "\n";
  write("out/results.jsonl", head + test + "{\"torn");
  EXPECT_EQ(record("a.b").verdict, Verdict::new_failure);
  write("out/results.jsonl", head + "{\"torn\n" + test);
  EXPECT_THAT(sh("utest_report merge out"), Refuses("results.jsonl:5: this is not a line of JSON"));
  write("out/results.jsonl", R"({"type":"run","format":2})");
  EXPECT_THAT(sh("utest_report merge out"), Refuses("needs a newer release"));
}

}  // namespace
}  // namespace utest
