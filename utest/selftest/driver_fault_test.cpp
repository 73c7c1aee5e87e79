// Whatever a driver does, the runner reports it rightly and goes on.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

struct Fault {
  const char* test;
  Status status;
  const char* symptom;
  const char* message;
};

void PrintTo(const Fault& fault, std::ostream* stream) {
  *stream << fault.test;
}

class OneFault : public ShellTest, public testing::WithParamInterface<Fault> {};

TEST_P(OneFault, IsReportedAndTheRunGoesOn) {
  const Fault& fault = GetParam();
  const Finished run =
      fixture(std::string("-j1 --timeout 2 good.a good.b odd.random ") + fault.test);
  EXPECT_THAT(run, Prints(1, std::string(fault.test) + "()    [FAILED]\n"));
  EXPECT_THAT(run.out, EndsWith("\n3 passed, 1 failed, 0 skipped\n"));
  const TestRecord failure = record(fault.test);
  EXPECT_EQ(failure.status, fault.status);
  EXPECT_EQ(failure.symptom, fault.symptom);
  EXPECT_THAT(failure.message, HasSubstr(fault.message));
  EXPECT_EQ(failure.repeats, true);
  EXPECT_TRUE(std::filesystem::is_empty(path("tmp")));
}

INSTANTIATE_TEST_SUITE_P(
    Mock, OneFault,
    testing::Values(
        Fault{"fault.wrong_byte", Status::fail, "wrong_value",
              "1 of 4 values of the sums is wrong"},
        Fault{"fault.overrun", Status::fail, "guard_damaged",
              "wrote 4 bytes after a buffer of 16 bytes"},
        Fault{"fault.underrun", Status::fail, "guard_damaged", "offset -4"},
        Fault{"fault.no_op", Status::fail, "wrong_value", "as if never written"},
        Fault{"fault.segfault", Status::crash, "crash",
              "(Segmentation fault) in clEnqueueNDRangeKernel"},
        Fault{"fault.exit", Status::crash, "early_exit",
              "exited with status 0 in clEnqueueNDRangeKernel"},
        Fault{"fault.hang", Status::timeout, "timeout",
              "no progress for 2 s in clEnqueueNDRangeKernel"},
        Fault{"fault.endless_flood", Status::timeout, "timeout", "no progress"},
        Fault{"fault.build_error", Status::fail, "build_failure", "the mock does not like this"},
        Fault{"fault.no_memory", Status::fail, "out_of_resources:clEnqueueNDRangeKernel",
              "CL_OUT_OF_RESOURCES"},
        Fault{"odd.no_checks", Status::fail, "no_checks", "the test made no check"},
        Fault{"odd.throws", Status::fail, "exception", "out of cheese"},
        Fault{"odd.fails_then_skips", Status::fail, "assertion", "does not hold: it holds"}));

using DriverFault = ShellTest;

TEST_F(DriverFault, AFailureExplainsItselfAndItsCommandRepeatsIt) {
  ASSERT_THAT(
      fixture("good.variable --seed 7 --level full", "FIXTURE_FAULTS='fine wrong_byte no_op'"),
      Exits(1));
  const TestRecord failure = record("good.variable");
  EXPECT_EQ(failure.symptom, "wrong_value[fault=no_op|fault=wrong_byte]");
  EXPECT_THAT(failure.message, AllOf(HasSubstr("index 3"), HasSubstr("41 (0x00000029)"),
                                     HasSubstr("297 (0x00000129)"), HasSubstr("typed_tests.cpp:"),
                                     HasSubstr(failure.rerun)));
  EXPECT_THAT(failure.rerun, AllOf(HasSubstr("--subcase fault=wrong_byte"),
                                   EndsWith("--device mock-toy --level full --seed 7")));
  const Finished again = sh("FIXTURE_FAULTS='fine wrong_byte no_op' " + failure.rerun);
  EXPECT_THAT(again, Prints(1, "297 (0x00000129)"));
  EXPECT_THAT(again.out, Not(HasSubstr("no_op")));
}

TEST_F(DriverFault, ACrashKeepsEarlierFindingsAndTheDriversLastWords) {
  ASSERT_THAT(fixture("good.variable", "FIXTURE_FAULTS='wrong_byte segfault'"),
              Prints(1, "| last words"));
  EXPECT_EQ(record("good.variable").symptom, "crash[fault=segfault] wrong_value[fault=wrong_byte]");
}

TEST_F(DriverFault, AFloodOfOutputIsCappedAndStaysWithItsTest) {
  ASSERT_THAT(fixture("-j1 fault.flood good.a"), Exits(0));
  EXPECT_THAT(record("fault.flood").output, HasSubstr("bytes left out"));
  EXPECT_LT(record("fault.flood").output.size(), 10'000U);
  EXPECT_EQ(record("good.a").output, "");
}

TEST_F(DriverFault, AFailureThatDoesNotRepeatStaysOneAndNamesTheEarlierTests) {
  EXPECT_THAT(fixture("-j1 fault.damage_process good.a"), Prints(1, "(did not repeat)"));
  const TestRecord victim = record("good.a");
  EXPECT_EQ(victim.status, Status::fail);
  EXPECT_EQ(victim.repeats, false);
  EXPECT_THAT(victim.message, HasSubstr("ran after fault.damage_process"));
}

TEST_F(DriverFault, LackOfResourcesIsExcusedIfTheTestPassesAlone) {
  EXPECT_THAT(fixture("fault.no_memory_once good.a"), Prints(0, "2 passed, 0 failed"));
}

TEST_F(DriverFault, ALostDeviceEndsTheRunWhichCanBeResumed) {
  EXPECT_THAT(fixture("-j1 fault.lose_device good"), Refuses("mock-toy is lost"));
  EXPECT_EQ(results().tests().size(), 1U);
  EXPECT_FALSE(results().end.complete);
  std::filesystem::remove(path("lost"));
  EXPECT_THAT(fixture("-j1 fault.lose_device good --resume"), Prints(1, "5 passed, 1 failed"));
}

TEST_F(DriverFault, ACrashHangOrExitDuringDiscoveryIsStatus2) {
  EXPECT_THAT(fixture("good", "MOCK_FAULT=discovery_segfault"),
              Refuses("Segmentation fault) in clGetPlatformIDs"));
  EXPECT_THAT(fixture("good --timeout 1", "MOCK_FAULT=discovery_hang"), Refuses("no progress"));
  EXPECT_THAT(fixture("good", "MOCK_FAULT=discovery_exit"), Refuses("exited with status 0"));
}

TEST_F(DriverFault, ADriverThatCrashesOnLoadLetsTheOthersRun) {
  const Finished run =
      fixture("good --icd \"$NEW_MOCK\"", "MOCK_FAULT='discovery_segfault only_in_2'");
  EXPECT_THAT(run, Refuses("libmock_driver_2.so: the process died"));
  EXPECT_THAT(run.out, EndsWith("5 passed, 0 failed, 0 skipped\n"));
}

TEST_F(DriverFault, TheBlameForABatchThatDoesNotBuildLandsOnOneTest) {
  EXPECT_THAT(fixture("batch.mixed --timeout 1"), Prints(1, "5 passed, 3 failed"));
  EXPECT_EQ(record("batch.mixed.build_error").status, Status::fail);
  EXPECT_EQ(record("batch.mixed.build_segfault").status, Status::crash);
  EXPECT_EQ(record("batch.mixed.build_hang").status, Status::timeout);
  EXPECT_THAT(fixture("batch.large"), Prints(1, "though each half of it builds"));
}

TEST_F(DriverFault, EachSmokeTestFailsOnItsOwnFault) {
  const std::map<std::string, std::string> test_by_fault = {
      {"bad_query", "smoke.platform"}, {"no_context", "smoke.context"},
      {"no_read", "smoke.buffer"},     {"build_error", "smoke.build"},
      {"no_op", "smoke.launch"},       {"at_exit_segfault", "smoke.clean_exit"}};
  for (const auto& [fault, test] : test_by_fault) {
    const Finished run = sh("MOCK_FAULT=" + fault + " utest_run --icd \"$MOCK\" smoke");
    EXPECT_THAT(run, Prints(1, test + "()    [FAILED]"));
    EXPECT_EQ(run.out.find("()    [FAILED]"), run.out.find(test) + test.size()) << run;
  }
  EXPECT_THAT(sh("utest_run --icd \"$MOCK\" smoke"), Prints(0, "6 passed"));
}

TEST_F(DriverFault, ABrokenBasicStepIsExplainedOnceAndNotTriedAgain) {
  const Finished run = fixture("good odd.random", "MOCK_FAULT=segfault");
  EXPECT_THAT(run, Prints(1, "1 passed, 5 failed"));
  EXPECT_EQ(occurrences(run.out, "the device cannot run a trivial kernel"), 1U) << run;
  EXPECT_EQ(record("good.c").symptom, "blocked");
}

TEST_F(DriverFault, TestsRunWithoutFrontGuardsWhereSubBuffersAreBroken) {
  const Finished run = fixture("good fault.overrun", "MOCK_FAULT=sub_buffer_segfault");
  EXPECT_THAT(run, Prints(1, "5 passed, 1 failed"));
  EXPECT_THAT(run.err, HasSubstr("cannot use a sub-buffer"));
}

TEST_F(DriverFault, AHangAtExitCostsNoResult) {
  const Finished run = fixture("good.a --timeout 2", "MOCK_FAULT=at_exit_hang");
  EXPECT_THAT(run, Prints(0, "1 passed"));
  EXPECT_THAT(run.err, HasSubstr("after the last test"));
}

TEST_F(DriverFault, AnExitInProcessIsNoSuccess) {
  EXPECT_THAT(fixture("fault.exit --in-process"), Exits(1));
}

/// Starts a run that hangs, signals it once its worker has stalled, and waits for that worker to
/// go.
constexpr const char* signal_hung_run = R"(
  set -m
  utest_fixture --icd "$MOCK" -j1 --out out classic.starts_clean fault.hang good.a &
  until compgen -G 'hanging.*' >worker; do sleep 0.05; done
  kill -$SIGNAL $!; wait $!; status=$?
  timeout 20 bash -c "while grep -qs '^State:.[^Z]' /proc/$(cut -d. -f2 worker)/status; do sleep 0.05; done" || exit 99
  exit $status)";

TEST_F(DriverFault, CtrlCEndsTheWorkersAndPrintsWhatFinished) {
  const Finished run = sh(std::string("SIGNAL=INT") + signal_hung_run);
  EXPECT_THAT(run, Prints(130, "The run is incomplete.\n1 passed, 0 failed, 0 skipped\n"));
  EXPECT_TRUE(std::filesystem::is_empty(path("tmp")));
}

TEST_F(DriverFault, WorkersDieWithAKilledSupervisor) {
  EXPECT_THAT(sh(std::string("SIGNAL=KILL") + signal_hung_run), Exits(137));
  EXPECT_EQ(record("classic.starts_clean").status, Status::pass);
}

}  // namespace
}  // namespace utest
