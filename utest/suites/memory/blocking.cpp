// What a blocking call waits for, and what it returns when that fails.
#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "utest/suites/memory/scene.hpp"

namespace utest::buffers {
namespace {

constexpr std::size_t size = 24;
constexpr Triple no_origin{};
constexpr Triple region{4, 3, 2};

/// The arguments of a blocking command on a whole buffer.
struct Transfer {
  cl_command_queue queue;
  cl_mem buffer;
  const cl_event* awaited;
  void* host;  ///< A map replaces it with its own pointer.
};

struct BlockingCall {
  const char* name;
  const char* function;
  cl_int (*make)(Transfer&);
  bool writes = false;
};

constexpr BlockingCall blocking_calls[] = {
    {.name = "read_buffer",
     .function = "clEnqueueReadBuffer",
     .make =
         [](Transfer& a) {
           return clEnqueueReadBuffer(a.queue, a.buffer, CL_TRUE, 0, size, a.host, 1, a.awaited,
                                      nullptr);
         }},
    {.name = "write_buffer",
     .function = "clEnqueueWriteBuffer",
     .make =
         [](Transfer& a) {
           return clEnqueueWriteBuffer(a.queue, a.buffer, CL_TRUE, 0, size, a.host, 1, a.awaited,
                                       nullptr);
         },
     .writes = true},
    {.name = "read_buffer_rect",
     .function = "clEnqueueReadBufferRect",
     .make =
         [](Transfer& a) {
           return clEnqueueReadBufferRect(a.queue, a.buffer, CL_TRUE, no_origin.data(),
                                          no_origin.data(), region.data(), 0, 0, 0, 0, a.host, 1,
                                          a.awaited, nullptr);
         }},
    {.name = "write_buffer_rect",
     .function = "clEnqueueWriteBufferRect",
     .make =
         [](Transfer& a) {
           return clEnqueueWriteBufferRect(a.queue, a.buffer, CL_TRUE, no_origin.data(),
                                           no_origin.data(), region.data(), 0, 0, 0, 0, a.host, 1,
                                           a.awaited, nullptr);
         },
     .writes = true},
    {.name = "map_buffer",
     .function = "clEnqueueMapBuffer",
     .make =
         [](Transfer& a) {
           cl_int status = status_not_written;
           a.host = clEnqueueMapBuffer(a.queue, a.buffer, CL_TRUE, CL_MAP_READ, 0, size, 1,
                                       a.awaited, nullptr, &status);
           return status;
         }},
};

void waits_for_command(Test& t, const BlockingCall& call) {
  Bytes content = random_bytes(t.random(), size);
  const cl::Buffer buffer(t.context(), CL_MEM_COPY_HOST_PTR, size, content.data());
  const HostBytes host(random_bytes(t.random(), size));
  if (call.writes) content = host.copy();

  Gate gate(t);
  std::atomic<bool> may_run = false;
  std::jthread opener([&] {
    pause_briefly();
    may_run = true;
    try {
      gate.open();
    } catch (const cl::Error&) {
      // The blocking call never returns, and the runner reports that.
    }
  });
  Transfer transfer{t.queue()(), buffer(), gate.list(), host.data()};
  check_call(call.make(transfer), call.function);
  const bool has_waited = may_run;

  // Earlier versions let a blocking write return once it has copied the data.
  if (!call.writes || t.capabilities().version >= Version{3, 0}) {
    t.expect(has_waited, "the call does not return before its command can run");
  }
  if (call.writes) {
    std::memset(host.data(), poison_patterns[0], size);
    t.expect_equal(fetch(t.queue(), buffer, 0, 0, size), content, {"the buffer"});
    return;
  }
  t.expect_equal(std::span(static_cast<std::uint8_t*>(transfer.host), size), content,
                 {"the host's bytes when the call returns"});
  if (transfer.host != host.data()) t.queue().enqueueUnmapMemObject(buffer, transfer.host);
}

void reports_failed_event(Test& t, const BlockingCall& call) {
  t.retire_worker();
  Device device = t.device().in_new_context();
  const HostBytes host(size, poison_patterns[0]);
  const cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE, size);
  store(device.queue(), buffer, 0, 0, host.span());

  Gate gate(device.context());
  gate.open(-1234);
  Transfer transfer{device.queue()(), buffer(), gate.list(), host.data()};
  const cl_int status = call.make(transfer);
  if (t.expect_status(status, {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}, call.function)) {
    t.expect(transfer.host == host.data() || transfer.host == nullptr,
             "a map that fails gives no pointer");
  }
}

const RegisterLater blocking_tests{[] {
  for (const BlockingCall& call : blocking_calls) {
    register_test({.name = fmt::format("memory.{}.blocks", call.name),
                   .rule = "A blocking call returns only when the host may use its memory."},
                  [&call](Test& t) { waits_for_command(t, call); });
    register_test({.name = fmt::format("memory.{}.error.failed_event", call.name),
                   .rule = "A blocking call reports an event of its wait list that has failed."},
                  [&call](Test& t) { reports_failed_event(t, call); });
  }
}};

}  // namespace
}  // namespace utest::buffers
