// Running a kernel, and reading an event.
#pragma once

#include <initializer_list>
#include <type_traits>
#include <vector>

#include "utest/memory.hpp"

namespace utest {

struct Range {
  cl::NDRange global{};
  cl::NDRange local{};  ///< Left to the driver if empty.
  cl::NDRange offset{};
};

/// A kernel argument: a Buffer or Image, an opencl.hpp object, `cl::Local(bytes)` or plain data.
class Argument {
 public:
  Argument(Memory& memory);
  Argument(const cl::Memory& memory);
  Argument(const cl::Sampler& sampler);
  Argument(cl::LocalSpaceArg local) : size_(local.size_) {}

  template <class T>
  requires std::is_trivially_copyable_v<T> Argument(const T& value) : Argument(&value, sizeof(T)) {}

  void bind(const cl::Kernel& kernel, cl_uint index) const;
  [[nodiscard]] Memory* memory() const { return memory_; }

 private:
  Argument(const void* value, std::size_t size);

  std::size_t size_ = 0;
  Bytes value_;
  Memory* memory_ = nullptr;
};

void set_arguments(const cl::Kernel& kernel, std::initializer_list<Argument> arguments,
                   cl_uint first_index = 0);

/// Sets the arguments, poisons the outputs, runs the kernel to its end and checks the guards.
cl::Event launch(Device& device, const cl::CommandQueue& queue, const cl::Kernel& kernel,
                 const Range& range, std::initializer_list<Argument> arguments);

/// Waits, and throws unless every event ended as CL_COMPLETE.
void wait_for(const std::vector<cl::Event>& events);

/// A finished command's time stamps, in nanoseconds.
struct Profile {
  cl_ulong queued = 0;
  cl_ulong submit = 0;
  cl_ulong start = 0;
  cl_ulong end = 0;

  [[nodiscard]] double seconds() const {
    return end > start ? static_cast<double>(end - start) * 1e-9 : 0;
  }
};

Profile profile_of(const cl::Event& event);

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace utest
