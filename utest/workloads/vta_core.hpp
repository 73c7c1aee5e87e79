// A tensor accelerator as a kernel: made from a binary, with one arena bound to six arguments.
#pragma once

#include "reference/vta/job.hpp"
#include "utest/launch.hpp"

namespace utest {

std::vector<Requirement> vta_core_needs();
Source vta_core_source();

class VtaCore {
 public:
  VtaCore(Device& device, std::size_t arena_size);

  void write(std::size_t offset, ref::ByteView bytes);
  [[nodiscard]] Bytes read(ref::vta::Region region) const;
  /// The simulator must have accepted the program, since the kernel checks nothing.
  Profile run(ref::vta::Program program);

  /// Writes each of the job's regions to its offset, over a filled arena.
  void load(const ref::vta::Job& job);

  [[nodiscard]] const cl::Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const cl::Buffer& arena() const { return arena_.handle(); }

 private:
  Device& device_;
  cl::Kernel kernel_;
  cl::CommandQueue queue_;
  RawBuffer arena_;
};

}  // namespace utest
