#include "utest/suites/memory/buffers.hpp"

#include <algorithm>

#include "utest/features.hpp"
#include "utest/mistakes.hpp"
#include "utest/waiting.hpp"

namespace utest::buffers {

void for_each_kind(Test& t, const std::function<void(const Kind&)>& body) {
  for (const Kind& kind : kinds)
    t.subcase("buffer", kind.name, [&] { body(kind); });
}

std::size_t up_to(Random& random, std::size_t most) {
  return random.next() % (most + 1);
}

std::string flags_text(cl_mem_flags flags) {
  static constexpr std::pair<cl_mem_flags, const char*> names[] = {
      {CL_MEM_READ_WRITE, "CL_MEM_READ_WRITE"},
      {CL_MEM_WRITE_ONLY, "CL_MEM_WRITE_ONLY"},
      {CL_MEM_READ_ONLY, "CL_MEM_READ_ONLY"},
      {CL_MEM_USE_HOST_PTR, "CL_MEM_USE_HOST_PTR"},
      {CL_MEM_ALLOC_HOST_PTR, "CL_MEM_ALLOC_HOST_PTR"},
      {CL_MEM_COPY_HOST_PTR, "CL_MEM_COPY_HOST_PTR"},
      {CL_MEM_HOST_WRITE_ONLY, "CL_MEM_HOST_WRITE_ONLY"},
      {CL_MEM_HOST_READ_ONLY, "CL_MEM_HOST_READ_ONLY"},
      {CL_MEM_HOST_NO_ACCESS, "CL_MEM_HOST_NO_ACCESS"},
  };
  std::string text;
  for (const auto& [flag, name] : names) {
    if ((flags & flag) == 0) continue;
    if (!text.empty()) text += '|';
    text += name;
  }
  return text.empty() ? "0" : text;
}

cl_mem_flags with_inherited(cl_mem_flags own, cl_mem_flags parent) {
  for (const cl_mem_flags group : {kernel_access_flags, storage_flags, host_access_flags}) {
    if ((own & group) == 0) own |= parent & group;
  }
  return own;
}

std::size_t sub_buffer_alignment(const Test& t) {
  t.device().rely_on(Ability::sub_buffer);
  return std::max<std::size_t>(t.capabilities().base_address_alignment, 1);
}

cl::Buffer make_sub_buffer(const cl::Buffer& parent, std::size_t origin, std::size_t size,
                           cl_mem_flags flags) {
  const cl_buffer_region region{.origin = origin, .size = size};
  cl_int status = status_not_written;
  cl_mem made = clCreateSubBuffer(parent(), flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  return created<cl::Buffer>(made, status, "clCreateSubBuffer");
}

void keep_for(const cl::Buffer& buffer, std::shared_ptr<HostBytes> memory,
              std::span<std::uint8_t> lent) {
  // If the callback is refused or lost, the memory only leaks; other tests report that fault.
  void* owner = CallbackLog().user_data(0, [kept = std::move(memory), lent]() mutable {
    if (kept) std::memset(lent.data(), poison_patterns[0], lent.size());
    kept.reset();
  });
  clSetMemObjectDestructorCallback(buffer(), CallbackLog::on_object<cl_mem>, owner);
}

Bytes fetch(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_mem_flags flags,
            std::size_t offset, std::size_t size) {
  if ((flags & host_cannot_read) != 0) {
    const cl::Buffer readable(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, size);
    queue.enqueueCopyBuffer(buffer, readable, offset, 0, size);
    return fetch(queue, readable, 0, 0, size);
  }
  const HostBytes content(size, poison_patterns[1]);
  queue.enqueueReadBuffer(buffer, CL_TRUE, offset, size, content.data());
  queue.finish();
  return content.copy();
}

void store(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_mem_flags flags,
           std::size_t offset, std::span<const std::uint8_t> content) {
  if ((flags & host_cannot_write) != 0) {
    const cl::Buffer writable(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, content.size());
    store(queue, writable, 0, 0, content);
    queue.enqueueCopyBuffer(writable, buffer, 0, offset, content.size());
  } else {
    queue.enqueueWriteBuffer(buffer, CL_TRUE, offset, content.size(), content.data());
  }
  queue.finish();
}

bool is_lack_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY || status == CL_MAP_FAILURE;
}

std::shared_ptr<void> allocate_svm(Test& t, std::size_t size) {
  need(t, features::svm);
  void* memory = clSVMAlloc(t.context()(), CL_MEM_READ_WRITE, size, 0);
  if (memory == nullptr) throw cl::Error(CL_OUT_OF_RESOURCES, "clSVMAlloc");
  return {memory, [context = t.context()](void* pointer) { clSVMFree(context(), pointer); }};
}

}  // namespace utest::buffers
