// cl_intel_unified_shared_memory: the kinds of allocation, and one that frees itself.
#pragma once

#include <array>

#include "utest/suites/ext/extension.hpp"

namespace utest::ext::usm {

inline constexpr const char* extension = "cl_intel_unified_shared_memory";

struct Kind {
  const char* name;
  const char* allocator;
  cl_unified_shared_memory_type_intel type;
  cl_device_info capabilities;
  cl_kernel_exec_info indirect_access;
  bool has_device;
};

inline constexpr Kind host{.name = "host",
                           .allocator = "clHostMemAllocINTEL",
                           .type = CL_MEM_TYPE_HOST_INTEL,
                           .capabilities = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
                           .indirect_access = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                           .has_device = false};
inline constexpr Kind device{.name = "device",
                             .allocator = "clDeviceMemAllocINTEL",
                             .type = CL_MEM_TYPE_DEVICE_INTEL,
                             .capabilities = CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
                             .indirect_access = CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                             .has_device = true};
inline constexpr Kind shared{.name = "shared",
                             .allocator = "clSharedMemAllocINTEL",
                             .type = CL_MEM_TYPE_SHARED_INTEL,
                             .capabilities = CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
                             .indirect_access = CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
                             .has_device = true};
inline constexpr Kind cross_device{
    .name = "cross_device",
    .allocator = "clSharedMemAllocINTEL",
    .type = CL_MEM_TYPE_SHARED_INTEL,
    .capabilities = CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
    .indirect_access = CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
    .has_device = false};
inline constexpr std::array kinds{host, device, shared, cross_device};

/// Throws Skip unless the device can access this kind.
void need_kind(Test& t, const Kind& kind);

TestInfo about(const std::string& name, const std::string& rule);

/// The arguments of the three allocating functions.
struct Request {
  Request(Test& test, const Kind& of_kind, std::size_t bytes);
  void* allocate(cl_int* status) const;

  Test& t;
  Kind kind;
  cl_context context;
  cl_device_id device;
  std::vector<cl_mem_properties_intel> properties;  ///< Passed as NULL if empty.
  std::size_t size;
  cl_uint alignment = 0;
};

class Allocation {
 public:
  explicit Allocation(const Request& request);
  /// Filled with random bytes.
  Allocation(Test& t, const Kind& kind, std::size_t size);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  /// Both use the pointer itself where the host may, and else a copy.
  void write(const Bytes& bytes);
  [[nodiscard]] Bytes read() const;
  bool expect_model(const Subject& subject, Location where = Location::here()) const;

  std::uint8_t* pointer = nullptr;  ///< A test that frees it sets this to NULL.
  Bytes model;                      ///< What was last written, for a test to keep up to date.

 private:
  void copy(void* to, const void* from) const;

  Request request_;
  clMemFreeINTEL_fn free_;
};

}  // namespace utest::ext::usm
