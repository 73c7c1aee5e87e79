// --piglit: right files pass, wrong values fail, and malformed files are refused with their line.
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

constexpr std::string_view sample = R"(/*!
[config]
name: Scale and add  # A comment.
build_options: -D FACTOR=2
kernel_name: scale
global_size: 2 0 0

[test]
name: Two vectors, listed
arg_in: 1 buffer int3[2] 1 2 3 \ # The value goes on.
                         -4 0x10 010
arg_in: 2 int 1
arg_out: 0 buffer int3[2] 3 5 7 -7 33 17

[test]
name: Two vectors, listed
global_size: 4
global_offset: 2
local_size: NULL
arg_in: 0 buffer uchar[96] repeat 0
arg_in: 1 buffer int3[6] repeat 5
arg_in: 2 int -10
arg_out: 0 buffer int3[6] repeat 0

[test]
kernel_name: pointers
global_size: 1 0 0
arg_in: 1 buffer int[4] random
arg_in: 2 buffer int[4] NULL
arg_in: 3 buffer int[4] NULL
arg_out: 0 buffer int[2] 1 1
!*/
kernel void scale(global int3* out, global int3* in, int add) {
  out[get_global_id(0)] = FACTOR * in[get_global_id(0)] + add;
}
kernel void pointers(global int* out, global int* in, local int* scratch, global int* absent) {
  for (int i = 0; i < 4; ++i) scratch[3 - i] = in[i];
  out[0] = scratch[3] == in[0] && in[0] != in[1];
  out[1] = absent == 0;
}
)";

/// A .program_test file whose `lines` start on line 4. Its kernel copies `bytes` bytes.
std::string copy_test(const std::string& lines, int bytes = 4) {
  return "[config]\nkernel_name: copy\n[test]\n" + lines +
         "\n[program source]\n"
         "kernel void copy(global uchar* out, global uchar* in) {\n"
         "  for (int i = 0; i < " +
         std::to_string(bytes) + "; ++i) out[i] = in[i];\n}\n";
}

std::string source_with_config(const std::string& keys, const std::string& source) {
  return "/*!\n[config]\n" + keys + "\n!*/\n" + source + "\n";
}

class Piglit : public ShellTest {
 protected:
  [[nodiscard]] Finished run(const std::string& arguments) const {
    return sh("utest_run --device 0 -j1 --out out --piglit " + arguments);
  }
  [[nodiscard]] Finished list(const std::string& arguments) const {
    return sh("utest_run --list --piglit " + arguments);
  }
};

TEST_F(Piglit, SamplePassesHoweverItIsSaved) {
  write("tests/clean.cl", sample);
  ASSERT_THAT(sh(R"(cd tests && sed 's/$/\r/' clean.cl >crlf.cl &&
                    { printf '\xEF\xBB\xBF'; cat clean.cl; } >bom.cl &&
                    sed 's/^arg_.*/\U&/; s/^.test.$/\n [ Test ] \n/' clean.cl >upper.CL)"),
              Exits(0));
  EXPECT_THAT(run("tests"), Prints(0, "4 passed, 0 failed, 0 skipped"));
  for (const std::string name : {"clean", "crlf", "bom", "upper"})
    EXPECT_EQ(record("piglit." + name).checks, 6 + 18 + 2) << name;
}

TEST_F(Piglit, SectionsAreSubcases) {
  write("sample.cl", sample);
  EXPECT_THAT(run("sample.cl --subcase test=two_vectors_listed_2"), Exits(0));
  EXPECT_EQ(record("piglit.sample").checks, 18);
}

TEST_F(Piglit, TheManualsExamplePasses) {
  ASSERT_THAT(sh(R"(sed -n '/^```c$/,/^```$/p' "$SOURCE/docs/piglit.md" | grep -v '^```' >a.cl)"),
              Exits(0));
  EXPECT_THAT(run("a.cl"), Prints(0, "1 passed"));
}

TEST_F(Piglit, FailureNamesArgumentElementAndValues) {
  write("a.program_test",
        copy_test("arg_in: 1 buffer char2[2] 1 2 3 4\narg_out: 0 buffer char2[2] 1 2 3 5"));
  EXPECT_THAT(run("a.program_test"), Exits(1));
  EXPECT_THAT(record("piglit.a").message,
              AllOf(HasSubstr("argument 0"), HasSubstr("element 1, lane 1"), HasSubstr("5 (0x05)"),
                    HasSubstr("4 (0x04)"), HasSubstr("a.program_test:5")));
}

struct Comparison {
  std::string type;
  int bytes;
  std::string actual;
  std::string expected;
};

class PiglitComparison : public Piglit {
 protected:
  void expect_all(Status status, const std::vector<Comparison>& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Comparison& row = rows[i];
      const std::string buffer = " buffer " + row.type + "[1] ";
      write("tests/" + std::to_string(i) + ".program_test",
            copy_test("arg_in: 1" + buffer + row.actual + "\narg_out: 0" + buffer + row.expected,
                      row.bytes));
    }
    ASSERT_THAT(run("tests"), Exits(status == Status::pass ? 0 : 1));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      SCOPED_TRACE(rows[i].type + " " + rows[i].actual + " for " + rows[i].expected);
      const TestRecord result = record("piglit." + std::to_string(i));
      EXPECT_EQ(result.status, status);
      EXPECT_EQ(result.symptom, status == Status::pass ? "" : "wrong_value[test=1]");
    }
  }
};

TEST_F(PiglitComparison, AcceptsWhatTheToleranceAllows) {
  expect_all(Status::pass, {{"char", 1, "-1", "0xFF"},
                            {"int", 4, "-1", "1 tolerance 2"},
                            {"half", 2, "0x1.004p0", "1 tolerance 1 ulp"},
                            {"float", 4, "0x1.000004p0", "1 tolerance 2 ulp"},
                            {"float", 4, "0x1.fffffcp-1", "1 tolerance 1 ulp"},
                            {"float", 4, "1.25", "1 tolerance 0.25"},
                            {"float", 4, "-0", "0"},
                            {"float", 4, "-nan", "NAN"},
                            {"float", 4, "7", "nan tolerance 16777216 ulp"},
                            {"double", 8, "-inf", "-Infinity"}});
}

TEST_F(PiglitComparison, RejectsWrongValuesOfEachType) {
  expect_all(Status::fail, {{"char", 1, "-128", "127 tolerance 1"},
                            {"uchar", 1, "255", "0 tolerance 1"},
                            {"short", 2, "256", "0"},
                            {"ushort", 2, "256", "0"},
                            {"int", 4, "-2", "1 tolerance 2"},
                            {"uint3", 12, "1 2 3", "1 2 4"},
                            {"long", 8, "0x7fffffffffffffff", "-0x8000000000000000 tolerance 1"},
                            {"ulong", 8, "0xffffffffffffffff", "0xfffffffffffffffe"},
                            {"half", 2, "0x1.008p0", "1 tolerance 1 ulp"},
                            {"float", 4, "0x1.000006p0", "1 tolerance 2 ulp"},
                            {"float", 4, "1.26", "1 tolerance 0.25"},
                            {"float", 4, "0x1p-149", "0"},
                            {"double", 8, "0x1.0000000000001p0", "1"}});
}

TEST_F(PiglitComparison, RejectsAWrongNanOrInfinity) {
  expect_all(Status::fail, {{"float", 4, "1", "nan"},
                            {"float", 4, "nan", "1 tolerance 1000"},
                            {"float", 4, "inf", "nan tolerance 4 ulp"},
                            {"float", 4, "-inf", "inf"},
                            {"float", 4, "inf", "0x1.fffffep127 tolerance 1 ulp"},
                            {"half", 2, "65504", "inf tolerance 1 ulp"},
                            {"double", 8, "1", "inf"}});
}

TEST_F(PiglitComparison, AMissingWriteFailsEvenWherePoisonIsExpected) {
  expect_all(Status::fail, {{"uchar", 0, "0", "0"}, {"uchar", 0, "0xCD", "0xCD"}});
}

TEST_F(Piglit, AWriteBeyondABufferFails) {
  write("a.program_test", copy_test("arg_in: 1 buffer int[2] 1 2\narg_out: 0 buffer int[1] 1", 8));
  EXPECT_THAT(run("a.program_test"), Prints(1, "after a buffer of 4 bytes, argument 0"));
}

TEST_F(Piglit, ImagesAndSamplersWork) {
  const std::string shape =
      " image_type 2d image_width 2 image_height 1 image_channel_order RGBA "
      "image_channel_data_type UNSIGNED_INT8\n";
  const auto shift_test = [&](const std::string& expected) {
    return source_with_config(
        "[test]\nkernel_name: shift\nglobal_size: 2\n"
        "arg_in: 1 image uchar4 1 2 3 4 5 6 7 8" +
            shape +
            "arg_in: 2 sampler normalized_coords 0 addressing_mode CLAMP filter_mode NEAREST\n"
            "arg_out: 0 image uchar4 " +
            expected + shape,
        "kernel void shift(write_only image2d_t out, read_only image2d_t in, sampler_t s) {\n"
        "  int x = get_global_id(0);\n"
        "  write_imageui(out, (int2)(x, 0), read_imageui(in, s, (int2)(x + 1, 0)));\n}");
  };
  write("tests/right.cl", shift_test("5 6 7 8 0 0 0 0"));
  write("tests/wrong.cl", shift_test("5 6 7 8 0 0 9 0"));
  const Finished finished = run("tests");
  if (finished.status == 77) GTEST_SKIP() << finished;
  EXPECT_EQ(record("piglit.right").status, Status::pass);
  EXPECT_THAT(record("piglit.wrong").message, HasSubstr("x 1, y 0, lane 2"));
}

TEST_F(Piglit, ExpectedFailuresMustHappen) {
  const std::string mismatch = "expect_test_fail: true\narg_in: 1 buffer int[1] 1\n";
  write("tests/differs.program_test", copy_test(mismatch + "arg_out: 0 buffer int[1] 2"));
  write("tests/equal.program_test", copy_test(mismatch + "arg_out: 0 buffer int[1] 1"));
  write("tests/broken.cl", source_with_config("expect_build_fail: true", "#error"));
  write("tests/builds.cl", source_with_config("expect_build_fail: true", "kernel void k() {}"));
  EXPECT_THAT(run("tests"), Prints(1, "2 passed, 2 failed"));
  EXPECT_THAT(record("piglit.equal").message, HasSubstr("as expect_test_fail says"));
  EXPECT_THAT(record("piglit.builds").message, HasSubstr("as expect_build_fail says"));
}

TEST_F(Piglit, ATestThatChecksNothingOrLacksAnArgumentFails) {
  write("tests/idle.program_test",
        copy_test("arg_in: 0 buffer int[1] 0\narg_in: 1 buffer int[1] 0"));
  write("tests/short.program_test", copy_test("arg_out: 0 buffer int[1] 0"));
  EXPECT_THAT(run("tests"), Prints(1, "0 passed, 2 failed"));
  EXPECT_THAT(record("piglit.idle").message, HasSubstr("made no check"));
  EXPECT_THAT(record("piglit.short").message, HasSubstr("argument 1 of copy"));
}

TEST_F(Piglit, UnmetRequirementsSkipWithTheirReason) {
  write("tests/a.cl", source_with_config("clc_version_min: 99", "#error"));
  write("tests/b.cl", source_with_config("require_device_extensions: cl_absent", "#error"));
  write("tests/c.cl", source_with_config("require_platform_extensions: cl_missing", "#error"));
  write("tests/d.cl", source_with_config("device_regex: ^(no|none)$", "#error"));
  write("tests/e.cl", source_with_config("platform_regex: ^never$", "#error"));
  EXPECT_THAT(run("tests"), Prints(77, "5 skipped"));
  EXPECT_EQ(record("piglit.a").message, "needs OpenCL C 9.9");
  EXPECT_EQ(record("piglit.b").message, "needs cl_absent");
  EXPECT_EQ(record("piglit.c").message, "needs a platform with cl_missing");
  EXPECT_EQ(record("piglit.d").message, "needs a device whose name matches ^(no|none)$");
  EXPECT_EQ(record("piglit.e").message, "needs a platform whose name matches ^never$");
}

TEST_F(Piglit, ProgramsComeFromOtherFilesAndFromExports) {
  const std::string section = "\nkernel_name: k\n[test]\narg_out: 0 buffer int[1] 7\n";
  write("tests/k.cl", "kernel void k(global int* out) { *out = 7; }");
  write("tests/source.program_test", "[config]\nprogram_source_file: \"k.cl\"" + section);
  ASSERT_THAT(run("tests --export-programs programs"), Prints(0, "1 passed"));
  if (sh("cp programs/k-*.bin tests/k.bin").status != 0) GTEST_SKIP() << "no program binaries";
  write("tests/binary.program_test", "[config]\nprogram_binary_file: k.bin" + section);
  EXPECT_THAT(run("tests --programs programs"), Prints(0, "2 passed"));
}

TEST_F(Piglit, NamesDoNotDependOnThePathGiven) {
  write("top/deep/Add-1.0.cl", sample);
  write("top/plain.cl", "/*! Doxygen. */ void helper() {}");
  write("top/.hidden.cl", "[config]");
  EXPECT_EQ(list("top").out, "piglit.add_1_0\n");
  EXPECT_EQ(list("top/deep/Add-1.0.cl --piglit ./top/deep").out, "piglit.add_1_0\n");
  EXPECT_EQ(list("top/plain.cl").out, "piglit.plain\n");
}

TEST_F(Piglit, FilesOfOneNameAreToldApart) {
  write("top/a/add.cl", sample);
  write("top/b/add.cl", sample);
  EXPECT_EQ(list("top").out, "piglit.a_add_cl\npiglit.b_add_cl\n");
  write("top/a/ADD.cl", sample);
  EXPECT_THAT(list("top"), Refuses("would get the same test name"));
}

TEST_F(Piglit, APathWithoutTestsIsRefused) {
  write("folder/plain.cl", "void helper() {}");
  write("empty.cl", "\n");
  write("notes.txt", "[config]");
  EXPECT_THAT(list("folder"), Refuses("folder has no .program_test file"));
  EXPECT_THAT(list("empty.cl"), Refuses("empty.cl:1: the file is empty"));
  EXPECT_THAT(list("notes.txt"), Refuses("notes.txt is neither"));
  EXPECT_THAT(list("absent"), Refuses("there is no file or folder absent"));
}

struct BadText {
  const char* text;
  const char* message;  ///< What follows the file's name.
};

TEST_F(Piglit, AMalformedTestSectionIsRefusedWithItsLine) {
  const BadText rows[] = {
      {"colour: red", "4: [test] has no key 'colour'"},
      {"name:", "4: 'name' has no value"},
      {"\n1 2 3", "5: expected 'key: value'"},
      {"[tests]", "4: '[tests]' is none of"},
      {"[config]", "4: a file has one [config]"},
      {"kernel_name:\u00a0copy", "4: '\u00a0copy' is no name of ASCII letters"},
      {"dimensions: 4", "4: expected 1, 2 or 3"},
      {"expect_test_fail: maybe", "4: expected one of true, false"},
      {"kernel_name: NULL", "3: neither [test] nor [config] has a kernel_name"},
      {"dimensions: 2\nglobal_size: 4", "3: global_size needs a number for each"},
      {"global_size: 0 0 0", "3: global_size is 0"},
      {"global_size: 99999999999999", "3: global_size makes more than"},
      {"arg_in: 0 int5 1", "4: 'int5' is no type"},
      {"arg_in: 0 int 1.5", "4: '1.5' is no value of type int"},
      {"arg_in: 0 uint -1", "4: '-1' is no value of type uint"},
      {"arg_in: 0 float 1,5", "4: '1,5' is no value of type float"},
      {"arg_in: 0 buffer int 1", "4: expected a type and a length"},
      {"arg_in: 0 buffer int[0] repeat 1", "4: a buffer or an image cannot be empty"},
      {"arg_in: 0 buffer long16[0x200000000000000] random", "4: this argument is larger than"},
      {"arg_in: 0 buffer int2[2] 1 \\\n2 3", "4: the number of values is 3, but"},
      {"arg_in: 0 buffer int[1] repeat", "4: expected a value, but found nothing"},
      {"arg_in: 0 buffer int[1] 1 tolerance 1", "4: only an arg_out has a tolerance"},
      {"arg_in: 0 int 1\narg_in: 0 int 2", "5: line 4 already gives argument 0"},
      {"arg_in: 0 sampler normalized_coords 0 addressing_mode WRAP", "4: expected one of NONE"},
      {"arg_in: 0 image uchar 1 image_type 2d image_width 1 image_height 1 "
       "image_channel_order RGBA image_channel_data_type FLOAT",
       "4: a pixel of this format has 16 bytes"},
      {"arg_out: 0 int 1", "4: an arg_out is a buffer or an image"},
      {"arg_out: 0 buffer int[1] random", "4: an arg_out cannot be NULL or random"},
      {"arg_out: 0 buffer int[1] 1 tolerance 1 ulp", "4: an integer has no tolerance in ulp"},
      {"arg_out: 0 buffer float[1] 1 tolerance nan", "4: the tolerance 'nan' is no finite"},
      {"arg_in: 0 buffer int[1] 1\narg_out: 0 buffer char[1] 1", "5: argument 0 has 1 bytes"},
  };
  for (const BadText& row : rows) {
    write("bad.program_test", copy_test(row.text));
    EXPECT_THAT(list("bad.program_test"), Refuses(std::string("bad.program_test:") + row.message));
  }
}

TEST_F(Piglit, AMalformedSourceFileInAFolderIsRefusedWithItsLine) {
  const BadText rows[] = {
      {"\n/*!\n[config]\n*/", "2: this /*! comment does not end with !*/"},
      {"/*\n[config]\n*/", "2: sections belong in a comment"},
      {"/*!\n[config]\n!*/\n/*!\n[test]\n!*/", "5: this section is outside"},
      {"/*!\n[test]\n!*/", "2: expected [config] before the first [test]"},
      {"/*!\n[confg]\n!*/", "2: '[confg]' is none of"},
      {"/*!\nname: a\n[config]\n!*/", "2: expected [config] before the first key"},
      {"/*!\n[config]\nclc_version_min: 1.2\n!*/", "3: expected a version such as 12"},
      {"/*!\n[config]\ndevice_regex: (\n!*/", "3: '(' is no POSIX regular expression"},
      {"/*!\n[config]\nprogram_source_file: gone\n!*/", "3: there is no file tests/gone"},
      {"/*!\n[config]\nexpect_build_fail: 1\n[test]\n!*/", "4: a program that must not build"},
  };
  for (const BadText& row : rows) {
    write("tests/bad.cl", row.text);
    EXPECT_THAT(list("tests"), Refuses(std::string("tests/bad.cl:") + row.message));
  }
}

}  // namespace
}  // namespace utest
