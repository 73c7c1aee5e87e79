// Rebuilding, retaining and releasing programs, and unloading the compiler.
#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

void rebuild(Test& t) {
  const cl::Program program = built(t, value_source(), "-D VALUE=1");
  expect_report(t, program, {1});
  t.subcase("options", "changed", [&] {
    build(t, program, "-D VALUE=2");
    expect_report(t, program, {2});
  });
  t.subcase("options", "null", [&] {
    build(t, program, nullptr);
    expect_report(t, program, {default_value});
  });
  t.subcase("options", "first_again", [&] {
    build(t, program, "-D VALUE=1");
    expect_report(t, program, {1});
  });
}

const Register rebuild_test{
    {.name = "program.rebuild.options",
     .rule =
         "A program without kernel objects can be built again, and only the new options apply."},
    rebuild};

void rebuild_other_kernels(Test& t) {
  const cl::Program program = built(t, R"(
    #ifdef FIRST
    kernel void gone(void) {}
    kernel void report(int unused, global int *out) { out[0] = 1; }
    #else
    kernel void report(global int *out) { out[0] = 2; }
    #endif
  )",
                                    "-D FIRST");
  t.expect_equal(cl::Kernel(program, "report").getInfo<CL_KERNEL_NUM_ARGS>(), 2,
                 {"CL_KERNEL_NUM_ARGS after the first build"});
  build(t, program, "");
  t.expect_text(query_text(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_KERNEL_NAMES)),
                "report", "CL_PROGRAM_KERNEL_NAMES");
  expect_report(t, program, {2});
}

const Register rebuild_other_kernels_test{
    {.name = "program.rebuild.other_kernels",
     .rule = "A new build replaces the program's kernels and their parameters."},
    rebuild_other_kernels};

void side_by_side(Test& t) {
  const cl::Program first = built(t, value_source(), "-D VALUE=1");
  const cl::Program second = built(t, value_source(), "-D VALUE=2");
  expect_report(t, first, {1});
  expect_report(t, second, {2});
  expect_report(t, first, {1});
}

const Register side_by_side_test{
    {.name = "program.rebuild.side_by_side",
     .rule = "Programs of one source with different options each keep their own kernel."},
    side_by_side};

void count_references(Test& t) {
  const cl::Program program = created(t, value_source());
  const auto has_count = [&](cl_uint expected, const char* when) {
    const Query query = UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_REFERENCE_COUNT);
    return t.expect_equal(query_value<cl_uint>(t, query), expected, {when});
  };
  if (!has_count(1, "the reference count of a new program")) return;
  check_call(clRetainProgram(program()), "clRetainProgram");
  if (!has_count(2, "the reference count after clRetainProgram")) return;
  check_call(clReleaseProgram(program()), "clReleaseProgram");
  has_count(1, "the reference count after clReleaseProgram");
}

const Register count_references_test{
    {.name = "program.reference_count",
     .rule = "A program starts with one reference; retaining adds one and releasing takes one."},
    count_references};

const Register retain_null_test{
    {.name = "program.retain_program.error.null_program", .rule = "The program must be valid."},
    [](Test& t) {
      t.expect_status(clRetainProgram(nullptr), {CL_INVALID_PROGRAM}, "clRetainProgram");
    }};

const Register release_null_test{
    {.name = "program.release_program.error.null_program", .rule = "The program must be valid."},
    [](Test& t) {
      t.expect_status(clReleaseProgram(nullptr), {CL_INVALID_PROGRAM}, "clReleaseProgram");
    }};

struct Unloading {
  std::string name;
  cl_int (*unload)(Test&);
};

const std::vector<Unloading> unloadings{
    {"of_platform", [](Test& t) { return clUnloadPlatformCompiler(t.device().platform()); }},
    {"deprecated", [](Test&) { return clUnloadCompiler(); }},
};

void unload(Test& t, const Unloading& row) {
  const auto unload_now = [&] { t.expect_status(row.unload(t), {CL_SUCCESS}, "the unloading"); };
  const cl::Program earlier = built(t, value_source(), "-D VALUE=11");
  const cl::Program object = compiled(t, value_source());
  unload_now();
  unload_now();
  expect_report(t, earlier, {11});
  unload_now();
  expect_report(t, linked(t.device(), {object}), {default_value});
  unload_now();
  expect_report(t, built(t, value_source(), "-D VALUE=12"), {12});
}

const Register unload_tests{
    {.name = "program.unload_compiler",
     .rule = "Unloading the compiler is a hint: programs stay usable, and later builds reload it."},
    unloadings,
    unload};

}  // namespace
}  // namespace utest::programs
