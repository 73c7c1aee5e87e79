#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "utest/harness/descriptor.hpp"
#include "utest/value.hpp"

namespace utest {

/// A file or pipe to read. Every failure is a SetupError that names it.
class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Unknown for a pipe.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }

  /// Fills `bytes`, unless the input ends first. Returns how many were read.
  std::size_t read(std::span<std::uint8_t> bytes);
  Bytes read_all(std::size_t max_mebibytes);

 private:
  std::string name_;
  Descriptor descriptor_;
  std::optional<std::uint64_t> size_;
};

}  // namespace utest
