// The errors of creating, finalizing and enqueuing a command buffer.
#include "utest/suites/ext/command_buffer.hpp"

namespace utest::ext {
namespace {

struct Create : Call {
  using Call::Call;
  Answer make() override {
    cl_int status = status_not_written;
    void* const made =
        commands.call<void*>("clCreateCommandBufferKHR", count, list, properties.data(), &status);
    if (status == CL_SUCCESS) commands.call("clReleaseCommandBufferKHR", made);
    return {status, made != nullptr};
  }

  CommandBuffer commands{t};
  cl_command_queue queue = commands.queue();
  cl_uint count = 1;
  const cl_command_queue* list = &queue;
  std::vector<cl_properties> properties{flags_property, 0, 0};
};

const RegisterMistakes<Create> create_mistakes{
    {"ext.command_buffer.create", "clCreateCommandBufferKHR", {command_buffers()}},
    {{.name = "null_queue",
      .allowed = {CL_INVALID_COMMAND_QUEUE},
      .rule = "Each queue must be valid.",
      .make = [](Create& c) { c.queue = nullptr; }},
     {.name = "zero_queues",
      .allowed = {CL_INVALID_VALUE},
      .rule = "There must be a queue.",
      .make = [](Create& c) { c.count = 0; }},
     {.name = "null_list",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The list of queues cannot be NULL.",
      .make = [](Create& c) { c.list = nullptr; }},
     {.name = "unknown_property",
      .allowed = {CL_INVALID_VALUE},
      .rule = "Each property must be valid.",
      .make = [](Create& c) { c.properties[0] = unassigned_name; }},
     {.name = "unknown_flag",
      .allowed = {CL_INVALID_VALUE, CL_INVALID_PROPERTY},
      .rule = "Each flag must be valid and supported.",
      .make = [](Create& c) { c.properties[1] = 1 << 29; }},
     {.name = "repeated_property",
      .allowed = {CL_INVALID_VALUE},
      .rule = "No property may be given twice.",
      .make = [](Create& c) {
        c.properties = {flags_property, 0, flags_property, 0, 0};
      }}}};

struct Enqueue : Command {
  explicit Enqueue(Test& test) : Command(test) {
    queue = finalized.queue();
    finalized.finalize();
  }
  Answer enqueue(cl_event* event) override {
    const cl_int status = finalized.call("clEnqueueCommandBufferKHR", count, list, handle,
                                         wait_count, wait_list, event);
    return answer_of_command(status, event);
  }

  CommandBuffer finalized{t};
  CommandBuffer unfinalized{t};
  cl::CommandQueue foreign;
  void* handle = finalized.handle;
  cl_uint count = 1;
  cl_command_queue* list = &queue;
};

const RegisterMistakes<Enqueue> enqueue_mistakes{
    {"ext.command_buffer.enqueue", "clEnqueueCommandBufferKHR", {command_buffers()}},
    {{.name = "null_command_buffer",
      .allowed = {invalid_command_buffer},
      .rule = "The command buffer must be valid.",
      .make = [](Enqueue& c) { c.handle = nullptr; }},
     {.name = "not_finalized",
      .allowed = {CL_INVALID_OPERATION},
      .rule = "Only an executable command buffer can be enqueued.",
      .make = [](Enqueue& c) { c.handle = c.unfinalized.handle; }},
     {.name = "count_without_queues",
      .allowed = {CL_INVALID_VALUE},
      .rule = "If the list of queues is NULL, its count must be 0.",
      .make = [](Enqueue& c) { c.list = nullptr; }},
     {.name = "queues_without_count",
      .allowed = {CL_INVALID_VALUE},
      .rule = "If the list of queues is not NULL, its count must be greater than 0.",
      .make = [](Enqueue& c) { c.count = 0; }},
     {.name = "queue_of_other_context",
      .allowed = {CL_INVALID_CONTEXT, -1140},  // CL_INCOMPATIBLE_COMMAND_QUEUE_KHR before 0.9.7
      .rule = "A queue that stands in for another must have its context.",
      .make = [](Enqueue& c) {
        c.foreign = command_buffer_queue(c.t, c.other_context());
        c.queue = c.foreign();
      }}}};

void finalize_twice(Test& t) {
  const CommandBuffer commands(t);
  need(commands.revision >= 1, "cl_khr_command_buffer 0.9.1");
  commands.finalize();
  t.expect_status(commands.call("clFinalizeCommandBufferKHR", commands.handle),
                  {CL_INVALID_OPERATION}, "clFinalizeCommandBufferKHR");
}

void null_command_buffer(Test& t) {
  const CommandBuffer commands(t);
  constexpr cl_uint queue_count_query = 0x1295;
  void* const none = nullptr;
  for (const std::string function :
       {"clFinalizeCommandBufferKHR", "clRetainCommandBufferKHR", "clReleaseCommandBufferKHR"}) {
    t.expect_status(commands.call(function, none), {invalid_command_buffer}, function);
  }
  expect_refused(t, commands.query("clGetCommandBufferInfoKHR", none, queue_count_query),
                 {invalid_command_buffer});
}

const Register tests[] = {
    {{.name = "ext.command_buffer.error.finalize_twice",
      .rule = "A command buffer is finalized only once.",
      .needs = {command_buffers()}},
     finalize_twice},
    {{.name = "ext.command_buffer.error.null_command_buffer",
      .rule = "The command buffer must be valid.",
      .needs = {command_buffers()}},
     null_command_buffer},
};

}  // namespace
}  // namespace utest::ext
