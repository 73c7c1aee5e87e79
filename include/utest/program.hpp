// Kernel source, and the programs made from it.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "utest/opencl.hpp"

namespace utest {

class Device;

/// Everything that decides what a program is.
struct Source {
  std::string name{};  ///< For messages: the file, or the batch that generated the text.
  std::string text{};
  std::string options{};
  bool via_binary = false;  ///< Build, fetch the binary, release the program, and load that.

  bool operator==(const Source&) const = default;
};

/// Reads a file under kernels/, such as "workload/convolve.cl". The folder may be left out where
/// the name is unique. A file in the folder that OCL_KERNEL_PATH names wins over the embedded one.
Source load_source(std::string_view file, std::string options = {});

Bytes binary_of(const cl::Program& program);

/// Creates a program that has yet to be built.
cl::Program program_from_binary(Device& device, std::span<const std::uint8_t> binary);

}  // namespace utest
