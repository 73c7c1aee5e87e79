// Programs in a context of two devices. They are sub-devices, so that both are under test.
#include <algorithm>
#include <array>

#include "utest/query.hpp"
#include "utest/sub_devices.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

/// Two sub-devices, and a context of both.
class Pair {
 public:
  explicit Pair(Test& t) : t_(t) {
    t.require_online_compiler();
    devices = two_sub_devices_for_commands(t);
    context = cl::Context(devices);
  }

  [[nodiscard]] cl_int build_for(const cl::Program& program, std::size_t device,
                                 const char* options) const {
    return clBuildProgram(program(), 1, &devices.at(device)(), options, nullptr, nullptr);
  }

  void expect_result(const cl::Program& program, std::size_t device, cl_int expected,
                     Location where = Location::here()) const {
    cl_int value = 0;
    const cl::Buffer out(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value);
    cl_int status = status_not_written;
    const cl::CommandQueue queue(clCreateCommandQueue(context(), devices.at(device)(), 0, &status));
    check_call(status, "clCreateCommandQueue");
    launch(t_.device(), queue, cl::Kernel(program, "report"), {{1}, {1}}, {out});
    queue.enqueueReadBuffer(out, CL_TRUE, 0, sizeof value, &value);
    t_.expect_equal(value, expected, {"the result on device " + std::to_string(device)}, where);
  }

  std::vector<cl::Device> devices;
  cl::Context context;

 private:
  Test& t_;
};

std::vector<cl_device_id> devices_of(Test& t, const cl::Program& program) {
  return query_array<cl_device_id>(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_DEVICES));
}

void build_for_both(Test& t) {
  const Pair pair(t);
  const cl::Program program(pair.context, value_source());
  t.subcase("step", "devices", [&] {
    const std::vector<cl_device_id> both{pair.devices[0](), pair.devices[1]()};
    t.expect(std::ranges::is_permutation(devices_of(t, program), both),
             "CL_PROGRAM_DEVICES lists the devices of the context");
  });
  check_call(try_build(program, nullptr), "clBuildProgram");
  t.subcase("step", "run", [&] {
    pair.expect_result(program, 0, default_value);
    pair.expect_result(program, 1, default_value);
  });
  t.subcase("step", "binary_sizes", [&] {
    const Query sizes = UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_BINARY_SIZES);
    t.expect_equal(query_array<std::size_t>(t, sizes).size(), 2, {"the number of binaries"});
  });
  t.subcase("step", "query_without_device", [&] {
    const cl::Kernel kernel(program, "report");
    expect_refused(
        t, UTEST_QUERY(clGetKernelWorkGroupInfo, kernel(), nullptr, CL_KERNEL_WORK_GROUP_SIZE),
        {CL_INVALID_DEVICE});
  });
}

const Register build_for_both_test{
    {.name = "program.two_devices.build_for_both",
     .rule = "A program from source belongs to every device of its context, a build without a list "
             "is for all, and a query of its kernel must then name one."},
    build_for_both};

void build_for_each(Test& t) {
  const Pair pair(t);
  const cl::Program program(pair.context, value_source());
  check_call(pair.build_for(program, 1, "-D VALUE=2"), "clBuildProgram");
  t.subcase("step", "status", [&] {
    t.expect_equal(program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(pair.devices[0]), CL_BUILD_NONE,
                   {"the status for the other device"});
    t.expect_equal(program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(pair.devices[1]), CL_BUILD_SUCCESS,
                   {"the status for the listed device"});
  });
  check_call(pair.build_for(program, 0, "-D VALUE=1"), "clBuildProgram");
  t.subcase("step", "options", [&] {
    t.expect_text(program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(pair.devices[1]), "-D VALUE=2",
                  "the options for the device that was built first");
  });
  t.subcase("step", "run", [&] {
    pair.expect_result(program, 0, 1);
    pair.expect_result(program, 1, 2);
  });
}

const Register build_for_each_test{
    {.name = "program.two_devices.build_for_each",
     .rule = "A build is for the listed devices alone, and each keeps its options and executable."},
    build_for_each};

void binary_for_one(Test& t) {
  const Pair pair(t);
  const Bytes binary = binary_of(t.device().build(load_source("program/report_value.cl")));
  const cl::Program program(pair.context, {pair.devices[1]}, {binary});
  t.subcase("step", "devices", [&] {
    t.expect(devices_of(t, program) == std::vector{pair.devices[1]()},
             "CL_PROGRAM_DEVICES lists the device of the binary alone");
  });
  check_call(try_build(program, nullptr), "clBuildProgram");
  t.subcase("step", "run", [&] { pair.expect_result(program, 1, default_value); });
  t.subcase("step", "query_other_device", [&] {
    expect_refused(
        t,
        UTEST_QUERY(clGetProgramBuildInfo, program(), pair.devices[0](), CL_PROGRAM_BUILD_STATUS),
        {CL_INVALID_DEVICE});
  });
  t.subcase("step", "build_for_other_device", [&] {
    const cl_int status =
        once_kernels_are_gone(t, [&] { return pair.build_for(program, 0, nullptr); });
    t.expect_status(status, {CL_INVALID_DEVICE, CL_INVALID_BINARY}, "clBuildProgram");
  });
}

const Register binary_for_one_test{
    {.name = "program.two_devices.binary_for_one",
     .rule = "A device's binary serves its sub-devices, and a program from binaries belongs only "
             "to the devices that were given one."},
    binary_for_one};

void differing_kernels(Test& t) {
  const Pair pair(t);
  const cl::Program program(pair.context,
                            "kernel void same(int x) {}\nkernel void differing(TYPE x) {}\n");
  check_call(pair.build_for(program, 0, "-D TYPE=char"), "clBuildProgram");
  check_call(pair.build_for(program, 1, "-D TYPE=float4"), "clBuildProgram");
  t.subcase("step", "create_one", [&] {
    cl_int status = status_not_written;
    cl_kernel kernel = clCreateKernel(program(), "differing", &status);
    t.expect_status(answer_of<cl::Kernel>(kernel, status).status, {CL_INVALID_KERNEL_DEFINITION},
                    "clCreateKernel");
  });
  t.subcase("step", "create_all", [&] {
    std::array<cl_kernel, 2> handles{};
    check_call(clCreateKernelsInProgram(program(), 2, handles.data(), nullptr),
               "clCreateKernelsInProgram");
    std::vector<std::string> names;
    for (cl_kernel handle : handles) {
      if (handle != nullptr) names.push_back(cl::Kernel(handle).getInfo<CL_KERNEL_FUNCTION_NAME>());
    }
    expect_names(t, names, {"same"}, "the kernels' names");
  });
}

const Register differing_kernels_test{
    {.name = "program.two_devices.differing_kernels",
     .rule = "No object can be made of a kernel whose parameters differ between the devices."},
    differing_kernels};

void outsider(Test& t) {
  const Pair pair(t);
  const cl::Context context(pair.devices[0]);
  cl_device_id other = pair.devices[1]();
  const auto expect_invalid_device = [&](const char* call, auto make_call) {
    t.subcase("call", call, [&] {
      const cl::Program program(context, value_source());
      t.expect_status(make_call(program), {CL_INVALID_DEVICE}, call);
    });
  };
  expect_invalid_device("clBuildProgram", [&](const cl::Program& program) {
    return pair.build_for(program, 1, nullptr);
  });
  expect_invalid_device("clCompileProgram", [&](const cl::Program& program) {
    return clCompileProgram(program(), 1, &other, "", 0, nullptr, nullptr, nullptr, nullptr);
  });
  expect_invalid_device("clLinkProgram", [&](const cl::Program& program) {
    check_call(try_compile(program, nullptr), "clCompileProgram");
    cl_int status = status_not_written;
    cl_program result =
        clLinkProgram(context(), 1, &other, "", 1, &program(), nullptr, nullptr, &status);
    return answer_of<cl::Program>(result, status).status;
  });
  expect_invalid_device("clGetKernelWorkGroupInfo", [&](const cl::Program& program) {
    check_call(try_build(program, nullptr), "clBuildProgram");
    std::size_t size = 0;
    return clGetKernelWorkGroupInfo(cl::Kernel(program, "report")(), other,
                                    CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, nullptr);
  });
}

const Register outsider_test{
    {.name = "program.two_devices.outside_the_context",
     .rule = "A device that is not in the context is refused, even if its sibling is."},
    outsider};

}  // namespace
}  // namespace utest::programs
