// Host memory for a driver to read or write, between guard bytes.
#pragma once

#include <span>

#include "utest/test.hpp"

namespace utest {

class HostBytes {
 public:
  /// The bytes start `misalignment` past a page boundary.
  HostBytes(std::size_t size, std::uint8_t fill, std::size_t misalignment = 0);
  explicit HostBytes(std::span<const std::uint8_t> content, std::size_t misalignment = 0);
  HostBytes(const HostBytes&) = delete;
  HostBytes& operator=(const HostBytes&) = delete;
  HostBytes(HostBytes&&) = default;
  HostBytes& operator=(HostBytes&&) = default;
  ~HostBytes() = default;

  [[nodiscard]] std::uint8_t* data() const { return bytes_.data(); }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::span<std::uint8_t> span() const { return bytes_; }
  [[nodiscard]] Bytes copy() const { return {bytes_.begin(), bytes_.end()}; }

  bool expect_guards(Test& t, Location where = Location::here()) const;
  /// Checks the guards too.
  bool expect_equal(Test& t, std::span<const std::uint8_t> expected, const Subject& subject,
                    Location where = Location::here()) const;

 private:
  Bytes storage_;
  std::span<std::uint8_t> bytes_;
};

}  // namespace utest
