#include "utest/suites/ext/command_buffer.hpp"

#include <utility>

namespace utest::ext {

cl_uint command_buffer_revision(Test& t) {
  constexpr cl_uint newest_revision = 8;
  constexpr cl_version first = CL_MAKE_VERSION(0, 9, 0);
  const cl_version version = extension_version(t, "cl_khr_command_buffer");
  if (version >= first && version <= first + newest_revision) return version - first;
  // Whatever number the base has, this revision of the extension on top of it fixes its interface:
  // it names the command properties of 0.9.5, and leaves simultaneous use to the base.
  need(extension_version(t, mutable_dispatch) == CL_MAKE_VERSION(0, 9, 3),
       "a version of cl_khr_command_buffer from 0.9.0 to 0.9.8");
  return 5;
}

cl::CommandQueue command_buffer_queue(Test& t, Device& device, cl_command_queue_properties more) {
  return device.make_queue(device_value<cl_bitfield>(t, required_queue_properties) | more);
}

cl::Kernel stamp_kernel(Test& t) {
  return t.kernel("ext/recorded_stamp.cl", "stamp");
}

void stamp(const Bytes& source, Bytes& target, cl_uint value, const Shape& shape) {
  const auto& [offset, global, local] = shape;
  for (std::size_t z = offset[2]; z < offset[2] + global[2]; ++z) {
    for (std::size_t y = offset[1]; y < offset[1] + global[1]; ++y) {
      for (std::size_t x = offset[0]; x < offset[0] + global[0]; ++x) {
        const std::size_t cell = x + 8 * y + 64 * z;
        target[cell] = 3 * source[cell] + value + 16 * local[0] + 64 * local[2];
      }
    }
  }
}

CommandBuffer::CommandBuffer(Test& test, const cl_properties* properties,
                             cl_command_queue_properties queue_properties)
    : t(test),
      revision(command_buffer_revision(t)),
      queue(command_buffer_queue(t, t.device(), queue_properties)) {
  cl_int status = status_not_written;
  handle = call<void*>("clCreateCommandBufferKHR", cl_uint{1}, &queue(), properties, &status);
  check_call(status, "clCreateCommandBufferKHR");
}

cl_int CommandBuffer::record_kernel(const Slot& slot, cl_kernel kernel, Shape shape) const {
  return record("clCommandNDRangeKernelKHR", slot, kernel, cl_uint{3}, shape.offset.data(),
                shape.global.data(), shape.local.data());
}

SyncPoint CommandBuffer::add_kernel(const cl::Kernel& kernel,
                                    const std::vector<SyncPoint>& after) const {
  SyncPoint point = 0;
  const Slot slot{.command_buffer = handle,
                  .wait_count = cl_uint(after.size()),
                  .wait_list = after.empty() ? nullptr : after.data(),
                  .sync_point = &point};
  check_call(record_kernel(slot, kernel()), "clCommandNDRangeKernelKHR");
  return point;
}

void CommandBuffer::finalize() const {
  check_call(call("clFinalizeCommandBufferKHR", handle), "clFinalizeCommandBufferKHR");
}

cl::Event CommandBuffer::enqueue(const std::vector<cl_event>& after,
                                 cl_command_queue substitute) const {
  cl::Event event;
  const cl_uint count = substitute == nullptr ? 0 : 1;
  check_call(call("clEnqueueCommandBufferKHR", count, count == 0 ? nullptr : &substitute, handle,
                  cl_uint(after.size()), after.empty() ? nullptr : after.data(), &event()),
             "clEnqueueCommandBufferKHR");
  return event;
}

void CommandBuffer::run() const {
  void* const none = nullptr;
  check_call(call("clEnqueueCommandBufferKHR", cl_uint{0}, none, handle, cl_uint{0}, none, none),
             "clEnqueueCommandBufferKHR");
  queue.finish();
}

void CommandBuffer::release() {
  if (handle != nullptr) call("clReleaseCommandBufferKHR", std::exchange(handle, nullptr));
}

Query CommandBuffer::query(const std::string& function, void* object, cl_uint name) const {
  return {function, [=, this](std::size_t room, void* value, std::size_t* size) {
            return call(function, object, name, room, value, size);
          }};
}

}  // namespace utest::ext
