// Compiler Options: Preprocessor Options, and Options to Request or Suppress Warnings.
#include <fmt/format.h>

#include <fstream>

#include "utest/harness/scratch_folder.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

struct Definitions {
  std::string name;
  std::string options;
  std::vector<Claim> claims;
};

Definitions many_definitions() {
  constexpr cl_int count = 600;
  Definitions row{"many", "", {{"MACRO_1", 1}, {"MACRO_300", 300}, {"MACRO_600", count}}};
  for (cl_int i = 1; i <= count; ++i)
    row.options += fmt::format("-D MACRO_{0}={0} ", i);
  return row;
}

Definitions long_definition() {
  constexpr cl_int digits = 4000;  // A line of C99 may be limited to 4095 characters.
  return {.name = "long",
          .options = "-D ONE=" + std::string(digits, '0') + "1 -D AFTER=2",
          .claims = {{"ONE", 1}, {"AFTER", 2}}};
}

const std::vector<Definitions> definitions{
    {.name = "name_only", .options = "-D FIRST -D second", .claims = {{"FIRST", 1}, {"second", 1}}},
    {.name = "values",
     .options = "-D A=42 -D NEGATIVE=-7 -D SUM=A+LATER -D LATER=0x10 -D TYPE=ushort -D EMPTY= "
                "-D SAME=3==3 -D CALL=max(1,2) -D CHOICE=(1<2?4:5)",
     .claims = {{"A", 42},
                {"NEGATIVE", -7},
                {"SUM * 2", 74},
                {"sizeof(TYPE)", 2},
                {"EMPTY 9 EMPTY", 9},
                {"SAME", 1},
                {"CALL", 2},
                {"CHOICE", 4}}},
    // A driver that searches the whole string for its options finds these.
    {.name = "values_like_options",
     .options = "-D w=1 -D g=2 -D I=3 -D D=4 -D A=10-w -D B=10-g -D C=10-I -D E=10-D",
     .claims = {{"A", 9}, {"B", 8}, {"C", 7}, {"E", 6}}},
    {.name = "extra_spaces", .options = "   -D   A=1    -D B=2  ", .claims = {{"A", 1}, {"B", 2}}},
    {.name = "ended_by_newline", .options = "-D A=5\n", .claims = {{"A", 5}}},
    many_definitions(),
    long_definition(),
};

const Register define_tests{
    {.name = "program.option.define",
     .rule = "-D name defines the macro as 1, and -D name=definition as that definition."},
    definitions,
    [](Test& t, const Definitions& row) {
      expect_claims(t, built(t, source_for("", row.claims), row.options), row.claims);
    }};

void define_twice(Test& t) {
  const cl::Program program = created(t, value_source());
  const cl_int status = try_build(program, "-D VALUE=1 -D VALUE=2");
  // C99 lets a compiler refuse a macro's second definition.
  t.expect_status(status, {CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE}, "clBuildProgram");
  if (status == CL_SUCCESS) expect_report(t, program, {2});
}

const Register define_twice_test{
    {.name = "program.option.define.twice", .rule = "-D options take effect in their order."},
    define_twice};

/// A scratch folder whose own path needs no quotes.
class HeaderFolder {
 public:
  HeaderFolder() {
    if (path().find_first_of(" \"") != std::string::npos) {
      throw Skip("needs a temporary folder without spaces or quotes in its path");
    }
  }

  [[nodiscard]] std::string path() const { return scratch_.path().string(); }

  void write(const std::string& name, const std::string& text) const {
    const std::filesystem::path file = scratch_.path() / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream stream(file);
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream << text << std::flush;
  }

 private:
  ScratchFolder scratch_;
};

struct IncludePaths {
  std::string name;
  std::string first_folder;
  std::string second_folder;
  std::string quote;
};

const std::vector<IncludePaths> include_paths{
    {.name = "plain", .first_folder = "one", .second_folder = "two-w-D/", .quote = ""},
    {.name = "quoted", .first_folder = "one", .second_folder = "two", .quote = "\""},
    {.name = "quoted_with_spaces",
     .first_folder = "two words",
     .second_folder = "a  b -w c",
     .quote = "\""},
};

void include(Test& t, const IncludePaths& row) {
  const HeaderFolder folder;
  folder.write(row.first_folder + "/first.h", "#include <inner/nested.h>\n#define FIRST 1\n");
  folder.write(row.second_folder + "/inner/nested.h", "#define NESTED 2\n");
  folder.write(row.second_folder + "/second.h", "#define SECOND 3\n");
  const std::vector<Claim> claims{{"FIRST", 1}, {"NESTED", 2}, {"SECOND", 3}, {"BETWEEN", 4}};
  const std::string text = source_for("#include \"first.h\"\n#include <second.h>", claims);
  const std::string options =
      fmt::format("-I {0}{1}/{2}{0} -D BETWEEN=4 -I {0}{1}/{3}{0}", row.quote, folder.path(),
                  row.first_folder, row.second_folder);
  expect_claims(t, built(t, text, options), claims);
}

const Register include_tests{
    {.name = "program.option.include",
     .rule = "Each -I adds a folder to the search for headers. It may be in double quotes."},
    include_paths,
    include};

void changed_header(Test& t) {
  const HeaderFolder folder;
  const std::string text = "#include \"value.h\"\n" + value_source();
  const std::string options = "-I " + folder.path();
  folder.write("value.h", "#define VALUE 1\n");
  const cl::Program program = built(t, text, options);
  expect_report(t, program, {1});

  t.subcase("program", "new", [&] {
    folder.write("value.h", "#define VALUE 2\n");
    expect_report(t, built(t, text, options), {2});
  });
  t.subcase("program", "rebuilt", [&] {
    folder.write("value.h", "#define VALUE 3\n");
    build(t, program, options.c_str());
    expect_report(t, program, {3});
  });
  t.subcase("program", "without_header", [&] {
    std::filesystem::remove(folder.path() + "/value.h");
    t.expect_status(try_build(created(t, text), options.c_str()), {CL_BUILD_PROGRAM_FAILURE},
                    "clBuildProgram");
  });
}

const Register changed_header_test{
    {.name = "program.option.include.changed_header",
     .rule = "Every build runs the preprocessor, and so reads the headers as they are then."},
    changed_header};

void embedded_header_first(Test& t) {
  const HeaderFolder folder;
  folder.write("both.h", "#define BOTH 1\n");
  folder.write("file.h", "#define FILE_ONLY 2\n");
  const std::vector<Claim> claims{{"BOTH", 3}, {"FILE_ONLY", 2}};
  const cl::Program object = compiled(t, source_for("#include <both.h>\n#include <file.h>", claims),
                                      "-I " + folder.path(), {{"both.h", "#define BOTH 3\n"}});
  expect_claims(t, linked(t.device(), {object}), claims);
}

const Register embedded_header_first_test{
    {.name = "program.option.include.after_embedded_headers",
     .rule = "clCompileProgram searches its embedded headers before the folders of -I."},
    embedded_header_first};

/// Disabling an unsupported extension is the one thing that every compiler must warn of.
std::string source_with_warning() {
  return "#pragma OPENCL EXTENSION cl_utest_absent : disable\n" + value_source();
}

const Register warning_test{
    {.name = "program.option.warnings.are_no_errors",
     .rule = "Disabling an unsupported extension gives a warning, which does not stop a build."},
    [](Test& t) { expect_report(t, built(t, source_with_warning()), {default_value}); }};

void inhibit_warnings(Test& t) {
  const std::string log = log_of(t.device(), built(t, source_with_warning(), "-w"));
  t.expect(log.find("cl_utest_absent") == std::string::npos, "the log holds no warning",
           {{"log", Value::of(log)}});
}

const Register inhibit_warnings_test{
    {.name = "program.option.warnings.inhibited", .rule = "-w inhibits all warnings."},
    inhibit_warnings};

void warnings_as_errors(Test& t) {
  t.subcase("call", "build", [&] {
    t.expect_status(try_build(created(t, source_with_warning()), "-Werror"),
                    {CL_BUILD_PROGRAM_FAILURE}, "clBuildProgram");
  });
  t.subcase("call", "compile", [&] {
    t.expect_status(try_compile(created(t, source_with_warning()), "-Werror"),
                    {CL_COMPILE_PROGRAM_FAILURE}, "clCompileProgram");
  });
  t.subcase("call", "build_without_warning",
            [&] { expect_report(t, built(t, value_source(), "-Werror"), {default_value}); });
}

const Register warnings_as_errors_test{
    {.name = "program.option.warnings.as_errors",
     .rule = "-Werror makes an error of every warning, such as the one that is required for "
             "disabling an unsupported extension."},
    warnings_as_errors};

}  // namespace
}  // namespace utest::programs
