#pragma once

#include <span>

#include "utest/device.hpp"

namespace utest {

/// Host memory that the driver allocated, which a GPU can reach without a copy in between.
class HostMemory {
 public:
  HostMemory(Device& device, std::size_t size);
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;
  ~HostMemory();

  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::span<std::uint8_t> bytes_;
};

}  // namespace utest
