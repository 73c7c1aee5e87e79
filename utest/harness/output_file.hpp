#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "utest/harness/descriptor.hpp"

namespace utest {

/// A file that appears whole or not at all, or else a pipe or device, which is written directly.
/// Every failure is a SetupError that names it.
class OutputFile {
 public:
  /// "-" is standard output.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without a commit, the path keeps what it held before.
  ~OutputFile();

  void write(std::span<const std::uint8_t> bytes);
  void write(std::string_view text);
  void commit();

  /// Saves an unfinished result without replacing a file. Returns where it is.
  std::string keep_unfinished();
  /// Where the data waits for the commit; empty for a pipe or device.
  [[nodiscard]] const std::string& temporary_path() const { return temporary_; }

 private:
  void check(bool succeeded) const;

  std::string name_;
  std::filesystem::path target_;
  std::string temporary_;
  Descriptor descriptor_;
};

void write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace utest
