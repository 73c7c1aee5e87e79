// Mistakes that people make in these workloads, and the errors that the specification requires.
// Each is a test of its own, so that a lenient driver fails it and not the workload. Where it can,
// a test first makes the same call without the mistake.
#include <array>

#include "reference/noise.hpp"
#include "utest/suites/workload/common.hpp"
#include "utest/workloads/box_filter.hpp"
#include "utest/workloads/nv12_to_bgr24.hpp"
#include "utest/workloads/vta_core.hpp"

namespace utest {
namespace {

cl_int enqueue(Test& t, const cl::Kernel& kernel, const Range& range) {
  const std::size_t* local = range.local.dimensions() == 0 ? nullptr : range.local.get();
  const cl_int status =
      clEnqueueNDRangeKernel(t.queue()(), kernel(), range.global.dimensions(), nullptr,
                             range.global.get(), local, 0, nullptr, nullptr);
  t.queue().finish();  // A driver that accepted it must be done before the arguments go.
  return status;
}

// nv12_to_bgr24

/// Its picture is 2x2, so any larger range is safe if a driver runs it after all.
struct SmallConversion {
  explicit SmallConversion(Test& t)
      : kernel(t.kernel("workload/nv12_to_bgr24.cl", "nv12_to_bgr24")),
        input(t.input(Bytes(6))),
        output(t.output<std::uint8_t>(12)) {
    set_arguments(kernel, {2, 2, input});
  }
  void set_output() { set_arguments(kernel, {output}, 3); }

  cl::Kernel kernel;
  Buffer<std::uint8_t> input;
  Buffer<std::uint8_t> output;
};

void uneven_groups(Test& t) {
  t.require_online_compiler();  // A program from a binary may allow uneven groups.
  SmallConversion conversion(t);
  conversion.set_output();
  const cl::NDRange tile = tile_for(t.device(), conversion.kernel);
  t.device().require_group_size(2, conversion.kernel);
  // A smaller tile than 16x16 may divide 1080.
  const cl::NDRange uneven(1080 % tile[1] == 0 ? 120 * tile[0] + 1 : 1920, 1080);
  check_call(enqueue(t, conversion.kernel, {tile, tile}), "clEnqueueNDRangeKernel");
  t.expect_status(enqueue(t, conversion.kernel, {uneven, tile}), {CL_INVALID_WORK_GROUP_SIZE},
                  "clEnqueueNDRangeKernel");
}

void unset_argument(Test& t) {
  SmallConversion conversion(t);
  t.expect_status(enqueue(t, conversion.kernel, {{2, 2}}), {CL_INVALID_KERNEL_ARGS},
                  "clEnqueueNDRangeKernel");
  conversion.set_output();
  check_call(enqueue(t, conversion.kernel, {{2, 2}}), "clEnqueueNDRangeKernel");
}

void profile_without_profiling(Test& t) {
  SmallConversion conversion(t);
  conversion.set_output();
  const cl::Event event = t.run(conversion.kernel, {{2, 2}}, {});
  cl_ulong end = 0;
  t.expect_status(
      clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr),
      {CL_PROFILING_INFO_NOT_AVAILABLE}, "clGetEventProfilingInfo");
}

// convolve

void unsupported_queue(Test& t) {
  t.require({"a device without out-of-order queues",
             [](const Capabilities& device) { return !device.out_of_order_queue; }});
  cl_int status = status_not_written;
  const cl::CommandQueue queue(clCreateCommandQueue(
      t.context()(), t.device().id(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status));
  t.expect_status(status, {CL_INVALID_QUEUE_PROPERTIES}, "clCreateCommandQueue");
}

// vta_core

void unbuilt_binary(Test& t) {
  require(t.capabilities(), vta_core_needs());
  const cl::Program program =
      program_from_binary(t.device(), binary_of(t.device().build(vta_core_source())));
  cl_int status = status_not_written;
  const cl::Kernel kernel(clCreateKernel(program(), "vta_core", &status));
  t.expect_status(status, {CL_INVALID_PROGRAM_EXECUTABLE}, "clCreateKernel");
}

cl::Program try_binary(Test& t, std::size_t size, cl_int& status) {
  const Bytes noise = ref::noise(256);
  const unsigned char* binary = noise.data();
  cl_device_id device = t.device().id();
  return cl::Program(
      clCreateProgramWithBinary(t.context()(), 1, &device, &size, &binary, nullptr, &status));
}

void empty_binary(Test& t) {
  cl_int status = status_not_written;
  try_binary(t, 0, status);
  t.expect_status(status, {CL_INVALID_VALUE}, "clCreateProgramWithBinary");
}

void noise_binary(Test& t) {
  cl_int status = status_not_written;
  const cl::Program program = try_binary(t, 256, status);
  if (status != CL_SUCCESS) {
    t.expect_status(status, {CL_INVALID_BINARY}, "clCreateProgramWithBinary");
    return;
  }
  cl_device_id device = t.device().id();
  t.expect_status(clBuildProgram(program(), 1, &device, "", nullptr, nullptr), {CL_INVALID_BINARY},
                  "clBuildProgram");
}

void wrong_local_size(Test& t) {
  t.require(needs::work_group_size(2));  // Otherwise CL_INVALID_WORK_ITEM_SIZE would apply too.
  const VtaCore core(t.device(), 256);
  set_arguments(core.kernel(), {cl_uint{0}, cl_uint{0}});  // No instructions.
  check_call(enqueue(t, core.kernel(), {.global = 2, .local = 1}), "clEnqueueNDRangeKernel");
  t.expect_status(enqueue(t, core.kernel(), {.global = 2, .local = 2}),
                  {CL_INVALID_WORK_GROUP_SIZE}, "clEnqueueNDRangeKernel");
}

void read_past_arena(Test& t) {
  const Buffer<std::uint8_t> arena = t.input(Bytes(256));
  std::array<std::uint8_t, 16> bytes{};
  const auto read_at = [&](std::size_t offset) {
    return clEnqueueReadBuffer(t.queue()(), arena.get(), CL_TRUE, offset, bytes.size(),
                               bytes.data(), 0, nullptr, nullptr);
  };
  check_call(read_at(240), "clEnqueueReadBuffer");
  t.expect_status(read_at(241), {CL_INVALID_VALUE}, "clEnqueueReadBuffer");
}

// box_filter

constexpr ImageShape small_image{box_filter_format, 4, 4};

void read_only_output(Test& t) {
  const Image writable = t.output_image(small_image);
  const Image read_only = t.input_image(small_image, Bytes(64));
  const cl::Kernel kernel = t.kernel("workload/box_filter.cl", "box_filter");
  const auto set_output = [&](cl_mem image) {
    return clSetKernelArg(kernel(), 1, sizeof(cl_mem), &image);
  };
  check_call(set_output(writable.get()), "clSetKernelArg");
  t.expect_status(set_output(read_only.get()), {CL_INVALID_ARG_VALUE}, "clSetKernelArg");
}

void empty_region(Test& t) {
  const Image image = t.input_image(small_image, Bytes(64));
  Bytes pixels(64);
  const auto read_with_depth = [&](std::size_t depth) {
    const std::array<std::size_t, 3> origin{0, 0, 0};
    const std::array<std::size_t, 3> region{small_image.width, small_image.height, depth};
    return clEnqueueReadImage(t.queue()(), image.get(), CL_TRUE, origin.data(), region.data(), 0, 0,
                              pixels.data(), 0, nullptr, nullptr);
  };
  check_call(read_with_depth(1), "clEnqueueReadImage");
  t.expect_status(read_with_depth(0), {CL_INVALID_VALUE}, "clEnqueueReadImage");
}

Register error_test(const char* workload, const std::string& mistake, const TestBody& body,
                    const char* rule, Location where = Location::here()) {
  return {Workload{workload, rule}.test("error." + mistake), body, where};
}

[[maybe_unused]] const std::array tests{
    error_test("nv12_to_bgr24", "uneven_groups", uneven_groups,
               "A kernel built from OpenCL C 1.x needs a global size that the local size divides."),
    error_test("nv12_to_bgr24", "unset_argument", unset_argument,
               "A kernel with an argument that is not set cannot be enqueued."),
    error_test("nv12_to_bgr24", "profile_without_profiling", profile_without_profiling,
               "An event has a profile only if its queue has CL_QUEUE_PROFILING_ENABLE."),
    error_test("convolve", "unsupported_queue", unsupported_queue,
               "A valid queue property that the device does not support is refused."),
    error_test("vta_core", "unbuilt_binary", unbuilt_binary,
               "A program from a binary has no executable until clBuildProgram has been called."),
    error_test("vta_core", "empty_binary", empty_binary, "A binary's length must not be 0."),
    error_test("vta_core", "noise_binary", noise_binary,
               "An invalid binary is refused when the program is created, or when it is built."),
    error_test("vta_core", "wrong_local_size", wrong_local_size,
               "The local size must be the kernel's reqd_work_group_size."),
    error_test("vta_core", "read_past_arena", read_past_arena,
               "A read must lie within its buffer."),
    error_test("box_filter", "read_only_output", read_only_output,
               "A CL_MEM_READ_ONLY image is no value for a write_only argument."),
    error_test("box_filter", "empty_region", empty_region,
               "The region of a 2D image has a depth of 1."),
};

}  // namespace
}  // namespace utest
