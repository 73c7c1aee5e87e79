// One kernel for many overloads, behind a switch: compilers take far longer for each program and
// kernel than for each overload.
#pragma once

#include "utest/builtins/overload.hpp"
#include "utest/test.hpp"

namespace utest::builtins {

/// The work-group size of every launch, since some drivers compile again for each other one.
std::size_t group_size(const Capabilities& device);

/// Writes the kernel's text, an overload at a time.
class KernelWriter {
 public:
  explicit KernelWriter(const Capabilities& device) : device_(device) {}

  void add(const Overload& overload);
  [[nodiscard]] std::string text() const;

 private:
  const Capabilities& device_;
  std::string cases_;
  std::set<std::string_view> extensions_;
  bool uses_local_memory_ = false;
};

/// Where the operands of one launch are.
struct LaunchMemory {
  std::vector<cl_mem> arguments;
  std::vector<cl_mem> results;
  std::array<cl_uint, 2> result_offsets{};  ///< In bytes.
  cl_mem scratch = nullptr;                 ///< What a pointer to global memory points to.
};

/// The bytes of `LaunchMemory::scratch` that so many cases need.
std::size_t scratch_size(const ref::Operation& operation, std::size_t cases);

class BuiltinKernel {
 public:
  BuiltinKernel(Device& device, const cl::Program& program);

  /// Sets the arguments for `calls` calls of the overload, and returns the range to launch.
  [[nodiscard]] Range prepare(const Overload& overload, std::size_t calls,
                              const LaunchMemory& memory) const;
  [[nodiscard]] const cl::Kernel& handle() const { return kernel_; }

 private:
  cl::Kernel kernel_;
  std::size_t group_size_;
};

}  // namespace utest::builtins
