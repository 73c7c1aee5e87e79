#include "utest/harness/host_memory.hpp"

namespace utest {

HostMemory::HostMemory(Device& device, std::size_t size)
    : queue_(device.queue()), buffer_(device.context(), CL_MEM_ALLOC_HOST_PTR, size) {
  void* mapped = queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size);
  bytes_ = {static_cast<std::uint8_t*>(mapped), size};
}

HostMemory::~HostMemory() {
  clEnqueueUnmapMemObject(queue_(), buffer_(), bytes_.data(), 0, nullptr, nullptr);
  clFinish(queue_());
}

}  // namespace utest
