// Shared Virtual Memory: the wait list and the event of each command.
#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "utest/suites/svm/shared_memory.hpp"
#include "utest/waiting.hpp"

namespace utest::svm {
namespace {

/// One use of a command on an allocation of its own.
struct Use {
  cl_command_queue queue;
  SharedMemory& memory;
  cl_bool is_blocking = CL_FALSE;
  cl_uint wait_count = 0;
  const cl_event* wait_list = nullptr;
  cl_event* event = nullptr;
};

constexpr std::size_t half = 64;

cl_int copy(const Use& use, std::size_t size) {
  return clEnqueueSVMMemcpy(use.queue, use.is_blocking, use.memory.data(), use.memory.data() + half,
                            size, use.wait_count, use.wait_list, use.event);
}

cl_int fill(const Use& use, std::size_t size) {
  const cl_uint pattern = 1;
  return clEnqueueSVMMemFill(use.queue, use.memory.data(), &pattern, sizeof pattern, size,
                             use.wait_count, use.wait_list, use.event);
}

cl_int map(const Use& use) {
  return clEnqueueSVMMap(use.queue, use.is_blocking, CL_MAP_READ, use.memory.data(), half,
                         use.wait_count, use.wait_list, use.event);
}

cl_int unmap(const Use& use) {
  return clEnqueueSVMUnmap(use.queue, use.memory.data(), use.wait_count, use.wait_list, use.event);
}

cl_int migrate(const Use& use, cl_mem_migration_flags flags) {
  const void* pointer = use.memory.data();
  return clEnqueueSVMMigrateMem(use.queue, 1, &pointer, nullptr, flags, use.wait_count,
                                use.wait_list, use.event);
}

cl_int free_memory(const Use& use) {
  void* pointer = use.memory.disown();
  return clEnqueueSVMFree(use.queue, 1, &pointer, nullptr, nullptr, use.wait_count, use.wait_list,
                          use.event);
}

cl_int free_nothing(const Use& use) {
  return clEnqueueSVMFree(use.queue, 0, nullptr, nullptr, nullptr, use.wait_count, use.wait_list,
                          use.event);
}

struct SvmCommand {
  std::string name;
  const char* function;
  cl_command_type type;
  cl_int (*enqueue)(const Use&);
  cl_int (*before)(const Use&) = nullptr;
  cl_int (*after)(const Use&) = nullptr;
  Version type_since{2, 0};
  std::vector<Requirement> needs{};
};

const SvmCommand copy_command{.name = "copy",
                              .function = "clEnqueueSVMMemcpy",
                              .type = CL_COMMAND_SVM_MEMCPY,
                              .enqueue = [](const Use& use) { return copy(use, half); }};
const SvmCommand map_command{.name = "map",
                             .function = "clEnqueueSVMMap",
                             .type = CL_COMMAND_SVM_MAP,
                             .enqueue = map,
                             .after = unmap};

const std::vector<SvmCommand> commands{
    copy_command,
    map_command,
    {.name = "unmap",
     .function = "clEnqueueSVMUnmap",
     .type = CL_COMMAND_SVM_UNMAP,
     .enqueue = unmap,
     .before = map},
    {.name = "fill",
     .function = "clEnqueueSVMMemFill",
     .type = CL_COMMAND_SVM_MEMFILL,
     .enqueue = [](const Use& use) { return fill(use, half); }},
    {.name = "migrate",
     .function = "clEnqueueSVMMigrateMem",
     .type = CL_COMMAND_SVM_MIGRATE_MEM,
     .enqueue = [](const Use& use) { return migrate(use, 0); },
     .type_since = {3, 0},
     .needs = {needs::opencl(2, 1)}},
    {.name = "migrate_undefined_to_host",
     .function = "clEnqueueSVMMigrateMem",
     .type = CL_COMMAND_SVM_MIGRATE_MEM,
     .enqueue =
         [](const Use& use) {
           return migrate(use,
                          CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
         },
     .type_since = {3, 0},
     .needs = {needs::opencl(2, 1)}},
    {.name = "free",
     .function = "clEnqueueSVMFree",
     .type = CL_COMMAND_SVM_FREE,
     .enqueue = free_memory},
    // No error is listed for these three.
    {.name = "empty_copy",
     .function = "clEnqueueSVMMemcpy",
     .type = CL_COMMAND_SVM_MEMCPY,
     .enqueue = [](const Use& use) { return copy(use, 0); },
     .needs = {needs::opencl(2, 1)}},
    {.name = "empty_fill",
     .function = "clEnqueueSVMMemFill",
     .type = CL_COMMAND_SVM_MEMFILL,
     .enqueue = [](const Use& use) { return fill(use, 0); },
     .needs = {needs::opencl(2, 1)}},
    {.name = "empty_free",
     .function = "clEnqueueSVMFree",
     .type = CL_COMMAND_SVM_FREE,
     .enqueue = free_nothing,
     .needs = {needs::opencl(2, 1)}},
};

void pause_for_a_faulty_driver(Test& t) {
  t.queue().flush();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

void expect_waiting(Test& t, const cl::Event& event) {
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  t.expect(status == CL_QUEUED || status == CL_SUBMITTED,
           "a command waits for every event of its list", {{"status", Value::of(status)}});
}

void hold_command(Test& t, const SvmCommand& command, const Sharing& sharing, bool has_event,
                  std::size_t late_index) {
  SharedMemory memory(t, sharing, 2 * half);
  const Use plain{.queue = t.queue()(), .memory = memory};
  if (command.before != nullptr) check_call(command.before(plain), "the command before");
  t.queue().finish();

  Gate late(t);
  Gate early(t.context());
  std::vector<cl_event> wait_list(std::max<std::size_t>(2, late_index + 1), early.event()());
  wait_list.at(late_index) = late.event()();
  cl::Event event;
  Use held = plain;
  held.wait_count = wait_list.size();
  held.wait_list = wait_list.data();
  held.event = has_event ? &event() : nullptr;
  if (!t.expect_status(command.enqueue(held), {CL_SUCCESS}, command.function)) return;
  std::ranges::fill(wait_list, nullptr);
  // In an in-order queue, a marker shows how far the command before it is.
  if (!has_event) t.queue().enqueueMarkerWithWaitList(nullptr, &event);

  early.open();
  pause_for_a_faulty_driver(t);
  expect_waiting(t, event);
  late.open();
  wait_for({event});
  if (has_event && t.capabilities().version >= command.type_since) {
    t.expect_equal(event.getInfo<CL_EVENT_COMMAND_TYPE>(), command.type, {"CL_EVENT_COMMAND_TYPE"});
  }
  if (command.after != nullptr) check_call(command.after(plain), "the command after");
}

void event_rules(Test& t, const SvmCommand& command) {
  for (const Sharing& sharing : {coarse, fine}) {
    t.subcase("sharing", sharing.name, [&] {
      hold_command(t, command, sharing, true, 0);
      hold_command(t, command, sharing, true, 1);
      hold_command(t, command, sharing, false, 1);
      hold_command(t, command, sharing, true, 70);
    });
  }
}

const Register event_tests{
    {.name = "svm.event",
     .rule = "A command waits for its whole list, and its optional event has the command's type."},
    commands,
    event_rules};

void blocking_waits(Test& t, const SvmCommand& command) {
  for (const Sharing& sharing : {coarse, fine}) {
    t.subcase("sharing", sharing.name, [&] {
      SharedMemory memory(t, sharing, 2 * half);
      const Use plain{.queue = t.queue()(), .memory = memory};
      Gate gate(t);
      std::atomic<bool> is_open = false;
      const std::future<void> opener = std::async(std::launch::async, [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Time to return too early.
        is_open = true;
        gate.open();
      });
      Use held = plain;
      held.is_blocking = CL_TRUE;
      held.wait_count = 1;
      held.wait_list = gate.list();
      check_call(command.enqueue(held), command.function);
      t.expect(is_open, "a blocking call returns only after its wait list has completed");
      if (command.after != nullptr) check_call(command.after(plain), "the command after");
    });
  }
}

const Register blocking_tests{
    {.name = "svm.blocking.waits", .rule = "A blocking call returns when its command is complete."},
    std::vector{copy_command, map_command},
    blocking_waits};

void blocking_after_failure(Test& t, const SvmCommand& command) {
  require_sharing(t.device(), coarse);
  t.retire_worker();  // A failed event may spoil its context.
  Device device = t.device().in_new_context();
  SharedMemory memory(device, coarse, 2 * half);
  Gate gate(device.context());
  gate.open(-1);
  const cl_int status = command.enqueue({.queue = device.queue()(),
                                         .memory = memory,
                                         .is_blocking = CL_TRUE,
                                         .wait_count = 1,
                                         .wait_list = gate.list()});
  t.expect_status(status, {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}, command.function);
}

const Register failure_tests{
    {.name = "svm.blocking.failed_event",
     .rule = "A blocking call reports an event of its wait list that has a negative status."},
    std::vector{copy_command, map_command},
    blocking_after_failure};

}  // namespace
}  // namespace utest::svm
