// Creating and releasing command-queues on the host.
#include <algorithm>
#include <thread>
#include <utility>

#include "utest/suites/api/platform/partition.hpp"
#include "utest/suites/api/platform/queue_call.hpp"
#include "utest/waiting.hpp"

namespace utest::platform {
namespace {

void expect_profiling(Test& t, const cl::Event& event, bool is_enabled) {
  cl_ulong time = 0;
  t.expect_status(
      clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
      {is_enabled ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE}, "clGetEventProfilingInfo");
}

/// An out-of-order queue may keep the order too, so only an in-order one has anything to show.
void expect_behaviour(Test& t, const cl::CommandQueue& queue, cl_command_queue_properties bits) {
  const cl_uint first = 0x1111'1111;
  const cl_uint second = 0x2222'2222;
  const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, sizeof first);
  Gate gate(t.context(), queue);
  const std::vector<cl::Event> held{gate.event()};
  std::vector<cl::Event> first_write(1);
  queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, sizeof first, &first, &held, first_write.data());
  cl::Event second_write;
  const bool is_in_order = (bits & out_of_order) == 0;
  queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, sizeof second, &second,
                           is_in_order ? nullptr : &first_write, &second_write);
  std::this_thread::sleep_for(
      std::chrono::milliseconds(5));  // A faulty driver's chance to overtake.
  gate.open();
  wait_for({first_write[0], second_write});

  cl_uint content = 0;
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof content, &content);
  t.expect_equal(content, second, {"the value of the later write"});
  expect_profiling(t, second_write, (bits & profiling) != 0);
}

struct Mode {
  const char* name;
  cl_command_queue_properties bits;
  std::vector<Requirement> needs{};
};

const std::vector<Mode> modes{
    {"in_order", 0},
    {"profiling", profiling},
    {"out_of_order", out_of_order, {needs::out_of_order_queue()}},
    {"out_of_order_profiling", out_of_order | profiling, {needs::out_of_order_queue()}},
};

void create_with_bits(Test& t, const Mode& mode) {
  CreateQueue call(t);
  call.set_bits(mode.bits);
  const cl::CommandQueue queue = call.queue();
  expect_queue_queries(t, call, queue, mode.bits, {});
  expect_behaviour(t, queue, mode.bits);
}

void check_list(Test& t, const QueueProperties& list, cl_command_queue_properties bits) {
  CreateQueueWithProperties call(t);
  call.properties = list;
  const cl::CommandQueue queue = call.queue();
  std::ranges::fill(call.properties, 0);  // The queue must have its own copy.
  expect_queue_queries(t, call, queue, bits, list);
  expect_behaviour(t, queue, bits);
}

constexpr const char* creation_rule =
    "A queue has the properties that it was given, or is in order and without profiling. Its "
    "queries repeat the arguments.";
const TestInfo with_properties{.name = "api.queue.create_with_properties",
                               .rule = creation_rule,
                               .needs = {needs::opencl(2, 0)}};

const Register bits_tests{
    {.name = "api.queue.create", .rule = creation_rule}, modes, create_with_bits};
const Register list_tests{with_properties, modes, [](Test& t, const Mode& mode) {
                            check_list(t, {CL_QUEUE_PROPERTIES, mode.bits, 0}, mode.bits);
                          }};

struct DefaultList {
  const char* name;
  QueueProperties list;
};

const Register default_tests{with_properties,
                             {DefaultList{"null_list", {}}, DefaultList{"empty_list", {0}}},
                             [](Test& t, const DefaultList& row) { check_list(t, row.list, 0); }};

template <class SomeCall>
void without_status(Test& t) {
  SomeCall call(t);
  const auto queue = created<cl::CommandQueue>(call.create(nullptr), CL_SUCCESS, call.function);
  expect_working_queue(t, t.context(), queue);
  call.device = nullptr;
  t.expect(call.create(nullptr) == nullptr, "a NULL device gives no queue");
}

constexpr const char* without_status_rule =
    "errcode_ret may be NULL, whether the call succeeds or fails.";
const Register bits_without_status_test{
    {.name = "api.queue.create.without_errcode", .rule = without_status_rule},
    without_status<CreateQueue>};
const Register list_without_status_test{{.name = with_properties.name + ".without_errcode",
                                         .rule = without_status_rule,
                                         .needs = with_properties.needs},
                                        without_status<CreateQueueWithProperties>};

void several_queues(Test& t) {
  std::vector<cl::CommandQueue> queues;
  std::set<cl_command_queue> handles;
  for (std::size_t i = 0; i < 8; ++i) {
    queues.push_back(t.device().make_queue(i % 2 == 0 ? 0 : profiling));
    t.expect(handles.insert(queues.back()()).second, "each queue has a handle of its own");
  }
  for (std::size_t i = 0; i < queues.size(); ++i) {
    t.expect_equal(queue_value<cl_command_queue_properties>(t, queues[i], CL_QUEUE_PROPERTIES),
                   i % 2 == 0 ? 0 : profiling, {"CL_QUEUE_PROPERTIES"});
    expect_working_queue(t, t.context(), queues[i]);
  }
}

const Register several_queues_test{
    {.name = "api.queue.several",
     .rule = "A device can have several queues in a context, each with its own properties."},
    several_queues};

void set_property(Test& t) {
  const cl::CommandQueue queue = t.device().make_queue(0);
  cl_command_queue_properties old = profiling;
  const bool is_changed =
      clSetCommandQueueProperty(queue(), profiling, CL_TRUE, &old) == CL_SUCCESS;
  if (is_changed) t.expect_equal(old, 0, {"the old properties"});
  const cl_command_queue_properties bits = is_changed ? profiling : 0;
  t.expect_equal(queue_value<cl_command_queue_properties>(t, queue, CL_QUEUE_PROPERTIES), bits,
                 {"CL_QUEUE_PROPERTIES"});
  expect_behaviour(t, queue, bits);
}

const Register set_property_test{
    {.name = "api.queue.set_property",
     .rule =
         "clSetCommandQueueProperty either changes the queue, or returns an error and leaves it "
         "as it is."},
    set_property};

// Releasing

// No queue may be released while a user event holds a command, so a backlog keeps it busy.
void release_while_busy(Test& t) {
  constexpr int backlog = 200;
  const std::vector<cl_uint> sent = t.random().integers<cl_uint>(16);
  const std::size_t size = sent.size() * sizeof(cl_uint);
  std::vector<cl_uint> received(sent.size());
  const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, size);
  cl::CommandQueue queue = t.device().make_queue(0);
  Gate gate(t.context());
  const std::vector<cl::Event> held{gate.event()};
  for (int i = 0; i < backlog; ++i)
    queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, size, sent.data(), i == 0 ? &held : nullptr);
  cl::Event read;
  queue.enqueueReadBuffer(buffer, CL_FALSE, 0, size, received.data(), nullptr, &read);
  gate.open();
  t.expect_status(clReleaseCommandQueue(std::exchange(queue(), nullptr)), {CL_SUCCESS},
                  "clReleaseCommandQueue");
  wait_for({read});
  t.expect_equal(received, sent, {"the numbers that went through the released queue"});
}

const Register release_while_busy_test{
    {.name = "api.queue.release.while_busy",
     .rule = "A released queue stays until all its commands have finished."},
    release_while_busy};

// Errors

void use_first_of_two_devices(QueueCall& c) {
  c.devices = two_devices(c.t);
  c.context = new_context(c.t, {c.devices[0]});
  c.device = c.devices[0]();
}

const Requirement in_order_only{
    "a device without out-of-order queues",
    [](const Capabilities& device) { return !device.out_of_order_queue; }};

/// On a device without on-device queues, their bits are unsupported as well as misused.
const std::vector<cl_int> misused{CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES};

template <class SomeCall>
std::vector<Mistake<SomeCall>> with_shared_mistakes(std::vector<Mistake<SomeCall>> own) {
  const std::vector<Mistake<SomeCall>> shared{
      {.name = "null_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "The context must be valid.",
       .make = [](QueueCall& c) { c.context = cl::Context(); }},
      {.name = "null_device",
       .allowed = {CL_INVALID_DEVICE},
       .rule = "The device must be valid.",
       .make = [](QueueCall& c) { c.device = nullptr; }},
      {.name = "device_outside_context",
       .allowed = {CL_INVALID_DEVICE},
       .rule = "The device must be one of those that the context was made with.",
       .make = [](QueueCall& c) { c.device = c.devices[1](); },
       .prepare = use_first_of_two_devices},
      {.name = "unknown_bit",
       .allowed = {CL_INVALID_VALUE},
       .rule = "The properties must be made of the defined bits.",
       .make = [](QueueCall& c) { c.set_bits(unassigned_bit); }},
      {.name = "unsupported_out_of_order",
       .allowed = {CL_INVALID_QUEUE_PROPERTIES},
       .rule = "The device must support the properties.",
       .make = [](QueueCall& c) { c.set_bits(out_of_order); },
       .needs = {in_order_only}}};
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

const RegisterMistakes<CreateQueue> bits_mistakes{
    {.name = "api.create_command_queue", .function = "clCreateCommandQueue"},
    with_shared_mistakes<CreateQueue>(
        {{.name = "on_device",
          .allowed = misused,
          .rule = "clCreateCommandQueue takes only the bits for order and profiling.",
          .make = [](QueueCall& c) { c.set_bits(on_device); }}})};

using WithList = CreateQueueWithProperties;

const RegisterMistakes<WithList> list_mistakes{
    {.name = "api.create_command_queue_with_properties",
     .function = "clCreateCommandQueueWithProperties",
     .needs = with_properties.needs},
    with_shared_mistakes<WithList>(
        {{.name = "unknown_property",
          .allowed = {CL_INVALID_VALUE},
          .rule = "Each property must have a defined name.",
          .make = [](WithList& c) { c.add_property(unassigned_name, 1); }},
         {.name = "size_on_host",
          .allowed = misused,
          .rule = "Only an on-device queue can be given a size.",
          .make = [](WithList& c) { c.add_property(CL_QUEUE_SIZE, 16384); }},
         {.name = "default_on_host",
          .allowed = misused,
          .rule = "CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE.",
          .make = [](WithList& c) { c.set_bits(CL_QUEUE_ON_DEVICE_DEFAULT); }},
         {.name = "on_device_in_order",
          .allowed = misused,
          .rule = "An on-device queue must be out of order.",
          .make = [](WithList& c) { c.set_bits(CL_QUEUE_ON_DEVICE); }}})};

const Register size_of_host_queue_test{
    {.name = "api.get_command_queue_info.error.size_of_host_queue",
     .rule = "Only an on-device queue is valid for the query CL_QUEUE_SIZE.",
     .needs = {needs::opencl(3, 0)}},
    [](Test& t) {
      expect_refused(t, UTEST_QUERY(clGetCommandQueueInfo, t.queue()(), CL_QUEUE_SIZE),
                     {CL_INVALID_COMMAND_QUEUE});
    }};

}  // namespace
}  // namespace utest::platform
