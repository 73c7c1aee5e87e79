#include "utest/suites/ext/usm.hpp"

#include "utest/waiting.hpp"

namespace utest::ext::usm {

void need_kind(Test& t, const Kind& kind) {
  const auto capabilities = device_value<cl_bitfield>(t, kind.capabilities);
  need((capabilities & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) != 0,
       std::string("unified shared memory of the kind ") + kind.name);
}

TestInfo about(const std::string& name, const std::string& rule) {
  return {.name = "ext.usm." + name,
          .rule = rule,
          .needs = {needs::extension(extension)},
          .batch = "ext.usm"};
}

Request::Request(Test& test, const Kind& of_kind, std::size_t bytes)
    : t(test),
      kind(of_kind),
      context(t.context()()),
      device(kind.has_device ? t.device().id() : nullptr),
      size(bytes) {
  need_kind(t, kind);
}

void* Request::allocate(cl_int* status) const {
  const cl_mem_properties_intel* list = properties.empty() ? nullptr : properties.data();
  if (kind.type == CL_MEM_TYPE_HOST_INTEL) {
    return UTEST_EXTENSION(t, clHostMemAllocINTEL)(context, list, size, alignment, status);
  }
  const auto function = kind.type == CL_MEM_TYPE_DEVICE_INTEL
                            ? UTEST_EXTENSION(t, clDeviceMemAllocINTEL)
                            : UTEST_EXTENSION(t, clSharedMemAllocINTEL);
  return function(context, device, list, size, alignment, status);
}

Allocation::Allocation(const Request& request)
    : request_(request), free_(UTEST_EXTENSION(request.t, clMemFreeINTEL)) {
  cl_int status = status_not_written;
  pointer = static_cast<std::uint8_t*>(request.allocate(&status));
  check_call(status, request.kind.allocator);
  if (pointer == nullptr) throw Failure({.subject = "an allocation that succeeds is not NULL"});
}

Allocation::Allocation(Test& t, const Kind& kind, std::size_t size)
    : Allocation(Request(t, kind, size)) {
  write(t.random().bytes(size));
}

Allocation::~Allocation() {
  if (pointer == nullptr) return;
  drain(request_.t.queue()());
  free_(request_.context, pointer);
}

void Allocation::write(const Bytes& bytes) {
  model = bytes;
  copy(pointer, model.data());
}

Bytes Allocation::read() const {
  Bytes bytes(request_.size);
  copy(bytes.data(), pointer);
  return bytes;
}

bool Allocation::expect_model(const Subject& subject, Location where) const {
  return request_.t.expect_equal(read(), model, subject, where);
}

void Allocation::copy(void* to, const void* from) const {
  Test& t = request_.t;
  if (request_.kind.type != CL_MEM_TYPE_DEVICE_INTEL) {
    std::memcpy(to, from, request_.size);
    return;
  }
  check_call(UTEST_EXTENSION(t, clEnqueueMemcpyINTEL)(t.queue()(), CL_TRUE, to, from, request_.size,
                                                      0, nullptr, nullptr),
             "clEnqueueMemcpyINTEL");
}

}  // namespace utest::ext::usm
