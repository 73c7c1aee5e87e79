// "OpenCL 3.0 Backwards Compatibility": what calls do on a device that lacks an optional feature.
// What clGetDeviceInfo then answers is checked with each query.
#include <algorithm>

#include "utest/host_bytes.hpp"
#include "utest/suites/api/platform/features.hpp"
#include "utest/suites/api/platform/partition.hpp"
#include "utest/suites/api/platform/queue_call.hpp"

namespace utest::platform {
namespace {

struct Consequence {
  const char* name;
  void (*check)(Test&);
};

struct RegisterAbsence {
  RegisterAbsence(const std::string& name, const Feature& feature, const std::string& rule,
                  const std::vector<Consequence>& consequences, Location where = Location::here()) {
    for (const Consequence& row : consequences) {
      const auto body = [&feature, row](Test& t) {
        need_absent(t, feature);
        row.check(t);
      };
      register_test({.name = "api.absent." + name + "." + row.name,
                     .rule = rule,
                     .needs = {needs::opencl(3, 0)},
                     .batch = "api.absent"},
                    body, where);
    }
  }
};

void expect_unsupported(Test& t, Answer answer, const char* call) {
  expect_refusal(t, answer, {CL_INVALID_OPERATION}, call);
}

/// Calls a function that says nothing but its status.
#define EXPECT_UNSUPPORTED(t, function, ...) \
  expect_unsupported(t, {function(__VA_ARGS__)}, #function)

/// Calls a function that creates an object, adding its last argument.
#define EXPECT_NOT_CREATED(t, Wrapper, function, ...)                     \
  [&] {                                                                   \
    cl_int status = status_not_written;                                   \
    const auto handle = function(__VA_ARGS__, &status);                   \
    expect_unsupported(t, answer_of<Wrapper>(handle, status), #function); \
  }()

/// Under OpenCL C 3.0, non-uniform work-groups would be allowed if the device had them.
cl::Program program(Test& t) {
  return t.device().build(load_source("api/platform/platform_basics.cl", "-cl-std=CL3.0"));
}

cl::Kernel kernel(Test& t) {
  return {program(t), "triple_and_add"};
}

cl::Buffer buffer(Test& t) {
  return {t.context(), CL_MEM_READ_WRITE, 4096};
}

// Shared virtual memory

/// Stands in for an allocation. It is static in case a driver accepts a command and runs it late.
alignas(128) std::uint8_t memory[256];

void svm_free(Test& t) {
  const HostBytes bytes(64, poison_patterns[0]);
  clSVMFree(t.context()(), bytes.data());
  bytes.expect_equal(t, Bytes(64, poison_patterns[0]), {"the memory given to clSVMFree"});
}

void svm_enqueue_free(Test& t) {
  void* pointer = memory;
  const auto keep = [](cl_command_queue, cl_uint, void**, void*) {};
  EXPECT_UNSUPPORTED(t, clEnqueueSVMFree, t.queue()(), 1, &pointer, keep, nullptr, 0, nullptr,
                     nullptr);
}

const RegisterAbsence svm_tests{
    "svm",
    features::svm,
    "Without shared virtual memory, clSVMAlloc returns NULL, clSVMFree does nothing, no buffer "
    "uses "
    "it, and its other calls return CL_INVALID_OPERATION.",
    {{"alloc",
      [](Test& t) {
        t.expect(clSVMAlloc(t.context()(), CL_MEM_READ_WRITE, 64, 0) == nullptr,
                 "clSVMAlloc returns NULL");
      }},
     {"free", svm_free},
     {"uses_svm_pointer",
      [](Test& t) {
        const cl::Buffer on_host(t.context(), CL_MEM_USE_HOST_PTR, sizeof memory, memory);
        const Query query = UTEST_QUERY(clGetMemObjectInfo, on_host(), CL_MEM_USES_SVM_POINTER);
        t.expect_equal(query_value<cl_bool>(t, query), CL_FALSE, {"CL_MEM_USES_SVM_POINTER"});
      }},
     {"enqueue_free", svm_enqueue_free},
     {"memcpy",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMemcpy, t.queue()(), CL_TRUE, memory, memory + 128, 64, 0,
                           nullptr, nullptr);
      }},
     {"mem_fill",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMemFill, t.queue()(), memory, memory + 128, 4, 64, 0,
                           nullptr, nullptr);
      }},
     {"map",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMap, t.queue()(), CL_TRUE, CL_MAP_READ, memory, 64, 0,
                           nullptr, nullptr);
      }},
     {"unmap",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMUnmap, t.queue()(), memory, 0, nullptr, nullptr);
      }},
     {"migrate_mem",
      [](Test& t) {
        const void* pointer = memory;
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMigrateMem, t.queue()(), 1, &pointer, nullptr, 0, 0,
                           nullptr, nullptr);
      }},
     {"set_kernel_arg",
      [](Test& t) { EXPECT_UNSUPPORTED(t, clSetKernelArgSVMPointer, kernel(t)(), 0, nullptr); }},
     {"set_kernel_exec_info", [](Test& t) {
        const void* pointer = memory;
        EXPECT_UNSUPPORTED(t, clSetKernelExecInfo, kernel(t)(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
                           sizeof pointer, &pointer);
      }}}};

// Device-side enqueue

void create_device_queue(Test& t) {
  CreateQueueWithProperties call(t);
  for (const cl_command_queue_properties bits : {on_device, device_default}) {
    call.set_bits(bits);
    expect_refusal(t, call.make(), {CL_INVALID_QUEUE_PROPERTIES}, call.function);
  }
}

void completion_time(Test& t) {
  const cl::CommandQueue queue = t.device().make_queue(profiling);
  const cl::Event event =
      launch(t.device(), queue, kernel(t), {launch_size}, {buffer(t), cl_uint{0}});
  const Query query = UTEST_QUERY(clGetEventProfilingInfo, event(), CL_PROFILING_COMMAND_COMPLETE);
  t.expect_equal(query_value<cl_ulong>(t, query), profile_of(event).end,
                 {"CL_PROFILING_COMMAND_COMPLETE"});
}

const RegisterAbsence device_queue_tests{
    "device_queues",
    features::device_queues,
    "Without on-device queues, none can be created, the default one is NULL, and a kernel is "
    "complete when it ends.",
    {{"create", create_device_queue},
     {"default",
      [](Test& t) {
        t.expect(queue_value<cl_command_queue>(t, t.queue(), CL_QUEUE_DEVICE_DEFAULT) == nullptr,
                 "CL_QUEUE_DEVICE_DEFAULT is NULL");
      }},
     {"completion_time", completion_time}}};

void set_default_queue(Test& t) {
  CreateQueueWithProperties call(t);
  call.context = new_context(t);
  if (features::device_queues.is_present(t)) call.set_bits(on_device);
  EXPECT_UNSUPPORTED(t, clSetDefaultDeviceCommandQueue, call.context(), call.device,
                     call.queue()());
}

const RegisterAbsence replaceable_default_tests{
    "replaceable_default_queue",
    features::replaceable_default_queue,
    "Without a replaceable default queue, replacing it returns CL_INVALID_OPERATION.",
    {{"set", set_default_queue}}};

// Pipes, variables and work-groups

const RegisterAbsence pipe_tests{
    "pipes",
    features::pipes,
    "Without pipes, clCreatePipe returns CL_INVALID_OPERATION, and no memory object is a pipe.",
    {{"create",
      [](Test& t) {
        EXPECT_NOT_CREATED(t, cl::Pipe, clCreatePipe, t.context()(), 0, 4, 4, nullptr);
      }},
     {"query", [](Test& t) {
        const cl::Buffer no_pipe = buffer(t);
        expect_refused(t, UTEST_QUERY(clGetPipeInfo, no_pipe(), CL_PIPE_PACKET_SIZE),
                       {CL_INVALID_MEM_OBJECT});
      }}}};

void global_variable_size(Test& t) {
  const cl::Program built = program(t);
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
  const cl::Kernel uneven = kernel(t);
  const std::size_t global = 3;
  const std::size_t local = 2;
  t.device().require_group_size(local, uneven);
  const cl::Buffer values = buffer(t);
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
  const cl::Kernel asked = kernel(t);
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

// Images

constexpr cl_mem_object_type image_types[] = {
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D_ARRAY,
    CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,  CL_MEM_OBJECT_IMAGE3D};
constexpr cl_image_format rgba{CL_RGBA, CL_UNORM_INT8};

std::vector<cl_image_format> formats(Test& t, cl_mem_flags flags, cl_mem_object_type type) {
  const auto list = [&](cl_uint room, cl_image_format* entries, cl_uint* count) {
    check_call(clGetSupportedImageFormats(t.context()(), flags, type, room, entries, count),
               "clGetSupportedImageFormats");
  };
  cl_uint count = 0;
  list(0, nullptr, &count);
  std::vector<cl_image_format> entries(count);
  if (count != 0) list(count, entries.data(), nullptr);
  return entries;
}

void read_write_formats(Test& t) {
  for (const cl_mem_object_type type : image_types) {
    t.expect_equal(formats(t, CL_MEM_KERNEL_READ_AND_WRITE, type).size(), 0,
                   {"the number of formats"});
  }
}

const RegisterAbsence read_write_image_tests{
    "read_write_images",
    features::read_write_images,
    "Without read-write images, no format supports CL_MEM_KERNEL_READ_AND_WRITE.",
    {{"formats", read_write_formats}}};

void writable_3d_formats(Test& t) {
  for (const cl_mem_flags flags :
       {CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE}) {
    t.expect_equal(formats(t, flags, CL_MEM_OBJECT_IMAGE3D).size(), 0, {"the number of formats"});
  }
}

const RegisterAbsence image_3d_write_tests{
    "3d_image_writes",
    features::image_3d_writes,
    "Without cl_khr_3d_image_writes, no format of 3D images is writable.",
    {{"formats", writable_3d_formats}}};

void depth_formats(Test& t) {
  for (const cl_mem_object_type type : {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY}) {
    for (const cl_mem_flags flags : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE}) {
      t.expect(std::ranges::count(formats(t, flags, type), cl_channel_order{CL_DEPTH},
                                  &cl_image_format::image_channel_order) == 0,
               "no format has the order CL_DEPTH");
    }
  }
}

const RegisterAbsence depth_image_tests{
    "depth_images",
    features::depth_images,
    "Without cl_khr_depth_images, no format has the channel order CL_DEPTH.",
    {{"formats", depth_formats}}};

/// Both calls refuse a 2D image of 16 by 16 pixels.
void expect_no_image(Test& t, cl_mem storage, const std::vector<cl_int>& allowed) {
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = 16;
  shape.image_height = 16;
  shape.buffer = storage;
  cl_context context = t.context()();
  cl_int status = status_not_written;
  cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &rgba, &shape, nullptr, &status);
  expect_refusal(t, answer_of<cl::Image2D>(image, status), allowed, "clCreateImage");
  status = status_not_written;
  image = clCreateImageWithProperties(context, nullptr, CL_MEM_READ_ONLY, &rgba, &shape, nullptr,
                                      &status);
  expect_refusal(t, answer_of<cl::Image2D>(image, status), allowed, "clCreateImageWithProperties");
}

const RegisterAbsence image_from_buffer_tests{
    "image_from_buffer",
    features::image_from_buffer,
    "Without 2D images from buffers, creating one returns CL_INVALID_OPERATION.",
    {{"create", [](Test& t) {
        t.require(needs::images());
        expect_no_image(t, buffer(t)(), {CL_INVALID_OPERATION});
      }}}};

const RegisterAbsence image_tests{
    "images",
    features::images,
    "Without image support, neither an image nor a sampler can be created.",
    {{"create_image",
      [](Test& t) {
        expect_no_image(
            t, nullptr,
            {CL_INVALID_OPERATION, CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_SIZE});
      }},
     {"create_sampler", [](Test& t) {
        EXPECT_NOT_CREATED(t, cl::Sampler, clCreateSampler, t.context()(), CL_TRUE,
                           CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
        EXPECT_NOT_CREATED(t, cl::Sampler, clCreateSamplerWithProperties, t.context()(), nullptr);
      }}}};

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
  EXPECT_NOT_CREATED(t, cl::Program, clCreateProgramWithIL, t.context()(), empty_module,
                     sizeof empty_module);
}

void compiled_sub_groups(Test& t) {
  need(t, features::sub_groups);
  const cl::Kernel asked = kernel(t);
  const Query query = UTEST_QUERY(clGetKernelSubGroupInfo, asked(), t.device().id(),
                                  CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, nullptr);
  t.expect_equal(query_value<std::size_t>(t, query), 0, {"CL_KERNEL_COMPILE_NUM_SUB_GROUPS"});
}

const RegisterAbsence il_tests{
    "il_programs",
    features::il_programs,
    "Without an intermediate language, its calls return CL_INVALID_OPERATION, and its queries "
    "nothing or 0.",
    {{"create", create_with_il},
     {"query",
      [](Test& t) {
        const cl::Program built = program(t);
        t.expect(
            query_array<char>(t, UTEST_QUERY(clGetProgramInfo, built(), CL_PROGRAM_IL)).empty(),
            "CL_PROGRAM_IL is empty");
      }},
     {"specialization_constant",
      [](Test& t) {
        const cl_uint value = 1;
        EXPECT_UNSUPPORTED(t, clSetProgramSpecializationConstant, program(t)(), 0, sizeof value,
                           &value);
      }},
     {"compiled_sub_groups", compiled_sub_groups}}};

void initializer_queries(Test& t) {
  const cl::Program built = program(t);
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
                                                           program(t)(), ignore, nullptr);
                                      }}}};

}  // namespace
}  // namespace utest::platform
