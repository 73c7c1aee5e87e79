// Separate Compilation and Linking of Programs, and Linker Options.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "utest/harness/text.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

struct Embedding {
  std::string name;
  std::string includes;
  std::vector<Header> headers;
  std::vector<Claim> claims;
};

const std::vector<Embedding> embeddings{
    {.name = "several",
     .includes = "#include \"first.h\"\n#include <some/folder/last.h>",
     .headers = {{"first.h", "#define FIRST 1\n"},
                 {"unused.h", "#error This header is not included.\n"},
                 {"last.h", "#error This one is in another folder.\n"},
                 {"some/folder/last.h", "int last(void) { return 2; }\n"}},
     .claims = {{"FIRST", 1}, {"last()", 2}}},
    {.name = "nested",
     .includes = "#define NAME \"outer.h\"\n#include NAME\n#include \"inner.h\"",
     .headers = {{"inner.h", "#ifndef INNER\n#define INNER 3\n#else\n#define AGAIN 1\n#endif\n"},
                 {"outer.h", "#include \"inner.h\"\nenum { outer = INNER + 1 };\n"}},
     .claims = {{"outer", 4}, {"AGAIN", 1}}},
    {.name = "same_name",
     .includes = "#include \"value.h\"",
     .headers = {{"value.h", "#define WHICH 1\n"}, {"value.h", "#define WHICH 2\n"}},
     .claims = {{"WHICH", 1}}},
};

const Register embedding_tests{{.name = "program.compile.headers",
                                .rule = "#include finds the first embedded header of that name."},
                               embeddings,
                               [](Test& t, const Embedding& row) {
                                 const cl::Program object = compiled(
                                     t, source_for(row.includes, row.claims), "", row.headers);
                                 expect_claims(t, linked(t.device(), {object}), row.claims);
                               }};

void changed_header(Test& t) {
  const std::string text = "#include \"changing.h\"\n" + value_source();
  for (const cl_int value : {1, 2}) {
    const Header header{"changing.h", "#define VALUE " + std::to_string(value) + "\n"};
    expect_report(t, linked(t.device(), {compiled(t, text, "", {header})}), {value});
  }
  t.expect_status(try_compile(created(t, text), nullptr), {CL_COMPILE_PROGRAM_FAILURE},
                  "clCompileProgram without the header");
}

const Register changed_header_test{
    {.name = "program.compile.headers.changed",
     .rule = "Embedded headers belong to one call of clCompileProgram, and to no later one."},
    changed_header};

void recompile(Test& t) {
  const cl::Program caller = compiled(t, caller_source);
  const cl::Program callee = compiled(t, callee_source, "-D FACTOR=2");
  const cl::Program before = linked(t.device(), {caller, callee});
  require_success(t.device(), callee, try_compile(callee, "-D FACTOR=3"), "clCompileProgram");
  const cl::Program after = linked(t.device(), {caller, callee});
  t.subcase("linked", "before", [&] { expect_report(t, before, {10}); });
  t.subcase("linked", "after", [&] { expect_report(t, after, {15}); });
}

const Register recompile_test{
    {.name = "program.compile.again",
     .rule = "An object can be linked many times, and each link takes its latest compilation."},
    recompile};

// Both define a static function of one name, and each uses something of the other.
constexpr const char* first_unit = R"(
  extern constant int table[3];
  int from_second(int x);
  kernel void store(global int *out, int value);
  static int own(void) { return 1; }
  int from_first(int x) { return x + 100; }
  kernel void report(global int *out) {
    out[0] = own();
    out[1] = from_second(10);
    out[2] = table[get_global_id(0) + 2];
    store(out + 3, 4);
  })";
constexpr const char* second_unit = R"(
  int from_first(int x);
  static int own(void) { return 2; }
  int from_second(int x) { return from_first(x) + own(); }
  kernel void store(global int *out, int value) { *out = value; })";
constexpr const char* data_unit = "constant int table[3] = {7, 8, 9};\n";

void several_objects(Test& t) {
  std::vector<cl::Program> objects{compiled(t, first_unit), compiled(t, second_unit),
                                   compiled(t, data_unit)};
  const auto check = [&](const cl::Program& program) {
    expect_names(t, split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ";"), {"report", "store"},
                 "CL_PROGRAM_KERNEL_NAMES");
    expect_report(t, program, {1, 112, 9, 4});
  };
  t.subcase("order", "users_first", [&] { check(linked(t.device(), objects)); });
  t.subcase("order", "users_last", [&] {
    std::ranges::reverse(objects);
    const cl::Program program = linked(t.device(), objects);
    objects.clear();  // The executable does not depend on them.
    check(program);
  });
}

const Register several_objects_test{
    {.name = "program.link.objects",
     .rule = "Linked objects share their functions, kernels and constants in any order, and keep "
             "their static functions apart."},
    several_objects};

void libraries(Test& t) {
  const cl::Program caller = compiled(t, caller_source);
  const cl::Program callee = compiled(t, callee_source, "-D FACTOR=2");
  const auto library_of = [&](const std::vector<cl::Program>& inputs) {
    return linked(t.device(), inputs, "-create-library");
  };
  const auto expect_complete = [&](const std::vector<cl::Program>& inputs) {
    expect_report(t, linked(t.device(), inputs), {10});
  };
  t.subcase("library", "of_function", [&] { expect_complete({caller, library_of({callee})}); });
  t.subcase("library", "of_kernel", [&] { expect_complete({library_of({caller}), callee}); });
  t.subcase("library", "of_library", [&] {
    expect_complete({library_of({library_of({callee}), caller})});
  });
}

const Register libraries_test{
    {.name = "program.link.libraries",
     .rule =
         "A library is made of objects and libraries, may be incomplete, and links as they do."},
    libraries};

void many_inputs(Test& t) {
  // Each object defines one function, and the kernel calls them all.
  constexpr cl_int count = 5;
  std::vector<cl::Program> parts;
  std::string declarations;
  std::vector<Claim> claims;
  for (cl_int i = 0; i < count; ++i) {
    parts.push_back(compiled(t, fmt::format("int part_{0}(void) {{ return {0}; }}\n", i)));
    declarations += fmt::format("int part_{}(void);\n", i);
    claims.push_back({fmt::format("part_{}()", i), i});
  }
  const cl::Program caller = compiled(t, source_for(declarations, claims));
  for (const cl_int in_library : {0, 3, count}) {
    t.subcase("in_library", in_library, [&] {
      const auto rest = parts.begin() + in_library;
      std::vector<cl::Program> inputs{caller};
      if (in_library != 0)
        inputs.push_back(linked(t.device(), {parts.begin(), rest}, "-create-library"));
      inputs.insert(inputs.end(), rest, parts.end());
      expect_claims(t, linked(t.device(), inputs), claims);
    });
  }
}

const Register many_inputs_test{
    {.name = "program.link.many_inputs",
     .rule = "An executable or a library holds every one of its inputs."},
    many_inputs};

void unresolved(Test& t) {
  const cl::Program caller = compiled(t, caller_source);
  t.subcase("call", "link", [&] {
    cl_int status = status_not_written;
    const cl::Program program(
        clLinkProgram(t.context()(), 0, nullptr, nullptr, 1, &caller(), nullptr, nullptr, &status));
    t.expect_status(status, {CL_LINK_PROGRAM_FAILURE}, "clLinkProgram");
  });
  t.subcase("call", "build", [&] {
    t.expect_status(try_build(created(t, caller_source), nullptr), {CL_BUILD_PROGRAM_FAILURE},
                    "clBuildProgram");
  });
}

const Register unresolved_test{
    {.name = "program.link.unresolved",
     .rule = "No executable can be made of a kernel that calls a function without a definition."},
    unresolved};

struct LinkOption {
  std::string name;
  std::string option;
  std::vector<Requirement> needs{};
};

const std::vector<LinkOption> link_options{
    {"denorms_are_zero", "-cl-denorms-are-zero"},
    // Earlier versions spell it differently for the linker.
    {"no_signed_zeros", "-cl-no-signed-zeros", {needs::opencl(3, 0)}},
    {"unsafe_math_optimizations", "-cl-unsafe-math-optimizations"},
    {"finite_math_only", "-cl-finite-math-only"},
    {"fast_relaxed_math", "-cl-fast-relaxed-math"},
    {"no_subgroup_ifp", "-cl-no-subgroup-ifp", {needs::opencl(2, 1)}},
};

const Register link_option_tests{
    {.name = "program.link.option", .rule = "The linker accepts each standard option."},
    link_options,
    [](Test& t, const LinkOption& row) {
      const cl::Program program = linked(t.device(), {compiled(t, value_source())}, row.option);
      expect_report(t, program, {default_value});
    }};

void enable_link_options(Test& t) {
  const cl::Program callee = compiled(t, callee_source, "-D FACTOR=2");
  const cl::Program caller = compiled(t, caller_source);
  const auto expect_usable = [&](const char* options) {
    expect_report(t, linked(t.device(), {caller, linked(t.device(), {callee}, options)}), {10});
  };
  t.subcase("position", "last", [&] { expect_usable("-create-library -enable-link-options"); });
  t.subcase("position", "first", [&] { expect_usable("-enable-link-options -create-library"); });
}

const Register enable_link_options_test{
    {.name = "program.link.option.enable_link_options",
     .rule = "A library can be made with -enable-link-options, and links like any other."},
    enable_link_options};

void library_keeps_its_arithmetic(Test& t) {
  // The NaN travels as an integer, since the calling object may assume that there is none.
  const cl::Program library = linked(
      t.device(), {compiled(t, "int is_nan(uint x) { return as_float(x) != as_float(x); }\n")},
      "-create-library");
  const cl::Program caller = compiled(t, R"(
    int is_nan(uint x);
    kernel void classify(global int *out, uint x) { out[0] = is_nan(x); })");
  const cl::Program program = linked(t.device(), {caller, library}, "-cl-finite-math-only");
  Buffer<cl_int> out = t.output<cl_int>(1);
  const auto nan = std::bit_cast<cl_uint>(std::numeric_limits<float>::quiet_NaN());
  t.run(cl::Kernel(program, "classify"), {{1}, {1}}, {out, nan});
  t.expect_equal(out.read()[0], 1, {"NaN != NaN in the library"});
}

const Register library_keeps_its_arithmetic_test{
    {.name = "program.link.option.spares_libraries",
     .rule = "Link options apply to a library only if it was made with -enable-link-options.",
     .needs = {float_flag("NaNs", CL_FP_INF_NAN)}},
    library_keeps_its_arithmetic};

}  // namespace
}  // namespace utest::programs
