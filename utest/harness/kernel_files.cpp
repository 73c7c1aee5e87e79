#include "utest/harness/kernel_files.hpp"

#include <fmt/format.h>

#include <map>

#include "utest/embed.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/program.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

std::multimap<std::string_view, std::string_view>& embedded_files() {
  static std::multimap<std::string_view, std::string_view> files;
  return files;
}

std::optional<Source> find_embedded(std::string_view file) {
  std::optional<Source> found;
  const bool is_whole_path = embedded_files().contains(file);
  for (const auto& [path, text] : embedded_files()) {
    if (is_whole_path ? path != file : !path.ends_with(fmt::format("/{}", file))) continue;
    if (found) {
      throw SetupError(
          fmt::format("the kernel file {} could be {} or {}", file, found->name, path));
    }
    found = Source{.name = std::string(path), .text = std::string(text)};
  }
  return found;
}

}  // namespace

EmbedKernel::EmbedKernel(std::string_view path, std::string_view text) {
  embedded_files().emplace(path, text);
}

std::optional<fs::path> kernel_override_folder() {
  const char* folder = std::getenv("OCL_KERNEL_PATH");
  if (folder == nullptr || *folder == 0) return std::nullopt;
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) {
    throw SetupError(fmt::format(
        "OCL_KERNEL_PATH is {}, which is no folder. Unset it to use the built-in kernels", folder));
  }
  return folder;
}

Source load_source(std::string_view file, std::string options) {
  std::optional<Source> source = find_embedded(file);
  if (const std::optional<fs::path> folder = kernel_override_folder()) {
    // The folder may mirror kernels/, or be flat like Beignet's.
    const fs::path relative = source ? source->name : file;
    for (const fs::path& path : {*folder / relative, *folder / relative.filename()}) {
      if (fs::exists(path)) return {path, read_text_file(path), std::move(options)};
    }
  }
  if (!source) {
    throw SetupError(fmt::format("no kernel file {} is built in or in OCL_KERNEL_PATH", file));
  }
  source->options = std::move(options);
  return *source;
}

}  // namespace utest
