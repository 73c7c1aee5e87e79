// The errors of the calls that create, keep and query kernels, and of those that query programs.
#include <array>

#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

constexpr const char* file = "program/kernel_objects.cl";

/// A call that needs a program with an executable.
struct ProgramCall : Call {
  using Call::Call;

  void use(const cl::Program& other) {
    owner = other;
    program = owner();
  }

  cl::Program owner = t.device().build(load_source(file));
  cl_program program = owner();
};

cl::Program failed_program(Test& t) {
  cl::Program program = created(t, "kernel void mark(void) { undeclared_name; }\n");
  t.expect_status(try_build(program, nullptr), {CL_BUILD_PROGRAM_FAILURE}, "clBuildProgram");
  return program;
}

/// `rows`, and the programs that have no kernels to give.
template <class SomeCall>
std::vector<Mistake<SomeCall>> with_unfit_programs(std::vector<Mistake<SomeCall>> rows) {
  static constexpr const char* source = "kernel void mark(void) {}\n";
  const char* rule = "Kernels can be made only of a program that has an executable.";
  const std::vector<Mistake<ProgramCall>> common{
      {.name = "null_program",
       .allowed = {CL_INVALID_PROGRAM},
       .rule = "The program must be valid.",
       .make = [](ProgramCall& c) { c.program = nullptr; }},
      {.name = "unbuilt_program",
       .allowed = {CL_INVALID_PROGRAM_EXECUTABLE},
       .rule = rule,
       .make = [](ProgramCall& c) { c.use(created(c.t, source)); }},
      {.name = "failed_program",
       .allowed = {CL_INVALID_PROGRAM_EXECUTABLE},
       .rule = rule,
       .make = [](ProgramCall& c) { c.use(failed_program(c.t)); }},
      {.name = "compiled_object",
       .allowed = {CL_INVALID_PROGRAM_EXECUTABLE},
       .rule = rule,
       .make = [](ProgramCall& c) { c.use(compiled(c.t, source)); }},
      {.name = "library",
       .allowed = {CL_INVALID_PROGRAM_EXECUTABLE},
       .rule = rule,
       .make =
           [](ProgramCall& c) {
             c.use(linked(c.t.device(), {compiled(c.t, source)}, "-create-library"));
           }},
  };
  for (const Mistake<ProgramCall>& row : common)
    rows.push_back({row.name, row.allowed, row.rule, row.make});
  return rows;
}

struct CreateKernel : ProgramCall {
  using ProgramCall::ProgramCall;

  Answer make() override {
    cl_int status = status_not_written;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    return answer_of<cl::Kernel>(kernel, status);
  }

  const char* name = "mark";
};

Mistake<CreateKernel> wrong_name(const char* mistake, const char* name) {
  return {.name = mistake,
          .allowed = {CL_INVALID_KERNEL_NAME},
          .rule = "The name must be exactly that of a kernel in the program.",
          .make = [name](CreateKernel& c) { c.name = name; }};
}

const RegisterMistakes<CreateKernel> create_mistakes{
    {.name = "program.create_kernel", .function = "clCreateKernel"},
    with_unfit_programs<CreateKernel>({{.name = "null_name",
                                        .allowed = {CL_INVALID_VALUE},
                                        .rule = "The name must not be NULL.",
                                        .make = [](CreateKernel& c) { c.name = nullptr; }},
                                       wrong_name("empty_name", ""),
                                       wrong_name("shorter_name", "mark_t"),
                                       wrong_name("longer_name", "marks"),
                                       wrong_name("plain_function", "not_a_kernel")})};

struct CreateKernels : ProgramCall {
  using ProgramCall::ProgramCall;

  Answer make() override {
    const cl_int status = clCreateKernelsInProgram(program, room, kernels.data(), nullptr);
    if (status != CL_SUCCESS) return {status};
    for (cl_kernel kernel : kernels)
      answer_of<cl::Kernel>(kernel, status);
    return {status, true};
  }

  cl_uint room = static_cast<cl_uint>(owner.getInfo<CL_PROGRAM_NUM_KERNELS>());
  std::vector<cl_kernel> kernels = std::vector<cl_kernel>(room);
};

const RegisterMistakes<CreateKernels> create_all_mistakes{
    {.name = "program.create_kernels_in_program", .function = "clCreateKernelsInProgram"},
    with_unfit_programs<CreateKernels>({{.name = "too_little_room",
                                         .allowed = {CL_INVALID_VALUE},
                                         .rule = "The array must have room for every kernel.",
                                         .make = [](CreateKernels& c) { --c.room; }},
                                        {.name = "no_room",
                                         .allowed = {CL_INVALID_VALUE},
                                         .rule = "The array must have room for every kernel.",
                                         .make = [](CreateKernels& c) { c.room = 0; }}})};

const Register retain_null_test{
    {.name = "program.retain_kernel.error.null_kernel", .rule = "The kernel must be valid."},
    [](Test& t) {
      t.expect_status(clRetainKernel(nullptr), {CL_INVALID_KERNEL}, "clRetainKernel");
    }};

const Register release_null_test{
    {.name = "program.release_kernel.error.null_kernel", .rule = "The kernel must be valid."},
    [](Test& t) {
      t.expect_status(clReleaseKernel(nullptr), {CL_INVALID_KERNEL}, "clReleaseKernel");
    }};

struct KernelCall : Call {
  using Call::Call;

  cl::Kernel owner = t.kernel(file, "combine");
  cl_kernel kernel = owner();
  std::array<std::size_t, 8> room{};
};

template <class SomeCall>
Mistake<SomeCall> null_kernel() {
  return {.name = "null_kernel",
          .allowed = {CL_INVALID_KERNEL},
          .rule = "The kernel must be valid.",
          .make = [](SomeCall& c) { c.kernel = nullptr; }};
}

template <class SomeCall>
Mistake<SomeCall> null_program() {
  return {.name = "null_program",
          .allowed = {CL_INVALID_PROGRAM},
          .rule = "The program must be valid.",
          .make = [](SomeCall& c) { c.program = nullptr; }};
}

template <class SomeCall>
Mistake<SomeCall> unknown_name() {
  return {.name = "unknown_parameter",
          .allowed = {CL_INVALID_VALUE},
          .rule = "The parameter must be one that the function knows.",
          .make = [](SomeCall& c) { c.name = unassigned_name; }};
}

struct Clone : KernelCall {
  using KernelCall::KernelCall;

  Answer make() override {
    cl_int status = status_not_written;
    cl_kernel clone = clCloneKernel(kernel, &status);
    return answer_of<cl::Kernel>(clone, status);
  }
};

const RegisterMistakes<Clone> clone_mistakes{
    {.name = "program.clone_kernel", .function = "clCloneKernel", .needs = {needs::opencl(2, 1)}},
    {null_kernel<Clone>()}};

struct KernelInfo : KernelCall {
  using KernelCall::KernelCall;

  Answer make() override { return {clGetKernelInfo(kernel, name, sizeof room, &room, nullptr)}; }

  cl_kernel_info name = CL_KERNEL_NUM_ARGS;
};

const RegisterMistakes<KernelInfo> kernel_info_mistakes{
    {.name = "program.get_kernel_info", .function = "clGetKernelInfo"},
    {null_kernel<KernelInfo>(), unknown_name<KernelInfo>()}};

struct GroupInfo : KernelCall {
  using KernelCall::KernelCall;

  Answer make() override {
    return {clGetKernelWorkGroupInfo(kernel, t.device().id(), name, sizeof room, &room, nullptr)};
  }

  cl_kernel_work_group_info name = CL_KERNEL_WORK_GROUP_SIZE;
};

const RegisterMistakes<GroupInfo> group_info_mistakes{
    {.name = "program.get_kernel_work_group_info", .function = "clGetKernelWorkGroupInfo"},
    {null_kernel<GroupInfo>(),
     unknown_name<GroupInfo>(),
     {.name = "global_size_of_plain_kernel",
      .allowed = {CL_INVALID_VALUE},
      .rule = "Only a built-in kernel has a CL_KERNEL_GLOBAL_WORK_SIZE.",
      .make = [](GroupInfo& c) { c.name = CL_KERNEL_GLOBAL_WORK_SIZE; },
      .needs = {{"a device that is not custom",
                 [](const Capabilities& device) { return device.type != "custom"; }}}}}};

struct ArgumentInfo : KernelCall {
  explicit ArgumentInfo(Test& test) : KernelCall(test) {
    const char* text = "kernel void two(global int *out, int value) { *out = value; }\n";
    owner = cl::Kernel(built(t, text, "-cl-kernel-arg-info"), "two");
    kernel = owner();
  }

  Answer make() override {
    return {clGetKernelArgInfo(kernel, index, name, sizeof room, &room, nullptr)};
  }

  cl_uint index = 1;  ///< The last.
  cl_kernel_arg_info name = CL_KERNEL_ARG_NAME;
};

const RegisterMistakes<ArgumentInfo> argument_info_mistakes{
    {.name = "program.get_kernel_arg_info", .function = "clGetKernelArgInfo"},
    {null_kernel<ArgumentInfo>(),
     unknown_name<ArgumentInfo>(),
     {.name = "index_past_the_end",
      .allowed = {CL_INVALID_ARG_INDEX},
      .rule = "The index must be less than the number of arguments.",
      .make = [](ArgumentInfo& c) { ++c.index; }},
     {.name = "largest_index",
      .allowed = {CL_INVALID_ARG_INDEX},
      .rule = "The index must be less than the number of arguments.",
      .make = [](ArgumentInfo& c) { c.index = CL_UINT_MAX; }}}};

struct ProgramInfo : ProgramCall {
  using ProgramCall::ProgramCall;

  Answer make() override { return {clGetProgramInfo(program, name, sizeof room, &room, nullptr)}; }

  cl_program_info name = CL_PROGRAM_NUM_DEVICES;
  std::array<std::size_t, 8> room{};
};

const RegisterMistakes<ProgramInfo> program_info_mistakes{
    {.name = "program.get_program_info", .function = "clGetProgramInfo"},
    {null_program<ProgramInfo>(), unknown_name<ProgramInfo>()}};

struct BuildInfo : ProgramCall {
  using ProgramCall::ProgramCall;

  Answer make() override {
    return {clGetProgramBuildInfo(program, device, name, sizeof room, &room, nullptr)};
  }

  cl_device_id device = t.device().id();
  cl_program_build_info name = CL_PROGRAM_BUILD_STATUS;
  std::array<std::size_t, 8> room{};
};

const RegisterMistakes<BuildInfo> build_info_mistakes{
    {.name = "program.get_program_build_info", .function = "clGetProgramBuildInfo"},
    {null_program<BuildInfo>(),
     unknown_name<BuildInfo>(),
     {.name = "null_device",
      .allowed = {CL_INVALID_DEVICE},
      .rule = "The device must belong to the program, even if it has only one.",
      .make = [](BuildInfo& c) { c.device = nullptr; }}}};

}  // namespace
}  // namespace utest::programs
