// clCreateProgramWithIL, and Setting SPIR-V Specialization Constants.
#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/text.hpp"
#include "utest/query.hpp"
#include "utest/suites/program/spirv_module.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

using spirv::Scalar;
using spirv::Words;

constexpr std::uint32_t first_id = 0;
constexpr std::uint32_t second_id = 300;

/// Throws Skip unless the device takes that version.
spirv::Target target_of(Test& t, Version version = {1, 0}) {
  t.require(needs::opencl(2, 1));
  t.require_online_compiler();
  const std::string name = fmt::format("SPIR-V_{}.{}", version.major, version.minor);
  if (std::ranges::count(split(device_text(t.device().id(), CL_DEVICE_IL_VERSION), " "), name) ==
      0) {
    throw Skip(fmt::format("needs SPIR-V {}.{}", version.major, version.minor));
  }
  return {version, device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS)};
}

/// Reports 41 and 42.
Words plain_module(const spirv::Target& target) {
  return spirv::storing_module(target, {}, {{41}, {42}});
}

/// The words are overwritten before this returns.
cl::Program created_from(Test& t, Words words) {
  cl_int status = status_not_written;
  cl::Program program(
      clCreateProgramWithIL(t.context()(), words.data(), words.size() * sizeof words[0], &status));
  check_call(status, "clCreateProgramWithIL");
  std::ranges::fill(words, 0);
  return program;
}

cl::Program built_from(Test& t, const Words& words, const char* options = nullptr) {
  cl::Program program = created_from(t, words);
  build(t, program, options);
  return program;
}

void each_version(Test& t) {
  target_of(t);
  for (int minor = 0; minor <= 6; ++minor) {
    t.subcase("version", fmt::format("1.{}", minor), [&] {
      expect_report(t, built_from(t, plain_module(target_of(t, {1, minor}))), {41, 42});
    });
  }
}

const Register each_version_test{
    {.name = "program.il.versions",
     .rule = "A module of each SPIR-V version that the device lists builds and runs."},
    each_version};

void queries(Test& t) {
  const Words words = spirv::storing_module(target_of(t), {}, {{41}}, {{1, 2, 1}});
  const cl::Program program = created_from(t, words);
  const auto expect_il = [&] {
    t.expect_equal(
        query_array<std::uint32_t>(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_IL)),
        words, {"CL_PROGRAM_IL"});
  };
  t.subcase("query", "il_before_build", expect_il);
  build(t, program, nullptr);
  t.subcase("query", "il", expect_il);
  t.subcase("query", "source", [&] {
    const auto text =
        query_array<char>(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_SOURCE));
    t.expect(text.empty() || text[0] == 0, "CL_PROGRAM_SOURCE is empty");
  });
  const cl::Kernel kernel(program, "report");
  t.subcase("query", "group_size", [&] {
    const Query query = UTEST_QUERY(clGetKernelWorkGroupInfo, kernel(), t.device().id(),
                                    CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    t.expect_equal(query_array<std::size_t>(t, query), std::vector<std::size_t>{1, 2, 1},
                   {"CL_KERNEL_COMPILE_WORK_GROUP_SIZE"});
  });
  t.subcase("query", "attributes", [&] {
    t.expect_text(query_text(t, UTEST_QUERY(clGetKernelInfo, kernel(), CL_KERNEL_ATTRIBUTES)), "",
                  "CL_KERNEL_ATTRIBUTES");
  });
}

const Register queries_test{
    {.name = "program.il.queries",
     .rule = "A program from IL returns that IL and the work-group size in it, but neither source "
             "nor attributes.",
     .needs = {needs::work_group_size(2)}},
    queries};

void ignored_options(Test& t) {
  const Words words = plain_module(target_of(t));
  const char* options =
      "-D report=other -I folder -cl-std=CL1.2 -w -Werror "
      "-cl-single-precision-constant";
  expect_report(t, built_from(t, words, options), {41, 42});
}

const Register ignored_options_test{
    {.name = "program.il.ignored_options",
     .rule = "The options for source text are ignored for a program from IL."},
    ignored_options};

void binary(Test& t) {
  const Bytes bytes = binary_of(built_from(t, plain_module(target_of(t))));
  const cl::Program program = program_from_binary(t.device(), bytes);
  build(t, program, nullptr);
  expect_report(t, program, {41, 42});
}

const Register binary_test{
    {.name = "program.il.binary", .rule = "The binary of a program from IL can be loaded and run."},
    binary};

void link_modules(Test& t) {
  const spirv::Target target = target_of(t);
  const auto object_of = [&](const Words& words) {
    cl::Program program = created_from(t, words);
    require_success(t.device(), program, try_compile(program, nullptr), "clCompileProgram");
    return program;
  };
  const cl::Program caller = object_of(spirv::importing_module(target));
  const cl::Program callee = object_of(spirv::exporting_module(target, 43));
  expect_report(t, linked(t.device(), {caller, callee}), {43});
}

const Register link_modules_test{
    {.name = "program.il.link",
     .rule = "Programs from IL can be compiled and linked, which joins imports to exports."},
    link_modules};

struct ConstantType {
  std::string name;
  Scalar type;
  std::array<std::uint64_t, 2> defaults;
  std::array<std::uint64_t, 2> given;
  std::vector<Requirement> needs{};
};

const std::vector<ConstantType> constant_types{
    // Any byte but 0 means true, even one whose lowest bit is clear.
    {"bool", {Scalar::Kind::boolean, 1}, {0, 1}, {0x80, 0}},
    {"char", {.bytes = 1}, {0x11, 0x92}, {0xA3, 0}},
    {"short", {.bytes = 2}, {0x1122, 0x9233}, {0xA344, 0}},
    {"int", {.bytes = 4}, {0x1122'3344, 0x9233'4455}, {0xA344'5566, 0}},
    {"long",
     {.bytes = 8},
     {0x1122'3344'5566'7788, 0x9233'4455'6677'8899},
     {0xA344'5566'7788'99AA, 0},
     {needs::int64()}},
    {"float", {Scalar::Kind::floating, 4}, {0x3F80'0001, 0xC049'0FDB}, {0x4123'4567, 0x8000'0000}},
    {"double",
     {Scalar::Kind::floating, 8},
     {0x3FF0'0000'0000'0001, 0xC009'21FB'5444'2D18},
     {0x4023'4567'89AB'CDEF, 0x8000'0000'0000'0000},
     {needs::fp64()}},
};

void specialize(Test& t, const ConstantType& row) {
  const Words words = spirv::storing_module(
      target_of(t), row.type, {{row.defaults[0], first_id}, {row.defaults[1], second_id}});
  const std::size_t size = row.type.bytes;
  const auto set = [&](const cl::Program& program, std::uint32_t id, std::uint64_t bits) {
    check_call(clSetProgramSpecializationConstant(program(), id, size, &bits),
               "clSetProgramSpecializationConstant");
    *static_cast<volatile std::uint64_t*>(&bits) = ~bits;  // The driver has its own copy.
  };
  const auto expect_built_with = [&](const cl::Program& program,
                                     std::array<std::uint64_t, 2> expected) {
    build(t, program, nullptr);
    Buffer<std::uint8_t> out = t.output<std::uint8_t>(2 * size);
    t.run(cl::Kernel(program, "report"), {{1}, {1}}, {out});
    const Bytes bytes = out.read();
    std::array<std::uint64_t, 2> actual{};
    for (std::size_t i = 0; i < actual.size(); ++i) {
      std::memcpy(&actual[i], &bytes[i * size], size);
      if (row.type.kind == Scalar::Kind::boolean) expected[i] = expected[i] != 0 ? 1 : 0;
    }
    t.expect_equal(actual, expected, {"the bits of the constants"});
  };

  t.subcase("set", "first", [&] {
    const cl::Program program = created_from(t, words);
    set(program, first_id, row.defaults[0]);
    set(program, first_id, row.given[0]);
    expect_built_with(program, {row.given[0], row.defaults[1]});
  });
  t.subcase("set", "none", [&] { expect_built_with(created_from(t, words), row.defaults); });
  t.subcase("set", "both", [&] {
    const cl::Program program = created_from(t, words);
    set(program, second_id, row.given[1]);
    set(program, first_id, row.given[0]);
    expect_built_with(program, row.given);
  });
}

const Register specialize_tests{
    {.name = "program.il.constant",
     .rule = "A build uses the last value set for each specialization constant, or its default.",
     .needs = {needs::opencl(2, 2), needs::little_endian()}},
    constant_types,
    specialize};

void specialize_again(Test& t) {
  const cl::Program program =
      created_from(t, spirv::storing_module(target_of(t), {}, {{1, first_id}, {2, second_id}}));
  const auto set_and_build = [&](std::uint32_t id, cl_int value) {
    check_call(clSetProgramSpecializationConstant(program(), id, sizeof value, &value),
               "clSetProgramSpecializationConstant");
    build(t, program, nullptr);
  };
  set_and_build(second_id, 20);
  expect_report(t, program, {1, 20});
  set_and_build(first_id, 10);
  expect_report(t, program, {10, 20});
}

const Register specialize_again_test{
    {.name = "program.il.constant.between_builds",
     .rule = "A constant's value holds for every later build, until it is set again.",
     .needs = {needs::opencl(2, 2)}},
    specialize_again};

struct CreateWithIl : Call {
  using Call::Call;

  Answer make() override {
    cl_int status = status_not_written;
    cl_program program = clCreateProgramWithIL(context, il, length, &status);
    return answer_of<cl::Program>(program, status);
  }

  Words words = plain_module(target_of(t));
  cl_context context = t.context()();
  const void* il = words.data();
  std::size_t length = words.size() * sizeof words[0];
};

const RegisterMistakes<CreateWithIl> create_mistakes{
    {.name = "program.create_program_with_il", .function = "clCreateProgramWithIL"},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "A program needs a valid context.",
      .make = [](CreateWithIl& c) { c.context = nullptr; }},
     {.name = "null_il",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The IL must not be NULL.",
      .make = [](CreateWithIl& c) { c.il = nullptr; }},
     {.name = "zero_length",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The length must not be 0.",
      .make = [](CreateWithIl& c) { c.length = 0; }},
     {.name = "wrong_magic_number",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The IL must be well formed.",
      .make = [](CreateWithIl& c) { c.words[0] = 0x0101'0101; }}}};

struct SetConstant : Call {
  using Call::Call;

  Answer make() override { return {clSetProgramSpecializationConstant(program, id, size, value)}; }
  Bytes state() override {
    build(t, owner, nullptr);
    return {static_cast<std::uint8_t>(report_of(t.device(), owner, 1)[0])};
  }

  cl::Program owner = created_from(t, spirv::storing_module(target_of(t), {}, {{41, second_id}}));
  cl::Program from_source = created(t, value_source());
  std::uint64_t bits = 42;
  cl_program program = owner();
  cl_uint id = second_id;
  std::size_t size = sizeof(cl_int);
  const void* value = &bits;
};

const RegisterMistakes<SetConstant> constant_mistakes{
    {.name = "program.set_program_specialization_constant",
     .function = "clSetProgramSpecializationConstant",
     .needs = {needs::opencl(2, 2)}},
    {{.name = "null_program",
      .allowed = {CL_INVALID_PROGRAM},
      .rule = "The program must be valid.",
      .make = [](SetConstant& c) { c.program = nullptr; }},
     {.name = "program_from_source",
      .allowed = {CL_INVALID_PROGRAM, CL_INVALID_SPEC_ID},
      .rule = "Only a program from IL has specialization constants.",
      .make = [](SetConstant& c) { c.program = c.from_source(); }},
     {.name = "unknown_id",
      .allowed = {CL_INVALID_SPEC_ID},
      .rule = "The module must have a constant with that identifier.",
      .make = [](SetConstant& c) { ++c.id; }},
     {.name = "size_too_small",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The size must be that of the constant.",
      .make = [](SetConstant& c) { c.size = sizeof(cl_short); }},
     {.name = "size_too_large",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The size must be that of the constant.",
      .make = [](SetConstant& c) { c.size = sizeof(cl_long); }},
     {.name = "null_value",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The value must not be NULL.",
      .make = [](SetConstant& c) { c.value = nullptr; }}}};

}  // namespace
}  // namespace utest::programs
