// What a file asks for, checked to be whole and consistent.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "utest/capabilities.hpp"
#include "utest/piglit/argument.hpp"

namespace utest::piglit {

using Sizes = std::vector<std::size_t>;

/// One [test] section.
struct Launch {
  int line = 0;
  std::string label{};  ///< Unique in its file.
  std::string kernel_name{};
  bool expect_mismatch = false;
  std::size_t dimensions = 1;
  Sizes global_size{1, 1, 1};
  /// piglit's manual calls NULL the default, but its tester and its files take this one.
  Sizes local_size{1, 1, 1};
  Sizes global_offset{};  ///< Empty for NULL, as `local_size` may be.
  std::vector<KernelArgument> inputs{};
  std::vector<KernelArgument> outputs{};

  [[nodiscard]] std::size_t size_in_bytes() const;
};

struct TestFile {
  std::string path;
  bool is_plain_source = false;  ///< A .cl file without sections.
  int config_line = 1;
  std::string title{};

  std::vector<Requirement> needs{};
  std::vector<std::string> platform_extensions{};
  Version min_c_version{1, 0};
  std::optional<Version> max_c_version{};

  std::string program_name{};  ///< The file that holds the program.
  std::string program{};
  bool program_is_binary = false;
  std::string build_options{};
  bool expect_build_fail = false;

  Launch defaults{};  ///< What [config] says for every [test].
  std::vector<Launch> launches{};
};

/// The argument with this index, or null.
const KernelArgument* find_argument(const std::vector<KernelArgument>& arguments, cl_uint index);

/// Whether the name ends in .cl or .program_test.
bool has_test_extension(const std::filesystem::path& path);

/// Throws SetupError, naming the file and the line.
TestFile read_test_file(const std::filesystem::path& path);

}  // namespace utest::piglit
