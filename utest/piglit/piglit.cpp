#include "utest/piglit/piglit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/piglit/names.hpp"
#include "utest/piglit/run.hpp"

namespace utest::piglit {
namespace {

namespace fs = std::filesystem;

/// A test that allocates more runs alone.
constexpr std::size_t max_shared_bytes = std::size_t{64} << 20;

/// Editors and archivers leave hidden files, and piglit keeps two blank forms among its tests.
bool is_passed_over(const fs::path& path) {
  return path.filename().string().starts_with('.') || path.stem() == "template_program";
}

std::vector<TestFile> read_folder(const fs::path& folder) {
  std::set<fs::path> paths;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (is_passed_over(entry->path())) {
      entry.disable_recursion_pending();
    } else if (has_test_extension(entry->path()) && !entry->is_directory()) {
      paths.insert(entry->path());
    }
  }
  std::vector<TestFile> files;
  for (const fs::path& path : paths) {
    if (!fs::is_regular_file(path)) throw SetupError(path.string() + " is no regular file");
    TestFile file = read_test_file(path);
    // Plain source is likely part of another test, and need not build alone.
    if (!file.is_plain_source) files.push_back(std::move(file));
  }
  if (files.empty()) {
    throw SetupError(fmt::format("{} has no .program_test file, and no .cl file with a [config]",
                                 folder.string()));
  }
  return files;
}

std::vector<TestFile> read_path(const fs::path& path) {
  if (fs::is_directory(path)) return read_folder(path);
  if (!fs::exists(path)) throw SetupError("there is no file or folder " + path.string());
  // Every worker reads it again, which rules out a pipe.
  if (!fs::is_regular_file(path) || !has_test_extension(path)) {
    throw SetupError(path.string() + " is neither a folder nor a .cl or .program_test file");
  }
  TestFile file = read_test_file(path);
  if (trimmed(file.program).empty()) throw SetupError(path.string() + ":1: the file is empty");
  return {std::move(file)};
}

/// Each file once, however many of the paths lead to it.
std::vector<TestFile> read_paths(const std::vector<std::string>& paths) {
  std::vector<TestFile> files;
  std::set<fs::path> seen;
  try {
    for (const std::string& path : paths) {
      for (TestFile& file : read_path(path)) {
        if (seen.insert(fs::canonical(file.path)).second) files.push_back(std::move(file));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw SetupError(
        fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
  }
  return files;
}

void register_file(std::string name, const std::shared_ptr<const TestFile>& file) {
  const auto is_large = [](const Launch& launch) {
    return launch.size_in_bytes() > max_shared_bytes;
  };
  const std::string title = file->title.empty() ? "" : ": " + file->title;
  register_test({.name = std::move(name),
                 .rule = fmt::format("The driver does what {} expects{}", file->path, title),
                 .needs = file->needs,
                 .exclusive = std::ranges::any_of(file->launches, is_large)},
                [file](Test& t) { run_file(t, *file); }, {file->path.c_str(), file->config_line});
}

}  // namespace

void register_tests(const std::vector<std::string>& paths) {
  std::vector<TestFile> files = read_paths(paths);
  std::vector<fs::path> file_paths;
  for (const TestFile& file : files)
    file_paths.emplace_back(file.path);
  const std::vector<std::string> names = test_names(file_paths);
  for (std::size_t i = 0; i < files.size(); ++i)
    register_file(names[i], std::make_shared<const TestFile>(std::move(files[i])));
}

}  // namespace utest::piglit
