// On-device queues. Each test has a context of its own, since a context limits their number and
// remembers the default one.
#include "utest/features.hpp"
#include "utest/suites/api/platform/partition.hpp"
#include "utest/suites/api/platform/queue_call.hpp"

namespace utest::platform {
namespace {

struct CreateDeviceQueue : CreateQueueWithProperties {
  explicit CreateDeviceQueue(Test& test) : CreateQueueWithProperties(test) {
    need(t, features::device_queues);
    context = other_context().context();
    set_bits(on_device);
  }

  cl::CommandQueue queue_with(cl_command_queue_properties bits) {
    set_bits(bits);
    return queue();
  }
};

cl_uint largest_size(Test& t) {
  return device_value<cl_uint>(t, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
}

void expect_default(Test& t, const cl::CommandQueue& asked, const cl::CommandQueue& expected) {
  if (version_of(t) < Version{2, 1}) return;
  t.expect(queue_value<cl_command_queue>(t, asked, CL_QUEUE_DEVICE_DEFAULT) == expected(),
           "CL_QUEUE_DEVICE_DEFAULT is the device's default queue");
}

/// Runs a kernel that enqueues another on the default queue.
void expect_working_default(Test& t, Device& device) {
  const cl::Kernel kernel(
      device.build(load_source("api/platform/default_queue.cl", modern_language_option(t))),
      "enqueue_child");
  Buffer<cl_int> results(device, Role::output, 2);
  const cl_int value = 0x1234'5678;
  launch(device, device.queue(), kernel, {1}, {results, value});
  t.expect_equal(results.read(), std::array{0, value},
                 {"the status of enqueue_kernel, and the child's result"});
}

struct Mode {
  const char* name;
  cl_command_queue_properties bits;
};

void create(Test& t, const Mode& mode) {
  t.subcase("size", "unspecified", [&] {
    CreateDeviceQueue call(t);
    const cl::CommandQueue queue = call.queue_with(mode.bits);
    expect_queue_queries(t, call, queue, mode.bits, call.properties);
    t.expect_equal(queue_value<cl_uint>(t, queue, CL_QUEUE_SIZE),
                   device_value<cl_uint>(t, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE),
                   {"CL_QUEUE_SIZE"});
  });
  for (const bool is_largest : {false, true}) {
    t.subcase("size", is_largest ? "largest" : "small", [&] {
      CreateDeviceQueue call(t);
      const cl_uint size = is_largest ? largest_size(t) : 32768;
      // A property that depends on another may still come first.
      call.properties = {CL_QUEUE_SIZE, size, CL_QUEUE_PROPERTIES, mode.bits, 0};
      cl_int status = status_not_written;
      cl_command_queue handle = call.create(&status);
      need(status != CL_OUT_OF_RESOURCES && status != CL_OUT_OF_HOST_MEMORY,
           "memory for the queue");
      const auto queue = created<cl::CommandQueue>(handle, status, call.function);
      expect_queue_queries(t, call, queue, mode.bits, call.properties);
      t.expect_equal(queue_value<cl_uint>(t, queue, CL_QUEUE_SIZE), size, {"CL_QUEUE_SIZE"});
    });
  }
}

const Register create_tests{
    {.name = "api.queue.on_device.create",
     .rule = "An on-device queue has the properties and size that it was given, or the preferred "
             "size."},
    {Mode{"plain", on_device}, Mode{"profiling", on_device | profiling},
     Mode{"default", device_default}},
    create};

void single_default(Test& t) {
  CreateDeviceQueue call(t);
  const cl::CommandQueue first = call.queue_with(device_default);
  const auto count = queue_value<cl_uint>(t, first, CL_QUEUE_REFERENCE_COUNT);
  const cl::CommandQueue second = call.queue_with(device_default);
  t.expect(second() == first(), "asking for a default queue again gives the same one");
  t.expect_equal(queue_value<cl_uint>(t, first, CL_QUEUE_REFERENCE_COUNT), count + 1,
                 {"its reference count"});
  expect_default(t, call.other_context().queue(), first);
  expect_default(t, first, first);
  expect_working_default(t, call.other_context());
}

const Register single_default_test{
    {.name = "api.queue.on_device.single_default",
     .rule = "A device has one default queue in a context, on which kernels can enqueue kernels."},
    single_default};

void default_per_context(Test& t) {
  CreateDeviceQueue here(t);
  CreateDeviceQueue elsewhere(t);
  const cl::CommandQueue first = here.queue_with(device_default);
  const cl::CommandQueue second = elsewhere.queue_with(device_default);
  if (!t.expect(second() != first(), "each context has a default queue of its own")) return;
  expect_default(t, here.other_context().queue(), first);
  expect_default(t, elsewhere.other_context().queue(), second);
}

const Register default_per_context_test{
    {.name = "api.queue.on_device.default_per_context",
     .rule = "The default on-device queue belongs to one context."},
    default_per_context};

void default_after_partition(Test& t) {
  CreateDeviceQueue call(t);
  const cl::CommandQueue queue = call.queue_with(device_default);
  two_sub_devices(t);
  expect_default(t, call.other_context().queue(), queue);
}

const Register default_after_partition_test{
    {.name = "api.queue.on_device.default_after_partition",
     .rule = "A device keeps its default queue when sub-devices of it come and go.",
     .needs = {needs::opencl(2, 1)}},
    default_after_partition};

void replace_default(Test& t) {
  need(t, features::replaceable_default_queue);
  need(device_value<cl_uint>(t, CL_DEVICE_MAX_ON_DEVICE_QUEUES) >= 2, "two on-device queues");
  CreateDeviceQueue call(t);
  const cl::CommandQueue original = call.queue_with(device_default);
  const cl::CommandQueue replacement = call.queue_with(on_device);
  const cl::CommandQueue& host = call.other_context().queue();
  expect_default(t, host, original);
  for (const cl::CommandQueue& next : {replacement, original}) {
    check_call(clSetDefaultDeviceCommandQueue(call.context(), call.device, next()),
               "clSetDefaultDeviceCommandQueue");
    for (const cl::CommandQueue& asked : {host, original, replacement})
      expect_default(t, asked, next);
    expect_working_default(t, call.other_context());
  }
}

const Register replace_default_test{
    {.name = "api.queue.on_device.replace_default",
     .rule = "clSetDefaultDeviceCommandQueue makes another on-device queue the default."},
    replace_default};

// Errors

const RegisterMistakes<CreateDeviceQueue> creation_mistakes{
    {.name = "api.create_command_queue_with_properties",
     .function = "clCreateCommandQueueWithProperties"},
    {{.name = "size_too_large",
      .allowed = {CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES},
      .rule = "The size cannot exceed CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE.",
      .make = [](CreateDeviceQueue& c) {
        need(largest_size(c.t) < CL_UINT_MAX, "a limit on the size of on-device queues");
        c.add_property(CL_QUEUE_SIZE, largest_size(c.t) + 1);
      }}}};

struct SetDefaultQueue : Call {
  explicit SetDefaultQueue(Test& test) : Call(test) {
    need(t, features::replaceable_default_queue);
    original = creation.queue_with(device_default);
    queue = original;
  }
  Answer make() override { return {clSetDefaultDeviceCommandQueue(context, device, queue())}; }
  Bytes state() override {
    return query_bytes(t, UTEST_QUERY(clGetCommandQueueInfo, original(), CL_QUEUE_DEVICE_DEFAULT),
                       sizeof(cl_command_queue), true);
  }

  std::vector<cl::Device> outsiders;
  CreateDeviceQueue creation{t};
  cl::CommandQueue original;
  cl_context context = creation.context();
  cl_device_id device = creation.device;
  cl::CommandQueue queue;
};

void add_outsiders(SetDefaultQueue& c) {
  c.outsiders = two_devices(c.t);
  // Whether the default survives a partition is another test's subject.
  check_call(c.make().status, "clSetDefaultDeviceCommandQueue");
}

const RegisterMistakes<SetDefaultQueue> default_mistakes{
    {.name = "api.set_default_device_command_queue", .function = "clSetDefaultDeviceCommandQueue"},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "The context must be valid.",
      .make = [](SetDefaultQueue& c) { c.context = nullptr; }},
     {.name = "null_device",
      .allowed = {CL_INVALID_DEVICE, CL_INVALID_COMMAND_QUEUE},
      .rule = "The device must be valid.",
      .make = [](SetDefaultQueue& c) { c.device = nullptr; }},
     {.name = "device_outside_context",
      .allowed = {CL_INVALID_DEVICE, CL_INVALID_COMMAND_QUEUE, CL_INVALID_OPERATION},
      .rule = "The device must be one of those that the context was made with.",
      .make = [](SetDefaultQueue& c) { c.device = c.outsiders[1](); },
      .prepare = add_outsiders},
     {.name = "null_queue",
      .allowed = {CL_INVALID_COMMAND_QUEUE},
      .rule = "The queue must be valid.",
      .make = [](SetDefaultQueue& c) { c.queue = cl::CommandQueue(); }},
     {.name = "host_queue",
      .allowed = {CL_INVALID_COMMAND_QUEUE},
      .rule = "Only an on-device queue can become the default.",
      .make = [](SetDefaultQueue& c) { c.queue = c.creation.other_context().queue(); }}}};

}  // namespace
}  // namespace utest::platform
