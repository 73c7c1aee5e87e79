// Creating Program Objects: clCreateProgramWithBuiltInKernels.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "utest/harness/text.hpp"
#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

std::vector<std::string> listed_kernels(Test& t) {
  std::vector<std::string> names =
      split(device_text(t.device().id(), CL_DEVICE_BUILT_IN_KERNELS), ";");
  need(!names.empty(), "built-in kernels");
  return names;
}

cl::Program program_of(Test& t, const std::vector<std::string>& names) {
  cl_device_id device = t.device().id();
  const std::string list = fmt::format("{}", fmt::join(names, ";"));
  cl_int status = status_not_written;
  cl::Program program(
      clCreateProgramWithBuiltInKernels(t.context()(), 1, &device, list.c_str(), &status));
  check_call(status, "clCreateProgramWithBuiltInKernels");
  return program;
}

void create_each(Test& t) {
  for (const std::string& name : listed_kernels(t)) {
    t.subcase("kernel", name, [&] {
      const cl::Program program = program_of(t, {name});
      const auto context =
          query_value<cl_context>(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_CONTEXT));
      t.expect(context == t.context()(), "CL_PROGRAM_CONTEXT is the context of the program");
    });
  }
}

const Register create_each_test{
    {.name = "program.built_in.each",
     .rule = "A program can be made of each kernel that CL_DEVICE_BUILT_IN_KERNELS lists."},
    create_each};

void kernels(Test& t) {
  std::vector<std::string> names = listed_kernels(t);
  names.resize(std::min<std::size_t>(names.size(), 2));
  const cl::Program program = program_of(t, names);
  t.subcase("query", "kernel_names", [&] {
    const Query query = UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_KERNEL_NAMES);
    // The names are promised only after a build, which such a program never has.
    if (query.ask(0, nullptr, nullptr) == CL_INVALID_PROGRAM_EXECUTABLE) return;
    expect_names(t, split(query_text(t, query), ";"), names, "CL_PROGRAM_KERNEL_NAMES");
  });
  t.subcase("query", "kernel", [&] {
    const cl::Kernel kernel(program, names.back().c_str());
    t.expect_text(query_text(t, UTEST_QUERY(clGetKernelInfo, kernel(), CL_KERNEL_FUNCTION_NAME)),
                  names.back(), "CL_KERNEL_FUNCTION_NAME");
    query_value<std::array<std::size_t, 3>>(
        t, UTEST_QUERY(clGetKernelWorkGroupInfo, kernel(), t.device().id(),
                       CL_KERNEL_GLOBAL_WORK_SIZE));
  });
}

const Register kernels_test{
    {.name = "program.built_in.kernels",
     .rule = "A program of built-in kernels cannot be built, and has its kernels without that."},
    kernels};

const Register build_test{
    {.name = "program.build_program.error.built_in_kernels",
     .rule = "Only a program created from source, IL or a binary can be built."},
    [](Test& t) {
      t.expect_status(try_build(program_of(t, {listed_kernels(t).front()}), nullptr),
                      {CL_INVALID_OPERATION}, "clBuildProgram");
    }};

void unknown_name(Test& t) {
  cl_device_id device = t.device().id();
  cl_int status = status_not_written;
  cl_program program =
      clCreateProgramWithBuiltInKernels(t.context()(), 1, &device, "utest_absent", &status);
  t.expect_status(status, {CL_INVALID_VALUE}, "clCreateProgramWithBuiltInKernels");
  t.expect(!answer_of<cl::Program>(program, status).has_result,
           "a call that fails gives no program");
}

const Register unknown_name_test{
    {.name = "program.create_program_with_built_in_kernels.error.unknown_name",
     .rule = "A name that the device does not list is refused, even if it lists none."},
    unknown_name};

struct CreateWithBuiltIns : Call {
  using Call::Call;

  Answer make() override {
    cl_int status = status_not_written;
    cl_program program = clCreateProgramWithBuiltInKernels(
        context, count, devices, has_names ? names.c_str() : nullptr, &status);
    return answer_of<cl::Program>(program, status);
  }

  cl_context context = t.context()();
  cl_device_id device = t.device().id();
  cl_uint count = 1;
  const cl_device_id* devices = &device;
  std::string names = listed_kernels(t).front();
  bool has_names = true;
};

const RegisterMistakes<CreateWithBuiltIns> mistakes{
    {.name = "program.create_program_with_built_in_kernels",
     .function = "clCreateProgramWithBuiltInKernels"},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "A program needs a valid context.",
      .make = [](CreateWithBuiltIns& c) { c.context = nullptr; }},
     {.name = "null_devices",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The list of devices must not be NULL.",
      .make = [](CreateWithBuiltIns& c) { c.devices = nullptr; }},
     {.name = "zero_count",
      .allowed = {CL_INVALID_VALUE},
      .rule = "There must be at least one device.",
      .make = [](CreateWithBuiltIns& c) { c.count = 0; }},
     {.name = "null_device",
      .allowed = {CL_INVALID_DEVICE, CL_INVALID_VALUE},
      .rule = "Each device must belong to the context, and one must have the kernel.",
      .make = [](CreateWithBuiltIns& c) { c.device = nullptr; }},
     {.name = "null_names",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The list of names must not be NULL.",
      .make = [](CreateWithBuiltIns& c) { c.has_names = false; }},
     {.name = "unknown_second_name",
      .allowed = {CL_INVALID_VALUE},
      .rule = "Every name must be that of a built-in kernel.",
      .make = [](CreateWithBuiltIns& c) { c.names += ";utest_absent"; }}}};

}  // namespace
}  // namespace utest::programs
