// Reproducers build without warnings, fail on the faulty driver and pass on a right one.
#include "utest/harness/evidence.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

const std::string with_layer = "OPENCL_LAYERS=" UTEST_BUILD_DIR "/libfault_layer.so UTEST_FAULT=";

class Reproducer : public ShellTest {
 protected:
  /// Makes ./repro, away from the files that it reads.
  void compile(const std::string& test) {
    const std::string source = record(test).reproducer;
    ASSERT_THAT(source, testing::MatchesRegex("repro/[^/]+/" + test + "/repro.c"));
    ASSERT_THAT(sh("cc -Wall -Werror \"$PWD\"/out/" + source + " -o repro -lOpenCL"), Exits(0));
  }
  void edit(const std::string& test, const std::string& sed_script) {
    ASSERT_THAT(sh("sed -i '" + sed_script + "' out/" + record(test).reproducer), Exits(0));
    compile(test);
  }
  [[nodiscard]] Finished replay(const std::string& variables = "") const {
    return sh("mkdir -p elsewhere && cd elsewhere && " + variables + " ../repro 2>&1");
  }
  [[nodiscard]] std::string file_of(const std::string& test, const std::string& name) const {
    return read(std::filesystem::path("out/" + record(test).reproducer).replace_filename(name));
  }
  [[nodiscard]] std::string calls_of(const std::string& test) const {
    const std::string text = file_of(test, "repro.c");
    return text.substr(text.rfind("void replay"));
  }
};

struct Case {
  const char* fault;
  const char* test;
  const char* output;
};

void PrintTo(const Case& row, std::ostream* stream) {
  *stream << row.fault;
}

class MockReproducer : public Reproducer, public testing::WithParamInterface<Case> {};

TEST_P(MockReproducer, TellsTheDriversApart) {
  const Case& row = GetParam();
  const std::string fault = std::string("MOCK_FAULT=") + row.fault;
  ASSERT_THAT(fixture(std::string("--repro new --timeout 2 ") + row.test, fault), Exits(1));
  compile(row.test);
  EXPECT_THAT(replay(fault), Prints(1, row.output));
  EXPECT_THAT(replay(), Prints(0, "expected"));
}

INSTANTIATE_TEST_SUITE_P(Kinds, MockReproducer,
                         testing::Values(Case{"wrong_byte", "good.a", "expected 41 (0x29)"},
                                         Case{"overrun", "good.a", "4 of 4096 values are wrong"},
                                         Case{"no_memory", "good.a", "actual   -5"},
                                         Case{"build_error", "good.a", "does not like this"},
                                         Case{"segfault", "good.a", "Segmentation fault"},
                                         Case{"exit", "good.a", "called exit()"},
                                         Case{"hang", "good.a", "a hang"}));

class LayerReproducer : public Reproducer, public testing::WithParamInterface<Case> {};

TEST_P(LayerReproducer, TellsTheDriversApart) {
  const Case& row = GetParam();
  const Finished run = sh(with_layer + row.fault + " utest_run --device 0 --out out " + row.test);
  if (run.status == 77) GTEST_SKIP() << run;
  ASSERT_THAT(run, Exits(1));
  compile(row.test);
  EXPECT_THAT(replay(with_layer + row.fault), Prints(1, row.output));
  EXPECT_THAT(replay(), Prints(0, "The driver is right"));
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, LayerReproducer,
    testing::Values(
        Case{"argument_size_gives_wrong_code", "api.set_kernel_arg.error.large_size.float",
             "expected CL_INVALID_ARG_SIZE"},
        Case{"sub_buffer_offset_is_zero", "memory.info.offset", "actual   0"},
        Case{"image_map_ignores_first_row", "image.map_image.write.2d_array", "values are wrong"},
        Case{"image_fill_swaps_bgra", "image.fill_image.3d", "expected"},
        Case{"image_linear_is_nearest", "image.sample.repeat.linear.normalized.1d", ") to "},
        Case{"running_callback_comes_at_submission", "event.callback.state.running", "expected"},
        Case{"printf_ignores_left_flag", "printf.left.unsigned", "expected \""}));

TEST_F(Reproducer, OfABuiltInHasOneOverloadAndOneVector) {
  const std::string fault =
      R"(LD_PRELOAD="$SHIM" SHIM_REPLACE='const float4 result = exp(a);' SHIM_WITH='float4 result )"
      R"(= exp(a); if (a.z > 16 && a.z < 32) result.z = as_float(as_int(result.z) + 5);')";
  ASSERT_THAT(sh(fault + " utest_run --device 0 --out out math.exp.float"), Exits(1));
  compile("math.exp.float");
  EXPECT_EQ(occurrences(file_of("math.exp.float", "source_1.cl"), "exp("), 1);
  EXPECT_THAT(calls_of("math.exp.float"), Not(HasSubstr(".bin")));
  EXPECT_THAT(replay(fault), Prints(1, ") to "));
  EXPECT_THAT(replay(), Exits(0));
}

TEST_F(Reproducer, OfAClassicAssertionJudgesItsElement) {
  ASSERT_THAT(sh("utest_fixture --device 0 --out out asserts_midway"), Exits(1));
  compile("classic.asserts_midway");
  EXPECT_THAT(replay(), Prints(1, "expected 77 (0x4d)\nactual   4 (0x4)"));
}

TEST(AllowedRanges, LeaveOutAZeroThatIsTheOnlyWrongValue) {
  const auto is_true = [](const Value& value) { return value.as_signed() != 0; };
  std::vector<std::int64_t> ends;
  for (const auto& [low, high] : evidence::accepted_by(Value::of(1), is_true).spans)
    ends.insert(ends.end(), {low.as_signed(), high.as_signed()});
  EXPECT_THAT(ends, testing::ElementsAre(1, INT32_MAX, INT32_MIN, -1));
}

TEST_F(Reproducer, DoesNotTrustRangesThatHoldTheRejectedValue) {
  ASSERT_THAT(sh("utest_fixture --device 0 --out out asserts_midway"), Exits(1));
  edit("classic.asserts_midway", "/^  expect_value/s/RANGES(/&{0, 10}, /");
  EXPECT_THAT(replay(), Exits(3));
}

TEST_F(Reproducer, GivesNoVerdictOnANewResultOfASubnormalOperand) {
  const auto giving = [](const std::string& result) {
    return R"(LD_PRELOAD="$SHIM" SHIM_REPLACE='const float4 result = exp(a);' SHIM_WITH=')"
           "float4 result = exp(a); if (a.z != 0 && fabs(a.z) < FLT_MIN) result.z = " +
           result + ";'";
  };
  ASSERT_THAT(sh(giving("2") + " utest_run --device 0 --out out math.exp.float"), Exits(1));
  compile("math.exp.float");
  EXPECT_THAT(replay(giving("2")), Exits(1));
  EXPECT_THAT(replay(giving("3")), Exits(3));
  EXPECT_THAT(replay(), Exits(0));
}

TEST_F(Reproducer, JudgesAResultThatEqualsAnother) {
  const std::string fault =
      R"(LD_PRELOAD="$SHIM" SHIM_REPLACE='= sincos(' SHIM_WITH='= 1 + sincos(')";
  const std::string run = " utest_run --device 0 --out out math.sincos.float --subcase width=1";
  ASSERT_THAT(sh(fault + run + " --subcase space=private --input=0"), Exits(1));
  compile("math.sincos.float");
  EXPECT_THAT(replay(fault), Exits(1));
  EXPECT_THAT(replay(), Exits(0));
}

TEST_F(Reproducer, DoesNotTakeAnErrorForTheRepairOfACrash) {
  ASSERT_THAT(fixture("--repro new good.a", "MOCK_FAULT=abort"), Exits(1));
  compile("good.a");
  EXPECT_THAT(replay("MOCK_FAULT=no_memory"), Prints(3, "the error -5"));
}

TEST_F(Reproducer, WithoutAVerdictMakesEveryQuery) {
  ASSERT_THAT(sh("utest_run --icd \"$MOCK\" --out out api.device.ids.gpu"), Exits(1));
  compile("api.device.ids.gpu");
  EXPECT_THAT(replay(), Prints(3, "number_1: 01 00 00 00"));
}

TEST_F(Reproducer, WithoutAVerdictPointsToTheValue) {
  ASSERT_THAT(fixture("--repro new odd.asserts_on_a_sum"), Exits(1));
  compile("odd.asserts_on_a_sum");
  EXPECT_THAT(replay(), AllOf(Prints(3, "'sum' is in result_"), Prints(3, " at byte 4\n")));
}

TEST_F(Reproducer, GivesANativeKernelItsOwnHandles) {
  const std::string test = "api.native_kernel.error.count_without_wait_list";
  const Finished run = sh("utest_run --device 0 --repro all --out out " + test);
  if (run.status == 77) GTEST_SKIP() << run;
  compile(test);
  EXPECT_THAT(calls_of(test), testing::ContainsRegex(R"(memcpy\(host_. \+ 0, &buffer_)"));
}

TEST_F(Reproducer, AsksAnotherDeviceForItsLanguage) {
  const std::string test = "atomic.atomic_init.int";
  const Finished run = sh("utest_run --device 0 --repro all --out out " + test);
  if (run.status == 77) GTEST_SKIP() << run;
  edit(test, R"(s/define RECORDED_DEVICE "/&another /; )"
             R"(/^static void replay(void) {/,$s/-cl-std=CL.../-cl-std=CL3.1/)");
  EXPECT_THAT(replay(), testing::AnyOf(Exits(0), Exits(3)));
  edit(test, "s/-cl-std=CL3.1/-cl-std=CL9.9/");
  EXPECT_THAT(replay(), Prints(2, "the test asks for OpenCL C 9.9"));
}

TEST_F(Reproducer, SaysThatThereWasNoCompiler) {
  ASSERT_THAT(sh(R"sh(PATH=/nowhere "$(command -v utest_fixture)" --icd "$MOCK" --out out )sh"
                 "fault.wrong_byte"),
              Exits(1));
  EXPECT_THAT(file_of("fault.wrong_byte", "repro.c"), HasSubstr("There was no cc"));
}

TEST_F(Reproducer, OfAWrongStatusLeavesOutTheData) {
  ASSERT_THAT(fixture("--repro new fault.no_memory"), Exits(1));
  EXPECT_THAT(calls_of("fault.no_memory"), Not(HasSubstr("clEnqueueWriteBuffer")));
}

TEST_F(Reproducer, OfACrashHasItsSignalAndBacktrace) {
  ASSERT_THAT(fixture("--repro new good.a", "MOCK_FAULT=abort"), Exits(1));
  EXPECT_THAT(file_of("good.a", "backtrace.txt"),
              AllOf(HasSubstr("signal 6"), HasSubstr("libmock_driver_1.so")));
}

TEST_F(Reproducer, DoesNotBlameARightDriverForWritesThroughFaultyMappings) {
  const std::string test = "memory.map_buffer.adjacent_writes";
  ASSERT_THAT(sh(with_layer + "map_drops_odd_offset utest_run --device 0 --out out " + test),
              Exits(1));
  compile(test);
  EXPECT_THAT(replay(), testing::AnyOf(Exits(0), Exits(3)));
}

TEST_F(Reproducer, GivesNoVerdictOnACheckThatItCannotRepeat) {
  ASSERT_THAT(fixture("--repro new odd.fails_then_skips"), Exits(1));
  compile("odd.fails_then_skips");
  EXPECT_THAT(replay(), Prints(3, "this does not hold: it holds"));
}

TEST_F(Reproducer, OfAPassingTestFailsOnAFaultyDriver) {
  ASSERT_THAT(fixture("--repro all good.a"), Exits(0));
  compile("good.a");
  EXPECT_THAT(replay(), Exits(0));
  EXPECT_THAT(replay("MOCK_FAULT=wrong_byte"), Exits(1));
  EXPECT_THAT(sh("./repro \"$NEW_MOCK\""), Exits(0));
  EXPECT_THAT(sh("./repro no_such_device"), Refuses("no such OpenCL device"));
}

TEST_F(Reproducer, KeepsADriversTextAsText) {
  ASSERT_THAT(fixture("--repro new good.a", "MOCK_FAULT='hostile_names wrong_byte'"), Exits(1));
  compile("good.a");
}

TEST_F(Reproducer, IsAddedByResumeAndSurvivesAMerge) {
  ASSERT_THAT(fixture("--repro none fault.wrong_byte"), Exits(1));
  EXPECT_FALSE(exists("out/repro"));
  const Finished resumed = fixture("--repro new --resume fault.wrong_byte");
  const std::string source = record("fault.wrong_byte").reproducer;
  EXPECT_THAT(resumed, Prints(1, "reproducers:\n    out/" + source));

  ASSERT_THAT(sh("mv out part && utest_report merge part --out out"), Exits(1));
  EXPECT_THAT(read("out/report.html"), HasSubstr("\"path\":\"" + source));
  EXPECT_THAT(read("out/junit.xml"), HasSubstr(source));
  compile("fault.wrong_byte");
  EXPECT_THAT(replay(), Exits(1));
}

TEST_F(Reproducer, IsNotWrittenForAKnownFailureUnlessAskedFor) {
  write("known.csv", "# A bit flips */ here.\nfault.wrong_byte,Fail\n");
  ASSERT_THAT(fixture("--repro new --baseline known.csv fault.wrong_byte"), Exits(0));
  EXPECT_FALSE(exists("out/repro"));
  ASSERT_THAT(fixture("--repro all --baseline known.csv fault.wrong_byte"), Exits(0));
  compile("fault.wrong_byte");
  EXPECT_THAT(file_of("fault.wrong_byte", "repro.c"), HasSubstr("reason: A bit flips"));
  EXPECT_THAT(fixture("--repro some good.a"), Refuses("give new, all or none"));
}

TEST_F(Reproducer, CanBeWrittenOfEveryFunctionThatPassesTheDoor) {
  EXPECT_THAT(sh(R"sh(cd "$SOURCE"/utest
    for name in $(grep -ohE '\(cl\w+' harness/*.def | tr -d '('); do
      grep -qE "(^|,)$name[, ]" repro/signatures.cpp || echo "$name"
    done)sh")
                  .out,
              IsEmpty());
}

}  // namespace
}  // namespace utest
