#pragma once

#include <span>

#include "utest/device.hpp"

namespace utest {

/// Host memory that the driver allocated, which a GPU can reach without a copy in between.
class HostFrame {
 public:
  HostFrame(Device& device, std::size_t size);
  HostFrame(const HostFrame&) = delete;
  HostFrame& operator=(const HostFrame&) = delete;
  ~HostFrame();

  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::span<std::uint8_t> bytes_;
};

}  // namespace utest
