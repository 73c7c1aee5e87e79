// The folder that --out names.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "utest/harness/descriptor.hpp"
#include "utest/report/results_file.hpp"

namespace utest {

inline constexpr std::string_view attachments_folder_name = "attachments";
inline constexpr std::string_view reproducers_folder_name = "repro";
inline constexpr std::string_view earlier_folder_name = "earlier";

/// Every failure, a full disk too, is a SetupError.
class OutFolder {
 public:
  /// Makes the folder if need be, and keeps other runs out of it. Nothing in it is changed yet.
  explicit OutFolder(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path results_path() const { return path_ / results_file_name; }

  /// Moves what an earlier run wrote into a folder of its own, and returns that, or nothing.
  std::filesystem::path start_afresh();
  /// Goes on with the results that are there, after their first `intact_size` bytes.
  void start_appending(std::uintmax_t intact_size);

  enum class Durability { soon, now };
  void append(const std::string& line, Durability durability = Durability::soon);

  /// Returns its path below the folder.
  std::string save(const TestRecord& test, const Attachment& file,
                   std::string_view subfolder = attachments_folder_name) const;
  [[nodiscard]] std::filesystem::path reproducer_folder(const TestRecord& test) const {
    return path_ / reproducers_folder_name / test.device / test.name;
  }

 private:
  void open_results();
  void check(bool succeeded) const;

  std::filesystem::path path_;
  Descriptor lock_;
  Descriptor results_;
  std::chrono::steady_clock::time_point last_sync_;
};

}  // namespace utest
