// cl_khr_command_buffer. Its functions changed from revision to revision, and any one release of
// the Khronos headers declares only one of them, so the interface is declared here.
#pragma once

#include <array>

#include "utest/suites/ext/extension.hpp"

namespace utest::ext {

using SyncPoint = cl_uint;
using Triple = std::array<std::size_t, 3>;

inline constexpr cl_int invalid_command_buffer = -1138;
inline constexpr cl_int invalid_sync_point_wait_list = -1139;
inline constexpr cl_device_info required_queue_properties = 0x12AA;
inline constexpr cl_properties flags_property = 0x1293;
inline constexpr const char* mutable_dispatch = "cl_khr_command_buffer_mutable_dispatch";

inline Requirement command_buffers() {
  return needs::extension("cl_khr_command_buffer");
}

/// The N of the device's version 0.9.N. Skips the test if the interface is not known.
cl_uint command_buffer_revision(Test& t);
/// Has the properties that the device requires for command buffers, and `more`.
cl::CommandQueue command_buffer_queue(Test& t, Device& device,
                                      cl_command_queue_properties more = 0);

/// The arguments that all recording functions share.
struct Slot {
  void* command_buffer = nullptr;
  cl_command_queue queue = nullptr;
  const cl_properties* properties = nullptr;
  cl_uint wait_count = 0;
  const SyncPoint* wait_list = nullptr;
  SyncPoint* sync_point = nullptr;
  void** mutable_handle = nullptr;
};

/// Where the kernel of recorded_stamp.cl runs, within a grid of 8 by 8 by 8 bytes.
struct Shape {
  Triple offset{2, 1, 3};
  Triple global{4, 5, 2};
  Triple local{1, 1, 1};
};

inline constexpr std::size_t grid_size = 512;

cl::Kernel stamp_kernel(Test& t);
/// What that kernel does.
void stamp(const Bytes& source, Bytes& target, cl_uint value, const Shape& shape = {});

class CommandBuffer {
 public:
  explicit CommandBuffer(Test& test, const cl_properties* properties = nullptr,
                         cl_command_queue_properties queue_properties = 0);
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;
  ~CommandBuffer() { release(); }

  /// The arguments must have exactly the types of the function's parameters.
  template <class Result = cl_int, class... Arguments>
  Result call(const std::string& function, Arguments... arguments) const {
    using Function = Result(CL_API_CALL*)(Arguments...);
    return reinterpret_cast<Function>(function_address(t, function))(arguments...);
  }

  /// `own` are the arguments that lie between those of the slot.
  template <class... Own>
  cl_int record(const std::string& function, const Slot& s, Own... own) const {
    if (revision < 5 && function != "clCommandNDRangeKernelKHR") {
      return call(function, s.command_buffer, s.queue, own..., s.wait_count, s.wait_list,
                  s.sync_point, s.mutable_handle);
    }
    return call(function, s.command_buffer, s.queue, s.properties, own..., s.wait_count,
                s.wait_list, s.sync_point, s.mutable_handle);
  }
  cl_int record_kernel(const Slot& slot, cl_kernel kernel, Shape shape = {}) const;

  [[nodiscard]] Slot slot() const { return {.command_buffer = handle}; }
  /// Records the kernel with the default shape, and throws unless that succeeds.
  SyncPoint add_kernel(const cl::Kernel& kernel, const std::vector<SyncPoint>& after = {}) const;
  void finalize() const;
  cl::Event enqueue(const std::vector<cl_event>& after = {},
                    cl_command_queue substitute = nullptr) const;
  /// Enqueues without an event, and finishes the queue.
  void run() const;
  void release();
  /// `function` is clGetCommandBufferInfoKHR or clGetMutableCommandInfoKHR.
  [[nodiscard]] Query query(const std::string& function, void* object, cl_uint name) const;

  Test& t;
  cl_uint revision;
  cl::CommandQueue queue;
  void* handle = nullptr;
};

}  // namespace utest::ext
