// Devices without some way to make or run kernels, or without timers.
#include "utest/suites/api/platform/absent.hpp"
#include "utest/suites/api/platform/partition.hpp"
#include "utest/suites/api/platform/queue_call.hpp"

namespace utest::platform {
namespace {

// Device-side enqueue

void create_device_queue(Test& t) {
  CreateQueueWithProperties call(t);
  for (const cl_command_queue_properties bits : {on_device, device_default}) {
    call.set_bits(bits);
    expect_refusal(t, call.make(), {CL_INVALID_QUEUE_PROPERTIES}, call.function);
  }
}

const RegisterAbsence device_queue_tests{
    "device_queues",
    features::device_queues,
    "Without on-device queues, none can be created, and the default one is NULL.",
    {{"create", create_device_queue},
     {"default", [](Test& t) {
        t.expect(queue_value<cl_command_queue>(t, t.queue(), CL_QUEUE_DEVICE_DEFAULT) == nullptr,
                 "CL_QUEUE_DEVICE_DEFAULT is NULL");
      }}}};

void set_default_queue(Test& t) {
  CreateQueueWithProperties call(t);
  call.context = new_context(t);
  if (features::device_queues.is_present(t)) call.set_bits(on_device);
  std::vector<cl_int> allowed{CL_INVALID_OPERATION};
  if (!features::device_queues.is_present(t)) allowed.push_back(CL_INVALID_COMMAND_QUEUE);
  expect_refusal(t, {clSetDefaultDeviceCommandQueue(call.context(), call.device, call.queue()())},
                 allowed, "clSetDefaultDeviceCommandQueue");
}

const RegisterAbsence replaceable_default_tests{
    "replaceable_default_queue",
    features::replaceable_default_queue,
    "Without a replaceable default queue, replacing it returns CL_INVALID_OPERATION.",
    {{"set", set_default_queue}}};

// Variables and work-groups

void global_variable_size(Test& t) {
  const cl::Program built = some_program(t);
  const Query query = UTEST_QUERY(clGetProgramBuildInfo, built(), t.device().id(),
                                  CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
  t.expect_equal(query_value<std::size_t>(t, query), 0, {"the size of the program's variables"});
}

const RegisterAbsence global_variable_tests{
    "global_variables",
    features::global_variables,
    "Without program scope global variables, their total size is 0.",
    {{"total_size", global_variable_size}}};

void uneven_launch(Test& t) {
  const cl::Kernel uneven = some_kernel(t);
  const std::size_t global = 3;
  const std::size_t local = 2;
  t.device().require_group_size(local, uneven);
  const cl::Buffer values = some_buffer(t);
  set_arguments(uneven, {values, cl_uint{0}});
  const cl_int status = clEnqueueNDRangeKernel(t.queue()(), uneven(), 1, nullptr, &global, &local,
                                               0, nullptr, nullptr);
  t.queue().finish();
  expect_refusal(t, {status}, {CL_INVALID_WORK_GROUP_SIZE}, "clEnqueueNDRangeKernel");
}

const RegisterAbsence non_uniform_tests{
    "non_uniform_groups",
    features::non_uniform_groups,
    "Without non-uniform work-groups, the local size must divide the global one.",
    {{"launch", uneven_launch}}};

void sub_group_queries(Test& t) {
  const cl::Kernel asked = some_kernel(t);
  const std::size_t input = 1;
  const std::pair<Parameter, bool> names_and_inputs[] = {
      {PARAMETER(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), true},
      {PARAMETER(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), true},
      {PARAMETER(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT), true},
      {PARAMETER(CL_KERNEL_MAX_NUM_SUB_GROUPS), false},
      {PARAMETER(CL_KERNEL_COMPILE_NUM_SUB_GROUPS), false}};
  for (const auto& [name, has_input] : names_and_inputs) {
    std::size_t answer = 0;
    EXPECT_UNSUPPORTED(t, clGetKernelSubGroupInfo, asked(), t.device().id(), name.code,
                       has_input ? sizeof input : 0, has_input ? &input : nullptr, sizeof answer,
                       &answer, nullptr);
  }
}

const RegisterAbsence sub_group_tests{
    "sub_groups",
    features::sub_groups,
    "Without sub-groups, clGetKernelSubGroupInfo returns CL_INVALID_OPERATION.",
    {{"query", sub_group_queries}}};

// Timers

const RegisterAbsence timer_tests{
    "timers",
    features::timers,
    "If CL_PLATFORM_HOST_TIMER_RESOLUTION is 0, the timer calls return CL_INVALID_OPERATION.",
    {{"host",
      [](Test& t) {
        cl_ulong time = 0;
        EXPECT_UNSUPPORTED(t, clGetHostTimer, t.device().id(), &time);
      }},
     {"device_and_host", [](Test& t) {
        cl_ulong device = 0;
        cl_ulong host = 0;
        EXPECT_UNSUPPORTED(t, clGetDeviceAndHostTimer, t.device().id(), &device, &host);
      }}}};

// Programs

void create_with_il(Test& t) {
  const cl_uint addressing = device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS) == 64 ? 2 : 1;
  // clang-format off
  const cl_uint empty_module[] = {
      0x0723'0203, 0x0001'0000, 0, 1, 0,  // The header of SPIR-V 1.0
      0x0002'0011, 4,                     // OpCapability Addresses
      0x0002'0011, 5,                     // OpCapability Linkage
      0x0002'0011, 6,                     // OpCapability Kernel
      0x0003'000E, addressing, 2};        // OpMemoryModel Physical32 or Physical64, OpenCL
  // clang-format on
  cl_int status = status_not_written;
  cl_program program =
      clCreateProgramWithIL(t.context()(), empty_module, sizeof empty_module, &status);
  expect_refusal(t, answer_of<cl::Program>(program, status),
                 {CL_INVALID_OPERATION, CL_INVALID_VALUE}, "clCreateProgramWithIL");
}

void compiled_sub_groups(Test& t) {
  need(t, features::sub_groups);
  const cl::Kernel asked = some_kernel(t);
  const Query query = UTEST_QUERY(clGetKernelSubGroupInfo, asked(), t.device().id(),
                                  CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, nullptr);
  t.expect_equal(query_value<std::size_t>(t, query), 0, {"CL_KERNEL_COMPILE_NUM_SUB_GROUPS"});
}

const RegisterAbsence il_tests{
    "il_programs",
    features::il_programs,
    "Without an intermediate language, its calls are refused, and its queries give nothing or 0.",
    {{"create", create_with_il},
     {"query",
      [](Test& t) {
        const cl::Program built = some_program(t);
        t.expect(
            query_array<char>(t, UTEST_QUERY(clGetProgramInfo, built(), CL_PROGRAM_IL)).empty(),
            "CL_PROGRAM_IL is empty");
      }},
     {"specialization_constant",
      [](Test& t) {
        const cl_uint value = 1;
        const cl_int status =
            clSetProgramSpecializationConstant(some_program(t)(), 0, sizeof value, &value);
        expect_refusal(t, {status}, {CL_INVALID_OPERATION, CL_INVALID_PROGRAM, CL_INVALID_SPEC_ID},
                       "clSetProgramSpecializationConstant");
      }},
     {"compiled_sub_groups", compiled_sub_groups}}};

void initializer_queries(Test& t) {
  const cl::Program built = some_program(t);
  for (const Parameter name : {PARAMETER(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT),
                               PARAMETER(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT)}) {
    t.expect_equal(query_value<cl_bool>(t, UTEST_QUERY(clGetProgramInfo, built(), name.code)),
                   CL_FALSE, {name.macro});
  }
}

const RegisterAbsence initializer_tests{
    "program_initializers",
    features::program_initializers,
    "Without initialization and clean-up kernels, no program has any, and a release callback is "
    "refused with CL_INVALID_OPERATION.",
    {{"query", initializer_queries}, {"release_callback", [](Test& t) {
                                        const auto ignore = [](cl_program, void*) {};
                                        EXPECT_UNSUPPORTED(t, clSetProgramReleaseCallback,
                                                           some_program(t)(), ignore, nullptr);
                                      }}}};

}  // namespace
}  // namespace utest::platform
