// Shared Virtual Memory: pointers as kernel arguments, and buffers over them.
#include <algorithm>

#include "utest/query.hpp"
#include "utest/suites/svm/shared_memory.hpp"
#include "utest/waiting.hpp"

namespace utest::svm {
namespace {

// Pointers as arguments

constexpr std::size_t items = 24;
constexpr std::size_t bytes = items * sizeof(cl_uint);

Words words_at(const Bytes& content, std::size_t offset) {
  Words words(items);
  std::memcpy(words.data(), &content.at(offset), bytes);
  return words;
}

/// What add_sources writes.
Words sums(const Words& a, const Words& b, cl_uint c) {
  Words result;
  for (std::size_t i = 0; i < items; ++i)
    result.push_back(a[i] + 3 * b[i] + c);
  return result;
}

/// Points add_sources at three places, and enters its result in the model.
void bind_sum(const cl::Kernel& kernel, SharedMemory& memory, std::size_t out, std::size_t a,
              std::size_t b, cl_uint c) {
  set_pointer(kernel, 0, memory.data() + out);
  set_pointer(kernel, 1, memory.data() + a);
  set_pointer(kernel, 2, memory.data() + b);
  set_arguments(kernel, {c}, 3);
  const Words result = sums(words_at(memory.model, a), words_at(memory.model, b), c);
  std::memcpy(&memory.model.at(out), result.data(), bytes);
}

void access_flags(Test& t, const Sharing& sharing) {
  const cl::Kernel kernel = svm_kernel(t, "add_sources");
  const auto expect_sums = [&](cl_svm_mem_flags reading, cl_svm_mem_flags writing) {
    const SharedMemory a(t.device(), sharing, bytes, reading);
    const SharedMemory b(t.device(), sharing, bytes, reading);
    const SharedMemory out(t.device(), sharing, bytes, writing);
    // The flags restrict kernels, not the host.
    for (const SharedMemory* memory : {&a, &b, &out})
      memory->write(t.random().integers<cl_uint>(items));
    const Words expected = sums(a.read<cl_uint>(), b.read<cl_uint>(), 5);
    set_pointer(kernel, 0, out.data());
    set_pointer(kernel, 1, a.data());
    set_pointer(kernel, 2, b.data());
    set_arguments(kernel, {cl_uint{5}}, 3);
    wait_for({enqueue(t, kernel, items)});
    t.expect_equal(out.read<cl_uint>(), expected, {"the sums"});
  };
  t.subcase("access", "default", [&] { expect_sums(0, 0); });
  t.subcase("access", "read_write", [&] { expect_sums(CL_MEM_READ_WRITE, CL_MEM_READ_WRITE); });
  t.subcase("access", "one_way", [&] { expect_sums(CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY); });
}

const Register access_tests{
    {.name = "svm.argument.allocations",
     .rule = "A kernel reads and writes allocations as their access flags allow.",
     .batch = kernel_batch},
    allocated_sharings,
    access_flags};

void inner_pointers(Test& t, const Sharing& sharing) {
  const cl::Kernel kernel = svm_kernel(t, "add_sources");
  SharedMemory memory(t, sharing, 9000);
  const SharedMemory constants(t, sharing, 1000);
  const std::size_t last = memory.size() - bytes;
  // The launches wait, so each must keep its own pointers.
  Gate gate(t);
  for (const auto& [out, a, b] : {std::array<std::size_t, 3>{0, 4100, 4},
                                  {last, 0, constants.size() - bytes},
                                  {4092, last, 0}}) {
    set_pointer(kernel, 0, memory.data() + out);
    set_pointer(kernel, 1, memory.data() + a);
    set_pointer(kernel, 2, constants.data() + b);
    set_arguments(kernel, {cl_uint{7}}, 3);
    enqueue(t, kernel, items, {gate.event()});
    const Words result = sums(words_at(memory.model, a), words_at(constants.model, b), 7);
    std::memcpy(&memory.model.at(out), result.data(), bytes);
  }
  gate.open();
  memory.expect_model(t, "the allocation");
}

const Register inner_pointer_tests{
    {.name = "svm.argument.inner_pointers",
     .rule = "An argument may point into an allocation, and a launch keeps the pointers it got.",
     .batch = kernel_batch},
    all_sharings,
    inner_pointers};

void expect_stored_addresses(Test& t, const Sharing& sharing, const cl::Kernel& kernel) {
  const SharedMemory memory(t, sharing, 5000);
  const SharedMemory out(t, sharing, sizeof(void*));
  set_pointer(kernel, 0, out.data());
  for (const std::size_t offset : {0, 1, 4999}) {
    set_pointer(kernel, 1, memory.data() + offset);
    wait_for({enqueue(t, kernel, 1)});
    t.expect_equal(out.read<std::uintptr_t>().at(0), address_of(memory.data() + offset),
                   {"the address"});
  }
}

void same_address(Test& t, const Sharing& sharing) {
  expect_stored_addresses(t, sharing, svm_kernel(t, "store_pointer"));
}

const Register same_address_tests{{.name = "svm.argument.same_address",
                                   .rule = "A pointer has one value on the host and in a kernel.",
                                   .batch = kernel_batch},
                                  all_sharings,
                                  same_address};

void pointer_to_pointer(Test& t) {
  expect_stored_addresses(t, coarse,
                          svm_kernel(t, "store_bare_pointer", " -D WITH_POINTER_TO_POINTER"));
}

const Register pointer_to_pointer_test{
    {.name = "svm.argument.pointer_to_pointer",
     .rule = "After OpenCL C 1.2, a kernel's parameter may be a pointer to a pointer."},
    pointer_to_pointer};

void mixed_with_buffers(Test& t) {
  const cl::Kernel kernel = svm_kernel(t, "add_sources");
  const SharedMemory shared(t, coarse, bytes);
  const Words in_shared = words_at(shared.model, 0);
  const Words in_buffer = t.random().integers<cl_uint>(items);
  Buffer<cl_uint> buffer = t.input(in_buffer);
  Buffer<cl_uint> out = t.output<cl_uint>(items);
  set_arguments(kernel, {cl_uint{0}}, 3);
  for (const cl_uint shared_index : {1, 2, 1}) {
    set_pointer(kernel, shared_index, shared.data());
    set_arguments(kernel, {buffer}, 3 - shared_index);
    t.run(kernel, {{items}, {1}}, {out});
    const bool is_first = shared_index == 1;
    t.expect_equal(out.read(),
                   is_first ? sums(in_shared, in_buffer, 0) : sums(in_buffer, in_shared, 0),
                   {"the sums"});
  }
}

const Register mixed_test{
    {.name = "svm.argument.mixed_with_buffers",
     .rule = "An argument is the SVM pointer or the buffer that it was last set to.",
     .batch = kernel_batch},
    mixed_with_buffers};

void two_kernels(Test& t, const Sharing& sharing) {
  const cl::Kernel kernel = svm_kernel(t, "count_in_even_bytes");
  SharedMemory memory(t, sharing, 2 * items);
  const std::array queues{t.queue(), t.device().make_queue(0)};
  const std::array<cl_uint, 2> rounds{t.by_level(3U, 5001U, 5001U), t.by_level(4U, 5002U, 5002U)};
  Gate gate(t.context(), queues[1]);
  const std::vector<cl::Event> held{gate.event()};
  std::vector<cl::Event> launches(queues.size());
  for (std::size_t side = 0; side < queues.size(); ++side) {
    set_pointer(kernel, 0, memory.data() + side);
    set_arguments(kernel, {rounds[side]}, 1);
    queues[side].enqueueNDRangeKernel(kernel, cl::NullRange, {items}, {1}, &held, &launches[side]);
  }
  gate.open();
  for (const cl::CommandQueue& queue : queues)
    queue.flush();
  wait_for(launches);
  for (std::size_t i = 0; i < memory.size(); ++i)
    memory.model[i] += rounds[i % 2];
  memory.expect_model(t, "one kernel's even and the other's odd bytes");
}

const Register two_kernels_tests{
    {.name = "svm.argument.two_kernels",
     .rule = "Kernels on one device may update different bytes of an allocation at once.",
     .batch = kernel_batch},
    all_sharings,
    two_kernels};

// Buffers over SVM

void expect_uses_svm(Test& t, const cl::Buffer& buffer, cl_bool expected, const char* subject) {
  const Query query = UTEST_QUERY(clGetMemObjectInfo, buffer(), CL_MEM_USES_SVM_POINTER);
  t.expect_equal(query_value<cl_bool>(t, query), expected, {subject});
}

void uses_svm_pointer(Test& t, const Sharing& sharing) {
  const std::size_t alignment = t.capabilities().base_address_alignment;
  const SharedMemory memory(t, sharing, 3 * alignment);
  const cl_buffer_region region{alignment, alignment};
  const auto expect_both = [&](const char* kind, cl_mem_flags flags, std::size_t size,
                               void* pointer, cl_bool expected) {
    t.subcase("buffer", kind, [&] {
      cl::Buffer buffer(t.context(), flags, size, pointer);
      expect_uses_svm(t, buffer, expected, "the buffer's answer");
      expect_uses_svm(t, buffer.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region), expected,
                      "a sub-buffer's answer");
    });
  };
  expect_both("whole", CL_MEM_USE_HOST_PTR, memory.size(), memory.data(), CL_TRUE);
  expect_both("shorter", CL_MEM_USE_HOST_PTR, 2 * alignment, memory.data(), CL_TRUE);
  expect_both("unrelated", CL_MEM_READ_WRITE, memory.size(), nullptr, CL_FALSE);
  memory.acquire(CL_MAP_READ);
  expect_both("copied", CL_MEM_COPY_HOST_PTR, memory.size(), memory.data(), CL_FALSE);
  memory.hand_back();
}

const Register uses_svm_tests{
    {.name = "svm.buffer.uses_svm_pointer",
     .rule = "CL_MEM_USES_SVM_POINTER is true for CL_MEM_USE_HOST_PTR with an SVM pointer, and for "
             "the sub-buffers of such a buffer."},
    allocated_sharings,
    uses_svm_pointer};

void shared_storage(Test& t, const Sharing& sharing) {
  const cl::Kernel kernel = svm_kernel(t, "add_sources");
  SharedMemory memory(t, sharing, 3 * bytes);
  const cl::Buffer buffer(t.context(), CL_MEM_USE_HOST_PTR, memory.size(), memory.data());

  const Bytes news = t.random().integers<std::uint8_t>(bytes);
  t.queue().enqueueWriteBuffer(buffer, CL_TRUE, bytes, bytes, news.data());
  std::ranges::copy(news, &memory.model[bytes]);
  memory.expect_model(t, "the allocation after a write to the buffer");

  bind_sum(kernel, memory, 0, bytes, 2 * bytes, 1);
  enqueue(t, kernel, items);
  Bytes content(memory.size());
  t.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, content.size(), content.data());
  t.expect_equal(content, memory.model, {"the buffer after a kernel wrote through the pointer"});

  bind_sum(kernel, memory, 0, bytes, 2 * bytes, 2);
  set_arguments(kernel, {buffer});
  enqueue(t, kernel, items);
  memory.expect_model(t, "the allocation after a kernel wrote to the buffer");

  void* mapped = t.queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE, 5, 1);
  t.expect(mapped == memory.data() + 5, "a map of the buffer gives the SVM pointer");
  *static_cast<std::uint8_t*>(mapped) = ++memory.model[5];
  t.queue().enqueueUnmapMemObject(buffer, mapped);
  memory.expect_model(t, "the allocation after a map of the buffer");
}

const Register shared_storage_tests{
    {.name = "svm.buffer.shares_storage",
     .rule = "A buffer that uses an SVM pointer has that allocation as its storage.",
     .batch = kernel_batch},
    allocated_sharings,
    shared_storage};

}  // namespace
}  // namespace utest::svm
