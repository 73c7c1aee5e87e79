// Many overloads share a kernel, behind a switch, and many kernels a program: compilers take far
// longer for each program and kernel than for each overload.
#pragma once

#include "utest/builtins/overload.hpp"
#include "utest/test.hpp"

namespace utest::builtins {

/// The work-group size of every launch, since some drivers compile again for each other one.
std::size_t group_size(const Capabilities& device);

struct KernelCase {
  std::string kernel;
  std::uint32_t number = 0;
};

/// Where in a program each of a built-in's overloads is.
using Placement = std::vector<KernelCase>;

/// Writes a program's text, a built-in at a time.
class ProgramWriter {
 public:
  explicit ProgramWriter(const Capabilities& device) : device_(device) {}

  /// A built-in with `much_code` gets smaller kernels, of its own.
  Placement add(std::span<const Overload> overloads, bool much_code);
  [[nodiscard]] std::string text() const;

 private:
  struct Kernel {
    std::string name;
    std::string cases{};
    std::uint32_t count = 0;
    bool uses_local_memory = false;
  };

  void add_case(const Overload& overload);
  [[nodiscard]] std::string text_of(const Kernel& kernel) const;

  const Capabilities& device_;
  std::vector<Kernel> kernels_;
  std::set<std::string_view> extensions_;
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
  BuiltinKernel(Device& device, const cl::Program& program, Placement placement);

  /// Sets the arguments for `calls` calls of the overload, and returns the range to launch.
  [[nodiscard]] Range prepare(const Overload& overload, std::size_t calls,
                              const LaunchMemory& memory) const;
  [[nodiscard]] const cl::Kernel& handle(const Overload& overload) const {
    return kernels_.at(placement_[overload.number].kernel);
  }

 private:
  Placement placement_;
  std::map<std::string, cl::Kernel> kernels_;
  std::size_t group_size_;
};

}  // namespace utest::builtins
