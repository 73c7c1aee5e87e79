#include "utest/suites/svm/shared_memory.hpp"

#include <utility>

#include "utest/features.hpp"
#include "utest/query.hpp"
#include "utest/waiting.hpp"

namespace utest::svm {
namespace {

bool offers(const Device& device, const Sharing& sharing) {
  if (!needs::opencl(2, 0).is_met(device.capabilities())) return false;
  const auto offered =
      device_value<cl_device_svm_capabilities>(device.id(), CL_DEVICE_SVM_CAPABILITIES);
  return (offered & sharing.capabilities) == sharing.capabilities;
}

}  // namespace

void require_sharing(const Device& device, const Sharing& sharing) {
  need(offers(device, sharing), sharing.need);
}

void require_no_sharing(const Device& device, const Sharing& sharing) {
  need(!offers(device, sharing), std::string("a device without ") + sharing.need);
}

cl::Kernel svm_kernel(Test& t, const std::string& name, const std::string& options) {
  require_sharing(t.device(), coarse);
  return t.kernel("svm/svm_pointers.cl", name, modern_language_option(t) + options);
}

void set_pointer(const cl::Kernel& kernel, cl_uint index, const void* pointer) {
  check_call(clSetKernelArgSVMPointer(kernel(), index, pointer), "clSetKernelArgSVMPointer");
}

cl::Event enqueue(Test& t, const cl::Kernel& kernel, std::size_t items,
                  const std::vector<cl::Event>& wait_list) {
  cl::Event event;
  t.queue().enqueueNDRangeKernel(kernel, cl::NullRange, {items}, {1}, &wait_list, &event);
  return event;
}

SharedMemory::SharedMemory(Device& device, const Sharing& sharing, std::size_t size,
                           cl_svm_mem_flags access, cl_uint alignment)
    : device_(device), sharing_(sharing), size_(size) {
  require_sharing(device, sharing);
  device.queue();  // So that the destructor need not make it.
  if (!sharing.flags) {
    pointer_ = host_bytes_.emplace(size, 0).data();
    return;
  }
  pointer_ = clSVMAlloc(device.context()(), *sharing.flags | access, size, alignment);
  if (pointer_ == nullptr) throw Failure({.subject = "clSVMAlloc returns memory"});
}

SharedMemory::SharedMemory(Test& t, const Sharing& sharing, std::size_t size)
    : SharedMemory(t.device(), sharing, size) {
  model = t.random().integers<std::uint8_t>(size);
  write(model);
}

SharedMemory::~SharedMemory() {
  drain(device_.queue()());
  if (sharing_.flags && pointer_ != nullptr) clSVMFree(device_.context()(), pointer_);
}

void SharedMemory::acquire(cl_map_flags flags) const {
  if (sharing_.needs_mapping()) {
    check_call(
        clEnqueueSVMMap(device_.queue()(), CL_TRUE, flags, pointer_, size_, 0, nullptr, nullptr),
        "clEnqueueSVMMap");
  }
  device_.finish();
}

void SharedMemory::hand_back() const {
  if (sharing_.needs_mapping()) {
    check_call(clEnqueueSVMUnmap(device_.queue()(), pointer_, 0, nullptr, nullptr),
               "clEnqueueSVMUnmap");
  }
  device_.finish();
}

void SharedMemory::write_bytes(std::span<const std::byte> bytes) const {
  acquire(CL_MAP_WRITE);
  std::memcpy(pointer_, bytes.data(), bytes.size());
  hand_back();
}

bool SharedMemory::expect_model(Test& t, const std::string& subject, Location where) const {
  const bool is_equal = t.expect_equal(read(), model, {subject}, where);
  return (!host_bytes_ || host_bytes_->expect_guards(t, where)) && is_equal;
}

void* SharedMemory::disown() {
  return std::exchange(pointer_, nullptr);
}

}  // namespace utest::svm
