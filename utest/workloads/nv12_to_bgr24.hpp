// Colour conversion with blocking transfers, each step timed by its event.
#pragma once

#include "reference/nv12.hpp"
#include "utest/launch.hpp"
#include "utest/workloads/subjects.hpp"

namespace utest {

struct Nv12Profiles {
  Profile upload;
  Profile kernel;
  Profile download;
};

class Nv12Converter {
 public:
  enum class Groups { tiles, left_to_driver };

  /// The width is even.
  Nv12Converter(Device& device, ref::Size size, Groups groups = Groups::tiles);

  Nv12Profiles convert(ref::ByteView nv12, std::span<std::uint8_t> bgr);

 private:
  Device& device_;
  ref::Size size_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  Range range_;
  RawBuffer input_;
  RawBuffer output_;
};

/// A work-group of 16x16 items, or the largest like it that the kernel may have.
cl::NDRange tile_for(const Device& device, const cl::Kernel& kernel);

}  // namespace utest
