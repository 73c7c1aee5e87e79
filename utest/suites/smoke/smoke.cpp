// For a driver's first days. Each test adds one step to the one before it, and makes the calls of
// that step itself, so that a failure names the call.
#include <algorithm>
#include <array>

#include "utest/test.hpp"

namespace utest {
namespace {

constexpr std::array<cl_uint, 4> sample{0, 41, 0x1234'5678, 0xFFFF'FFFF};

void platform(Test& t) {
  cl_uint count = 0;
  check_call(clGetPlatformIDs(0, nullptr, &count), "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  check_call(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  t.expect(std::ranges::count(platforms, t.device().platform()) == 1,
           "the platform is listed once");

  cl_platform_id owner = nullptr;
  check_call(
      clGetDeviceInfo(t.device().id(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &owner, nullptr),
      "clGetDeviceInfo");
  t.expect(owner == t.device().platform(),
           "CL_DEVICE_PLATFORM is the platform that lists the device");

  for (const std::string& query : t.capabilities().failed_queries) {
    t.subcase("query", query,
              [&] { t.expect(false, "the query gives an answer of the right form"); });
  }
}

void context(Test& t) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(t.device().platform()), 0};
  cl_device_id device = t.device().id();
  cl_int status = status_not_written;
  cl_context context = clCreateContext(properties.data(), 1, &device, nullptr, nullptr, &status);
  check_call(status, "clCreateContext");

  status = status_not_written;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check_call(status, "clCreateCommandQueue");
  t.expect_status(clFinish(queue), {CL_SUCCESS}, "clFinish");
  t.expect_status(clReleaseCommandQueue(queue), {CL_SUCCESS}, "clReleaseCommandQueue");
  t.expect_status(clReleaseContext(context), {CL_SUCCESS}, "clReleaseContext");
}

cl::Buffer buffer_holding_sample(Test& t) {
  cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, sizeof sample);
  t.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof sample, sample.data());
  return buffer;
}

std::array<cl_uint, 4> content_of(Test& t, const cl::Buffer& buffer) {
  std::array<cl_uint, 4> values{0xCDCD'CDCD, 0xCDCD'CDCD, 0xCDCD'CDCD, 0xCDCD'CDCD};
  t.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
  return values;
}

void buffer(Test& t) {
  t.expect_equal(content_of(t, buffer_holding_sample(t)), sample, {"the buffer"});
}

void build(Test& t) {
  t.require_online_compiler();
  const cl::Kernel kernel = t.kernel("smoke/increment.cl", "increment");
  t.expect_equal(kernel.getInfo<CL_KERNEL_NUM_ARGS>(), 2, {"CL_KERNEL_NUM_ARGS"});
}

void launch(Test& t) {
  const cl::Kernel kernel = t.kernel("smoke/increment.cl", "increment");
  const cl::Buffer in = buffer_holding_sample(t);
  const cl::Buffer out = buffer_holding_sample(t);
  set_arguments(kernel, {in, out});
  t.queue().enqueueNDRangeKernel(kernel, cl::NullRange, sample.size());
  t.queue().finish();
  t.expect_equal(content_of(t, out), std::array<cl_uint, 4>{1, 42, 0x1234'5679, 0}, {"the output"});
}

void clean_exit(Test& t) {
  t.queue().finish();  // Even alone, the test has something to release.
  t.expect_clean_exit();
}

const Register platform_test{
    {.name = "smoke.platform",
     .rule = "The platform lists the device, and both answer the basic queries."},
    platform};
const Register context_test{
    {.name = "smoke.context", .rule = "A context and a queue can be made and released."}, context};
const Register buffer_test{
    {.name = "smoke.buffer", .rule = "A buffer holds what was written to it."}, buffer};
const Register build_test{{.name = "smoke.build", .rule = "A trivial kernel builds."}, build};
const Register launch_test{
    {.name = "smoke.launch", .rule = "A trivial kernel adds 1 to four numbers."}, launch};
const Register clean_exit_test{
    {.name = "smoke.clean_exit", .rule = "A process that has released everything exits normally."},
    clean_exit};

}  // namespace
}  // namespace utest
