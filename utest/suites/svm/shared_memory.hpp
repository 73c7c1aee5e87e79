// The kinds of shared virtual memory, and an allocation that the host reaches as its kind demands.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "utest/host_bytes.hpp"
#include "utest/test.hpp"

namespace utest::svm {

using Words = std::vector<cl_uint>;

struct Sharing {
  const char* name;
  const char* need;  ///< Completes the sentence "needs …".
  cl_device_svm_capabilities capabilities;
  std::optional<cl_svm_mem_flags> flags;  ///< For clSVMAlloc; none for the host's own memory.

  [[nodiscard]] bool needs_mapping() const { return flags == 0; }
};

inline constexpr Sharing coarse{"coarse", "coarse-grained SVM", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                                0};
inline constexpr Sharing fine{"fine", "fine-grained SVM buffers", CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
                              CL_MEM_SVM_FINE_GRAIN_BUFFER};
inline constexpr Sharing atomics{"atomics", "SVM atomics",
                                 CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS,
                                 CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS};
inline constexpr Sharing system_wide{"system", "fine-grained system SVM",
                                     CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, std::nullopt};
/// Memory that only copies may use.
inline constexpr Sharing host_only{"host", "coarse-grained SVM", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                                   std::nullopt};

inline constexpr std::array allocated_sharings{coarse, fine, atomics};
inline constexpr std::array all_sharings{coarse, fine, atomics, system_wide};

/// Throws Skip unless the device offers it.
void require_sharing(const Device& device, const Sharing& sharing);
/// Throws Skip if the device offers it.
void require_no_sharing(const Device& device, const Sharing& sharing);

inline std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// The batch of the tests that use `svm_kernel`.
inline constexpr const char* kernel_batch = "svm";
cl::Kernel svm_kernel(Test& t, const std::string& name, const std::string& options = {});
void set_pointer(const cl::Kernel& kernel, cl_uint index, const void* pointer);
/// Enqueues `items` work-items in groups of one, and does not wait.
cl::Event enqueue(Test& t, const cl::Kernel& kernel, std::size_t items,
                  const std::vector<cl::Event>& wait_list = {});

class SharedMemory {
 public:
  /// Throws Skip if the device lacks that sharing. The content is undefined.
  SharedMemory(Device& device, const Sharing& sharing, std::size_t size,
               cl_svm_mem_flags access = 0, cl_uint alignment = 0);
  /// Starts with random bytes, which `model` holds too.
  SharedMemory(Test& t, const Sharing& sharing, std::size_t size);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  /// Finishes the device's queue first.
  ~SharedMemory();

  template <class T = std::uint8_t>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(pointer_);
  }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// These two bracket the host's use of the memory. Both finish the queue.
  void acquire(cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE) const;
  void hand_back() const;

  template <class Container>
  void write(const Container& values) const {
    write_bytes(std::as_bytes(std::span(values)));
  }
  template <class T = std::uint8_t>
  [[nodiscard]] std::vector<T> read() const {
    acquire(CL_MAP_READ);
    std::vector<T> values(data<T>(), data<T>() + size_ / sizeof(T));
    hand_back();
    return values;
  }

  /// Compares the whole allocation with `model`.
  bool expect_model(Test& t, const std::string& subject, Location where = Location::here()) const;

  /// For memory that something else will free.
  void* disown();

  Bytes model;

 private:
  void write_bytes(std::span<const std::byte> bytes) const;

  Device& device_;
  Sharing sharing_;
  std::size_t size_;
  std::optional<HostBytes> host_bytes_;
  void* pointer_ = nullptr;
};

}  // namespace utest::svm
