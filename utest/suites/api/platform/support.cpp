#include "utest/suites/api/platform/support.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace utest::platform {

Parameter::operator std::string() const {
  std::string_view rest = macro;
  for (const std::string_view prefix : {"CL_", "DEVICE_", "PLATFORM_"}) {
    if (rest.starts_with(prefix)) rest.remove_prefix(prefix.size());
  }
  if (rest.ends_with("_KHR")) rest.remove_suffix(4);
  std::string name;
  for (const unsigned char letter : rest)
    name += static_cast<char>(std::tolower(letter));
  return name;
}

std::vector<cl_platform_id> all_platforms() {
  cl_uint count = 0;
  check_call(clGetPlatformIDs(0, nullptr, &count), "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  check_call(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  return platforms;
}

std::vector<cl_device_id> devices_of_type(Test& t, cl_device_type type) {
  cl_platform_id platform = t.device().platform();
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(platform, type, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND) return {};
  check_call(status, "clGetDeviceIDs");
  if (count == 0) throw Failure({.subject = "clGetDeviceIDs succeeds only if it finds a device"});
  std::vector<cl_device_id> devices(count);
  check_call(clGetDeviceIDs(platform, type, count, devices.data(), nullptr), "clGetDeviceIDs");
  return devices;
}

std::vector<DeviceType> device_types() {
  return {{"cpu", CL_DEVICE_TYPE_CPU},
          {"gpu", CL_DEVICE_TYPE_GPU},
          {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
          {"custom", CL_DEVICE_TYPE_CUSTOM},
          {"cpu_or_gpu", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU},
          {"gpu_or_accelerator", CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR},
          {"default", CL_DEVICE_TYPE_DEFAULT},
          {"all", CL_DEVICE_TYPE_ALL}};
}

ContextProperties platform_properties(Test& t) {
  // Some drivers shut down with their last context and start slowly, so the shared one is held.
  static_cast<void>(t.context());
  return {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(t.device().platform()), 0};
}

cl::Context new_context(Test& t, const std::vector<cl::Device>& devices) {
  std::vector<cl_device_id> ids;
  for (const cl::Device& device : devices)
    ids.push_back(device());
  cl_int status = status_not_written;
  cl_context context = clCreateContext(platform_properties(t).data(), ids.size(), ids.data(),
                                       nullptr, nullptr, &status);
  return created<cl::Context>(context, status, "clCreateContext");
}

cl::Context new_context(Test& t) {
  return new_context(t, {cl::Device(t.device().id(), true)});
}

cl::CommandQueue new_queue(const cl::Context& context, cl_device_id device) {
  cl_int status = status_not_written;
  cl_command_queue queue = clCreateCommandQueue(context(), device, 0, &status);
  return created<cl::CommandQueue>(queue, status, "clCreateCommandQueue");
}

cl::Sampler new_sampler(const cl::Context& context) {
  cl_int status = status_not_written;
  cl_sampler sampler =
      clCreateSampler(context(), CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, &status);
  return created<cl::Sampler>(sampler, status, "clCreateSampler");
}

void expect_refusal(Test& t, Answer answer, const std::vector<cl_int>& allowed,
                    std::string_view call, Location where) {
  t.expect_status(answer.status, allowed, call, where);
  if (answer.status == CL_SUCCESS) {
    t.retire_worker();  // The driver acted on invalid arguments.
    return;
  }
  t.expect(!answer.has_result, "a call that fails gives no object or pointer", {}, where);
}

void expect_list(Test& t, Numbers actual, Numbers expected, const std::string& subject,
                 Location where) {
  if (t.expect_equal(actual.size(), expected.size(), {"the length of " + subject}, where)) {
    t.expect_equal(actual, expected, {subject}, where);
  }
}

void expect_same_devices(Test& t, const std::vector<cl_device_id>& actual,
                         const std::vector<cl_device_id>& expected, std::string_view claim,
                         Location where) {
  t.expect(std::ranges::is_permutation(actual, expected), claim,
           {{"devices", Value::of(actual.size())}, {"expected", Value::of(expected.size())}},
           where);
}

void expect_includes(Test& t, const std::set<std::string>& actual,
                     const std::set<std::string>& required, std::string_view claim,
                     Location where) {
  std::vector<std::string> missing;
  std::ranges::set_difference(required, actual, std::back_inserter(missing));
  t.expect(missing.empty(), claim,
           {{"missing", Value::of(fmt::format("{}", fmt::join(missing, " ")))}}, where);
}

void expect_working_queue(Test& t, const cl::Context& context, const cl::CommandQueue& queue) {
  const std::vector<cl_uint> sent = t.random().integers<cl_uint>(16);
  const std::size_t size = sent.size() * sizeof(cl_uint);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, size);
  std::vector<cl_uint> received(sent.size());
  queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, size, sent.data());
  queue.finish();  // The queue may be out of order.
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size, received.data());
  t.expect_equal(received, sent, {"the numbers that went through the queue"});
}

}  // namespace utest::platform
