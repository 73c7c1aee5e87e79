// Executing Kernels: clEnqueueNativeKernel.
#include <algorithm>
#include <atomic>

#include "utest/mistakes.hpp"
#include "utest/suites/api/launch/support.hpp"
#include "utest/waiting.hpp"

namespace utest::launching {
namespace {

using NativeFunction = void(CL_CALLBACK*)(void*);

bool has_native_kernels(Test& t) {
  const auto offered =
      device_value<cl_device_exec_capabilities>(t, CL_DEVICE_EXECUTION_CAPABILITIES);
  return (offered & CL_EXEC_NATIVE_KERNEL) != 0;
}

constexpr Feature native_kernels{"native kernels", has_native_kernels};

/// Global, since the function that counts here must be safe whatever its arguments are.
std::atomic<cl_uint> calls = 0;

void CL_CALLBACK count_call(void* /*arguments*/) {
  ++calls;
}

void without_arguments(Test& t) {
  need(t, native_kernels);
  calls = 0;
  const cl_uint runs = expect_event_rules(t, CL_COMMAND_NATIVE_KERNEL, [&](auto... events) {
    return clEnqueueNativeKernel(t.queue()(), count_call, nullptr, 0, 0, nullptr, nullptr,
                                 events...);
  });
  t.expect_equal(calls.load(), runs, {"the calls of the function"});
}

const Register event_test{
    {.name = "api.native_kernel.event",
     .rule = "A native kernel needs no arguments, runs once after its wait list, and its optional "
             "event is a CL_COMMAND_NATIVE_KERNEL."},
    without_arguments};

/// Starts an argument block; the payload follows.
struct Header {
  Bytes* received;
};

void CL_CALLBACK take_payload(void* arguments) {
  Header header{};
  std::memcpy(&header, arguments, sizeof header);
  std::uint8_t* payload = static_cast<std::uint8_t*>(arguments) + sizeof header;
  std::copy_n(payload, header.received->size(), header.received->begin());
  std::fill_n(payload, header.received->size(), 0);
}

void arguments_are_copied(Test& t) {
  need(t, native_kernels);
  for (const std::size_t size : {1, 61, 70'001}) {
    t.subcase("payload", size, [&] {
      const Bytes payload = t.random().integers<std::uint8_t>(size);
      Bytes received(size);
      const Header header{&received};
      Bytes block(sizeof header + size);
      std::memcpy(block.data(), &header, sizeof header);
      const std::span<std::uint8_t> passed = std::span(block).subspan(sizeof header);
      std::ranges::copy(payload, passed.begin());

      Gate gate(t);
      check_call(clEnqueueNativeKernel(t.queue()(), take_payload, block.data(), block.size(), 0,
                                       nullptr, nullptr, 1, gate.list(), nullptr),
                 "clEnqueueNativeKernel");
      const std::uint8_t reused = 0xEE;
      std::ranges::fill(passed, reused);
      gate.open();
      t.queue().finish();
      t.expect_equal(received, payload, {"what the function received"});
      t.expect_equal(passed, Bytes(size, reused), {"the application's block"});
    });
  }
}

const Register arguments_test{
    {.name = "api.native_kernel.arguments_are_copied",
     .rule = "The function gets a copy of the arguments, made when the command was enqueued."},
    arguments_are_copied};

constexpr std::size_t word_count = 50;

/// Each void* is a cl_mem when enqueued, and a pointer in the function.
struct SumArguments {
  void* a;
  cl_uint addend;
  void* out;
  void* b;
};

void CL_CALLBACK add_buffers(void* arguments) {
  const auto& sum = *static_cast<const SumArguments*>(arguments);
  const auto* a = static_cast<const cl_uint*>(sum.a);
  const auto* b = static_cast<const cl_uint*>(sum.b);
  for (std::size_t i = 0; i < word_count; ++i)
    static_cast<cl_uint*>(sum.out)[i] = a[i] + (b == nullptr ? 0 : 3 * b[i]) + sum.addend;
}

void buffers_become_pointers(Test& t, const std::string& variant) {
  need(t, native_kernels);
  constexpr std::size_t bytes = word_count * sizeof(cl_uint);
  const Words a = t.random().integers<cl_uint>(word_count);
  Words b = t.random().integers<cl_uint>(word_count);
  const auto new_buffer = [&] { return cl::Buffer(t.context(), CL_MEM_READ_WRITE, bytes); };
  cl::Buffer a_buffer = new_buffer();
  cl::Buffer b_buffer = new_buffer();
  cl::Buffer out = new_buffer();
  cl::Buffer parent;
  if (variant == "sub_buffer") {
    const cl_buffer_region region{t.capabilities().base_address_alignment, bytes};
    parent = cl::Buffer(t.context(), CL_MEM_READ_WRITE, region.origin + bytes);
    out = parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  } else if (variant == "one_buffer_twice") {
    b_buffer = a_buffer;
    b = a;
  } else if (variant == "null_buffer") {
    b_buffer = cl::Buffer();
    b.assign(word_count, 0);
  }

  // The inputs are written only after the native kernel was enqueued.
  Backlog backlog(t);
  t.queue().enqueueWriteBuffer(a_buffer, CL_FALSE, 0, bytes, a.data());
  if (b_buffer() != nullptr) t.queue().enqueueWriteBuffer(b_buffer, CL_FALSE, 0, bytes, b.data());
  SumArguments arguments{.a = a_buffer(), .addend = 1000, .out = out(), .b = b_buffer()};
  std::array<cl_mem, 3> buffers{out(), b_buffer(), a_buffer()};
  std::array<const void*, 3> places{&arguments.out, &arguments.b, &arguments.a};
  const cl_int status =
      clEnqueueNativeKernel(t.queue()(), add_buffers, &arguments, sizeof arguments, 3,
                            buffers.data(), places.data(), 0, nullptr, nullptr);
  // The description of mem_list allows NULL, but the list of errors does not exempt it.
  std::vector<cl_int> allowed{CL_SUCCESS};
  if (b_buffer() == nullptr) allowed.push_back(CL_INVALID_MEM_OBJECT);
  t.expect_status(status, allowed, "clEnqueueNativeKernel");
  if (status != CL_SUCCESS) return;
  t.expect(arguments.a == a_buffer() && arguments.b == b_buffer() && arguments.out == out(),
           "the handles are replaced in the copy only");
  backlog.start();
  if (variant == "released") a_buffer = b_buffer = cl::Buffer();

  Words sums(word_count);
  t.queue().enqueueReadBuffer(out, CL_TRUE, 0, bytes, sums.data());
  Words expected;
  for (std::size_t i = 0; i < word_count; ++i)
    expected.push_back(a[i] + 3 * b[i] + arguments.addend);
  // With wrong pointers, the function may have written anywhere.
  if (!t.expect_equal(sums, expected, {"the sums"})) t.retire_worker();
}

const Register buffer_tests{
    {.name = "api.native_kernel.buffers",
     .rule = "Each listed buffer is replaced by a pointer to its memory."},
    std::vector<std::string>{"plain", "sub_buffer", "one_buffer_twice", "null_buffer", "released"},
    buffers_become_pointers};

// Errors

class NativeLaunch : public Command {
 public:
  explicit NativeLaunch(Test& test) : Command(test) { need(t, native_kernels); }

  Bytes state() override { return {static_cast<std::uint8_t>(calls)}; }

  void use(const cl::Memory& object) {
    memory_ = object;
    handle_ = object();
  }

  void without_buffers() {
    buffer_count = 0;
    buffers = nullptr;
    places = nullptr;
  }

  NativeFunction function = count_call;
  void* arguments = &handle_;
  std::size_t size = sizeof(cl_mem);
  cl_uint buffer_count = 1;
  const cl_mem* buffers = &handle_;
  const void** places = &place_;

 private:
  Answer enqueue(cl_event* event) override {
    return {.status = clEnqueueNativeKernel(queue, function, arguments, size, buffer_count, buffers,
                                            places, wait_count, wait_list, event)};
  }

  cl::Memory memory_ = cl::Buffer(t.context(), CL_MEM_READ_WRITE, 64);
  cl_mem handle_ = memory_();
  const void* place_ = &handle_;
};

const RegisterMistakes<NativeLaunch> error_tests{
    {.name = "api.native_kernel", .function = "clEnqueueNativeKernel"},
    {
        {.name = "null_function",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The function must not be NULL.",
         .make = [](NativeLaunch& c) { c.function = nullptr; }},
        {.name = "size_without_arguments",
         .allowed = {CL_INVALID_VALUE},
         .rule = "If args is NULL, its size must be 0.",
         .make = [](NativeLaunch& c) { c.arguments = nullptr; },
         .prepare = &NativeLaunch::without_buffers},
        {.name = "arguments_without_size",
         .allowed = {CL_INVALID_VALUE},
         .rule = "If args is not NULL, its size must not be 0.",
         .make = [](NativeLaunch& c) { c.size = 0; },
         .prepare = &NativeLaunch::without_buffers},
        {.name = "buffers_without_arguments",
         .allowed = {CL_INVALID_VALUE},
         .rule = "If args is NULL, there must be no memory objects.",
         .make =
             [](NativeLaunch& c) {
               c.arguments = nullptr;
               c.size = 0;
             }},
        {.name = "count_without_buffers",
         .allowed = {CL_INVALID_VALUE},
         .rule = "If there are memory objects, mem_list must not be NULL.",
         .make = [](NativeLaunch& c) { c.buffers = nullptr; }},
        {.name = "count_without_places",
         .allowed = {CL_INVALID_VALUE},
         .rule = "If there are memory objects, args_mem_loc must not be NULL.",
         .make = [](NativeLaunch& c) { c.places = nullptr; }},
        {.name = "buffers_without_count",
         .allowed = {CL_INVALID_VALUE},
         .rule = "Without memory objects, mem_list must be NULL.",
         .make =
             [](NativeLaunch& c) {
               c.buffer_count = 0;
               c.places = nullptr;
             }},
        {.name = "places_without_count",
         .allowed = {CL_INVALID_VALUE},
         .rule = "Without memory objects, args_mem_loc must be NULL.",
         .make =
             [](NativeLaunch& c) {
               c.buffer_count = 0;
               c.buffers = nullptr;
             }},
        {.name = "image",
         .allowed = {CL_INVALID_MEM_OBJECT},
         .rule = "The memory objects of a native kernel must be buffers.",
         .make =
             [](NativeLaunch& c) {
               c.use(make_image(c.t.context(), CL_MEM_READ_WRITE, {1, 2, 3, 4}));
             },
         .needs = {needs::images()}},
    }};

void unsupported(Test& t) {
  need_absent(t, native_kernels);
  calls = 0;
  const cl_int status = clEnqueueNativeKernel(t.queue()(), count_call, nullptr, 0, 0, nullptr,
                                              nullptr, 0, nullptr, nullptr);
  t.expect_status(status, {CL_INVALID_OPERATION}, "clEnqueueNativeKernel");
  t.queue().finish();
  t.expect_equal(calls.load(), 0, {"the calls of the function"});
}

const Register unsupported_test{
    {.name = "api.native_kernel.error.unsupported",
     .rule = "A device without CL_EXEC_NATIVE_KERNEL refuses native kernels."},
    unsupported};

}  // namespace
}  // namespace utest::launching
