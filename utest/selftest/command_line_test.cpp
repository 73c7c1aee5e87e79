// The command line of utest_run, and its exit statuses.
#include "utest/harness/text.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class CommandLine : public ShellTest {
 protected:
  std::vector<std::string> list(const std::string& arguments) {
    const Finished run = sh("OCL_ICD_VENDORS=/nowhere utest_fixture " + arguments);
    EXPECT_THAT(run, Exits(0));
    return split(run.out, "\n");
  }
};

TEST_F(CommandLine, WhatCannotRunIsStatus2AndSaysWhatToDo) {
  EXPECT_THAT(sh("mkdir none; OCL_ICD_FILENAMES= OCL_ICD_VENDORS=none utest_run"),
              Refuses("Install your device's driver"));
  EXPECT_THAT(sh("utest_run --icd ./absent.so"), Refuses("Give --icd the path"));
  EXPECT_THAT(sh("echo text >text.so; utest_run --icd text.so"), Refuses("cannot load the driver"));
  EXPECT_THAT(sh("utest_run --icd libm.so.6"), Refuses("not an OpenCL driver"));
  EXPECT_THAT(fixture("good", "MOCK_FAULT=no_devices"), Refuses("offers no device"));
  EXPECT_THAT(fixture("good --device gpu"), Refuses("0  accelerator  Mock platform: Toy"));
  EXPECT_THAT(fixture("good --require fp64,images"), Refuses("lacks images,"));
  EXPECT_THAT(fixture("good --icd \"$NEW_MOCK\" --in-process"), Refuses("Choose it with --device"));
  EXPECT_THAT(fixture("good", "OCL_KERNEL_PATH=nowhere"), Refuses("no folder"));
  EXPECT_THAT(sh("utest_run convolv"), Refuses("Did you mean convolve?"));
  EXPECT_THAT(sh("utest_run skip_check"), Refuses("compiler_skip_check"));
  EXPECT_THAT(sh("utest_run smoke --exclude smok"), Refuses("Did you mean smoke?"));
  EXPECT_THAT(sh("utest_run smoke --exclude smoke"), Refuses("leaves no test"));
  EXPECT_THAT(sh("utest_run convolve.bench"), Refuses("Add --bench"));
  EXPECT_THAT(sh("utest_run @absent"), Refuses("cannot read absent"));
  EXPECT_THAT(sh("touch empty; utest_run @empty"), Refuses("names no test"));
  EXPECT_THAT(sh("utest_run --list >/dev/full"), Refuses("cannot write"));
  EXPECT_FALSE(exists("out"));
}

TEST_F(CommandLine, BadOptionsAreStatus2) {
  for (const char* options :
       {"--frobnicate", "--level fast", "--seed -1", "--seed 1x", "-j 0", "--timeout -1",
        "--timeout nan", "--shard 0/2", "--shard 3/2", "--shard 2", "--repeat 0", "--resume",
        "--update-baseline", "--out ''", "--baseline ''"}) {
    EXPECT_THAT(sh(std::string("utest_run ") + options), Refuses("--help")) << options;
  }
  EXPECT_THAT(sh("utest_run --help"), Prints(0, "Examples:"));
}

TEST_F(CommandLine, PatternsAreWholePartsOrGlobs) {
  EXPECT_THAT(list("--list good.a"), ElementsAre("good.a"));
  EXPECT_THAT(list("--list a"), ElementsAre("batch.mixed.a", "good.a"));
  EXPECT_THAT(list("--list mixed.b -c 'GOOD.c()'"), ElementsAre("batch.mixed.b", "good.c"));
  EXPECT_THAT(list("--list '*run'"),
              ElementsAre("fault.overrun", "fault.underrun", "fault.kill_run"));
  EXPECT_THAT(list("-l --exclude 'good.?' good"), ElementsAre("good.variable", "good.fp64"));
  write("names", "\xEF\xBB\xBFgood.b\r\n\r\n# a comment\r\n  Good.A  # another\r\n");
  EXPECT_THAT(list("--list @names"), ElementsAre("good.a", "good.b"));
}

TEST_F(CommandLine, TestsWithIssuesRunOnlyWhenAskedFor) {
  using testing::Contains;
  EXPECT_THAT(list("-l"), Not(Contains("classic.has_an_issue")));
  EXPECT_THAT(list("-l -n classic"), Not(Contains("classic.has_an_issue")));
  EXPECT_THAT(list("-la"), AllOf(Contains("classic.has_an_issue"), Contains("good.a")));
  EXPECT_THAT(list("-li"), ElementsAre("classic.has_an_issue"));
  EXPECT_THAT(list("-l has_an_issue"), ElementsAre("classic.has_an_issue"));
}

TEST_F(CommandLine, ShardsAreDisjointCompleteStableAndKeepBatchesWhole) {
  const std::vector<std::string> all = list("--list");
  for (const int count : {1, 2, 3, 7}) {
    std::vector<std::string> joined;
    for (int index = 1; index <= count; ++index) {
      const std::string option =
          "--list --shard " + std::to_string(index) + "/" + std::to_string(count);
      const std::vector<std::string> shard = list(option);
      joined.insert(joined.end(), shard.begin(), shard.end());

      const std::string with_more = sh("FIXTURE_EMPTY_TESTS=700 utest_fixture " + option).out;
      std::vector<std::string> old_tests = split(with_more, "\n");
      const std::size_t added =
          std::erase_if(old_tests, [](const auto& name) { return name.starts_with("empty"); });
      EXPECT_EQ(old_tests, shard);
      EXPECT_NEAR(added, 700.0 / count, 210.0 / count);
      EXPECT_THAT(occurrences(with_more, "batch.mixed."), testing::AnyOf(0U, 8U));
    }
    EXPECT_THAT(joined, testing::UnorderedElementsAreArray(all));
  }
}

TEST_F(CommandLine, ASkipIsNeverAPass) {
  EXPECT_THAT(fixture("odd.skip"), Prints(77, "odd.skip()    [SKIPPED]\n  needs image support\n"));
  EXPECT_THAT(fixture("odd.too_new_a_call"), Prints(77, "needs OpenCL 2.0"));
  EXPECT_THAT(fixture("odd.skip good.a"), Prints(0, "good.a()    [SUCCESS]\n"));
}

TEST_F(CommandLine, DataDependsOnlyOnSeedLevelNameAndSubcase) {
  const auto data = [&](const std::string& arguments) {
    EXPECT_THAT(fixture("odd.random " + arguments), Exits(0));
    return record("odd.random").notes;
  };
  const std::vector<std::string> plain = data("");
  ASSERT_EQ(plain.size(), 2U);
  EXPECT_EQ(data("good -j1"), plain);
  EXPECT_EQ(data("--in-process"), plain);
  EXPECT_THAT(data("--subcase part=2"), ElementsAre(plain[1]));
  EXPECT_NE(data("--seed 2"), plain);
  EXPECT_NE(data("--level full"), plain);
  EXPECT_THAT(fixture("odd.random --subcase part=3"), Refuses("odd.random has no subcase part=3"));
}

TEST_F(CommandLine, ProgressKeepsASlowTestAlive) {
  EXPECT_THAT(fixture("odd.slow_but_alive odd.captures_output --timeout 1.5"), Exits(0));
}

TEST_F(CommandLine, EachWorkerHasItsOwnKernelCache) {
  const std::string users = "POCL_CACHE_DIR=own";
  ASSERT_THAT(fixture("-j2 pair", users), Exits(0));
  EXPECT_NE(read("first"), read("second"));
  EXPECT_THAT(read("first"), HasSubstr("/ocl-utest-"));
  ASSERT_THAT(fixture("-j2 pair --keep-cache", users), Exits(0));
  EXPECT_EQ(read("first"), "own");
}

TEST_F(CommandLine, EitherKindOfLoaderIsToldWhichDriverToLoad) {
  EXPECT_THAT(fixture("odd.vendors_folder"), Exits(0));
}

TEST_F(CommandLine, RepeatAndMaxFailures) {
  ASSERT_THAT(fixture("good.a --repeat 5"), Exits(0));
  EXPECT_EQ(record("good.a").checks, 20U);
  EXPECT_THAT(fixture("fault.damage_process --repeat 5"), Prints(1, "1 good run"));
  EXPECT_THAT(fixture("-j1 fault.wrong_byte fault.no_op good --max-failures 1"),
              Prints(1, "incomplete.\n0 passed, 1 failed"));
}

TEST_F(CommandLine, TwoBuildsOfOneDriverRunSideBySide) {
  const Finished run = fixture("good.a --icd \"$NEW_MOCK\"", "MOCK_FAULT='wrong_byte only_in_2'");
  EXPECT_THAT(run, Prints(1, "1 passed, 1 failed"));
  const Results both = results();
  ASSERT_EQ(both.devices().size(), 2U);
  EXPECT_NE(both.devices()[0].build_id, both.devices()[1].build_id);
  EXPECT_THAT(both.devices()[1].library, EndsWith("libmock_driver_2.so"));
  EXPECT_THAT(sh("MOCK_FAULT='wrong_byte only_in_2' " + both.find("mock-toy-2", "good.a")->rerun),
              Prints(1, "0 passed, 1 failed"));
}

TEST_F(CommandLine, DevicesAreListedAndSelected) {
  const std::string both =
      R"(utest_run --list-devices --icd "$MOCK" --icd "$NEW_MOCK" --icd "$MOCK" )";
  EXPECT_EQ(occurrences(sh(both + "--device TOY").out, "Mock platform"), 2U);
  EXPECT_EQ(sh(both + "--device 1").out, "1    Mock platform  |  Toy  |  2  |  accelerator\n");
  EXPECT_THAT(sh(both + "-v --device accelerator"), Prints(0, "cl_khr_fp64"));
}

TEST_F(CommandLine, ClassicTestsStartCleanAndShowTheirValues) {
  EXPECT_THAT(fixture("classic -j1"), Prints(1, "2 passed, 3 failed, 1 skipped"));
  EXPECT_THAT(
      record("classic.asserts_midway").message,
      AllOf(HasSubstr("[2] == 77"), HasSubstr("4 (0x00000004)"), HasSubstr("classic_tests.cpp:")));
  EXPECT_EQ(record("classic.starts_clean").status, Status::pass);
  EXPECT_THAT(record("classic.failed_call").message,
              HasSubstr("clSetKernelArg failed with CL_INVALID_ARG_INDEX"));
  EXPECT_EQ(record("classic.returns_after_probe").message, "needs cl_khr_fp16");
  EXPECT_EQ(record("classic.does_nothing").symptom, "no_checks");
}

TEST_F(CommandLine, TheSummaryListsExtensionsThatNoTestCovers) {
  EXPECT_THAT(
      fixture("good", "MOCK_FAULT=every_feature"),
      Prints(0, "no test covers:\n    cl_khr_extended_bit_ops cl_khr_integer_dot_product\n"));
  EXPECT_THAT(results().devices().at(0).untested_extensions, Not(testing::Contains("cl_khr_fp64")));
  EXPECT_THAT(read("out/report.html"), HasSubstr(R"("untested":["cl_khr_extended_bit_ops",)"));
  EXPECT_THAT(fixture("good").out, Not(HasSubstr("no test covers")));
}

TEST_F(CommandLine, GdbStopsInTheTestAndInTheDriver) {
  const Finished run =
      sh(R"(gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break asserts_midway' \
      -ex 'break mock::run_kernel' -ex run -ex continue -ex backtrace \
      --args utest_fixture --icd "$MOCK" --in-process asserts_midway)");
  EXPECT_THAT(run.out, AllOf(HasSubstr("Breakpoint 1, "), HasSubstr("in mock::run_kernel"),
                             HasSubstr("clEnqueueNDRangeKernel")))
      << run;
}

TEST_F(CommandLine, ProgramsLinkNoSharedCxxOrOpenClLibrary) {
  const Finished run = sh("readelf -d $(command -v utest_run utest_apply) | grep NEEDED");
  EXPECT_THAT(run, Prints(0, "libpng"));
  EXPECT_THAT(run.out, Not(testing::ContainsRegex("stdc|gcc_s|fmt|pugi|OpenCL")));
}

}  // namespace
}  // namespace utest
