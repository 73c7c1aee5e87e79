// Compiler Options: Math Intrinsics Options, Optimization Options and debugging.
#include <cmath>
#include <limits>

#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

constexpr const char* arithmetic_file = "program/permitted_arithmetic.cl";

/// An option, and the liberties that it gives the compiler.
struct Permission {
  std::string name;
  std::string options;
  bool may_lose_nan = false;
  bool may_lose_zero_sign = false;
  bool may_flush = false;
  bool defines_macro = false;
  std::vector<Requirement> needs{};
};

const Permission no_permission{.name = "none", .options = ""};

const std::vector<Permission> permissions{
    no_permission,
    {.name = "opt_disable", .options = "-cl-opt-disable"},
    {.name = "mad_enable", .options = "-cl-mad-enable"},
    {.name = "denorms_are_zero", .options = "-cl-denorms-are-zero", .may_flush = true},
    {.name = "no_signed_zeros", .options = "-cl-no-signed-zeros", .may_lose_zero_sign = true},
    {.name = "finite_math_only", .options = "-cl-finite-math-only", .may_lose_nan = true},
    {.name = "unsafe_math_optimizations",
     .options = "-cl-unsafe-math-optimizations",
     .may_lose_nan = true,
     .may_lose_zero_sign = true,
     .may_flush = true},
    {.name = "fast_relaxed_math",
     .options = "-cl-fast-relaxed-math",
     .may_lose_nan = true,
     .may_lose_zero_sign = true,
     .may_flush = true,
     .defines_macro = true},
    {.name = "uniform_work_group_size",
     .options = "-cl-uniform-work-group-size",
     .needs = {needs::opencl(2, 0)}},
    {.name = "no_subgroup_ifp", .options = "-cl-no-subgroup-ifp", .needs = {needs::opencl(2, 1)}},
    {.name = "debug", .options = "-g", .needs = {needs::opencl(2, 0)}},
};

void check_arithmetic(Test& t, const cl::Kernel& kernel, const Permission& row) {
  constexpr float smallest_normal = std::numeric_limits<float>::min();
  const std::uint64_t config = t.capabilities().float_config;
  const bool keeps_nan = !row.may_lose_nan && (config & CL_FP_INF_NAN) != 0;
  const float nan = keeps_nan ? std::numeric_limits<float>::quiet_NaN() : 0;
  Buffer<float> in = t.input(std::vector<float>{3, 5, 7, nan, -0.0F, smallest_normal});
  Buffer<float> out = t.output<float>(5);
  t.run(kernel, {{1}, {1}}, {in, out});

  const std::vector<float> results = out.read();
  t.expect_equal(results[0], 96, {"a sum of products, exact in any order"});
  t.expect_equal(results[1], row.defines_macro ? 1 : -1,
                 {"__FAST_RELAXED_MATH__, or -1 if it is undefined"});
  if (keeps_nan) t.expect_equal(results[2], 1, {"NaN != NaN"});
  if (!row.may_lose_zero_sign) t.expect_equal(results[3], 0, {"-0 + 0"});
  if (!row.may_flush && (config & CL_FP_DENORM) != 0) {
    t.expect_equal(results[4], smallest_normal / 2, {"FLT_MIN * 0.5"});
  }
}

void compute_with(Test& t, const Permission& row) {
  t.require_online_compiler();
  check_arithmetic(t, t.kernel(arithmetic_file, "compute", row.options), row);
}

void build_and_compile_with(Test& t, const Permission& row) {
  t.subcase("call", "build", [&] { compute_with(t, row); });
  t.subcase("call", "compile", [&] {
    const cl::Program object = compiled(t, load_source(arithmetic_file).text, row.options);
    check_arithmetic(t, cl::Kernel(linked(t.device(), {object}), "compute"), row);
  });
}

const Register permission_tests{
    {.name = "program.option.permits",
     .rule = "Each standard option is accepted, and relaxes only what it names. Only "
             "-cl-fast-relaxed-math defines __FAST_RELAXED_MATH__.",
     .batch = "program.option"},
    permissions,
    build_and_compile_with};

void flushing_ends(Test& t) {
  t.subcase("kernel", "flushing", [&] {
    compute_with(t, {.name = "", .options = "-cl-denorms-are-zero", .may_flush = true});
  });
  t.subcase("kernel", "next", [&] { compute_with(t, no_permission); });
}

const Register flushing_ends_test{
    {.name = "program.option.flushing_ends_with_its_kernel",
     .rule = "-cl-denorms-are-zero applies to its own program, not to one that runs after it.",
     .needs = {float_flag("subnormal floats", CL_FP_DENORM)},
     .batch = "program.option"},
    flushing_ends};

constexpr const char* rounding_option = "-cl-fp32-correctly-rounded-divide-sqrt";

void correctly_rounded(Test& t) {
  t.require_online_compiler();
  const std::size_t count = t.by_level<std::size_t>(64, 8192, 1 << 20);
  std::vector<float> operands;
  for (const cl_uint bits : t.random().integers<cl_uint>(2 * count)) {
    constexpr cl_uint half = 0x3F00'0000;  // With 24 random bits, the operands lie in [0.5, 2).
    operands.push_back(std::bit_cast<float>(half | bits >> 8));
  }
  Buffer<float> in = t.input(operands);
  Buffer<float> quotients = t.output<float>(count);
  Buffer<float> reciprocals = t.output<float>(count);
  Buffer<float> roots = t.output<float>(count);
  t.run(t.kernel(arithmetic_file, "divide_and_root", rounding_option), {{count}},
        {in, quotients, reciprocals, roots});

  const auto expect_each = [&](const Buffer<float>& results, const char* name, auto operation) {
    std::vector<float> expected;
    for (std::size_t i = 0; i < count; ++i)
      expected.push_back(operation(operands[2 * i], operands[2 * i + 1]));
    const auto inputs = [&](std::size_t i) -> std::vector<NamedValue> {
      return {{"x", Value::of(operands[2 * i])}, {"y", Value::of(operands[2 * i + 1])}};
    };
    t.expect_equal(results.read(), expected, {.name = name, .inputs = inputs});
  };
  expect_each(quotients, "x / y", [](float x, float y) { return x / y; });
  expect_each(reciprocals, "1 / x", [](float x, float) { return 1 / x; });
  expect_each(roots, "sqrt(x)", [](float x, float) { return std::sqrt(x); });
}

const Register correctly_rounded_test{
    {.name = "program.option.correctly_rounded.results",
     .rule = "With -cl-fp32-correctly-rounded-divide-sqrt, division and sqrt round correctly.",
     .needs = {float_flag("correctly rounded division", CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
               float_flag("rounding to nearest", CL_FP_ROUND_TO_NEAREST)}},
    correctly_rounded};

const Register not_correctly_rounded_test{
    {.name = "program.option.correctly_rounded.unsupported",
     .rule = "-cl-fp32-correctly-rounded-divide-sqrt fails on a device that does not claim it.",
     .needs = {float_flag("a device without correctly rounded division",
                          CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, false)}},
    [](Test& t) {
      t.expect_status(try_build(created(t, value_source()), rounding_option),
                      {CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS}, "clBuildProgram");
    }};

void single_precision_constant(Test& t) {
  const std::vector<Claim> claims{{"0.1 == 0.1f", 1}, {"0x1.00000001p0 == 1", 1}};
  const std::string text = source_for("", claims);
  t.subcase("option", "given",
            [&] { expect_claims(t, built(t, text, "-cl-single-precision-constant"), claims); });
  t.subcase("option", "absent", [&] {
    t.require(needs::fp64());
    expect_report(t, built(t, text), {0, 0});
  });
}

const Register single_precision_constant_test{
    {.name = "program.option.single_precision_constant",
     .rule = "-cl-single-precision-constant, and nothing else, turns double literals into floats."},
    single_precision_constant};

cl_int launch_with_remainder(Test& t, const cl::Program& program) {
  cl::Kernel kernel(program, "nothing");
  const std::size_t global = 3;
  const std::size_t local = 2;
  t.device().require_group_size(local, kernel);
  const cl_int status = clEnqueueNDRangeKernel(t.queue()(), kernel(), 1, nullptr, &global, &local,
                                               0, nullptr, nullptr);
  t.queue().finish();
  return status;
}

void uniform_groups(Test& t) {
  const std::string text = "kernel void nothing(void) {}\n";
  const std::string language = option_for_feature(t, features::non_uniform_groups);
  const std::string uniform = language + " -cl-uniform-work-group-size";
  const auto expect_launch = [&](const char* how, cl_int expected, auto make_program) {
    t.subcase("program", how, [&] {
      t.expect_status(launch_with_remainder(t, make_program()), {expected},
                      "clEnqueueNDRangeKernel");
    });
  };
  expect_launch("without_option", CL_SUCCESS, [&] { return built(t, text, language); });
  expect_launch("built", CL_INVALID_WORK_GROUP_SIZE, [&] { return built(t, text, uniform); });
  expect_launch("linked", CL_INVALID_WORK_GROUP_SIZE,
                [&] { return linked(t.device(), {compiled(t, text, uniform)}); });
}

const Register uniform_groups_test{
    {.name = "program.option.uniform_work_group_size",
     .rule = "With -cl-uniform-work-group-size, the local size must divide the global size.",
     .needs = {needs::opencl(2, 0)}},
    uniform_groups};

}  // namespace
}  // namespace utest::programs
