#include "utest/harness/kernel_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <vector>

#include "utest/embed.hpp"
#include "utest/harness/digest.hpp"
#include "utest/harness/kernel_includes.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/program.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

struct EmbeddedFile {
  std::string_view origin;
  std::string_view path;
  std::string_view text;

  [[nodiscard]] std::string name() const { return fs::path(origin) / path; }
  [[nodiscard]] Source source() const { return {.name = name(), .text = std::string(text)}; }
};

std::vector<EmbeddedFile>& embedded_files() {
  static std::vector<EmbeddedFile> files;
  return files;
}

std::string_view test_origin;
fs::path scratch_folder;

/// How well a file answers to a name. The lowest rank wins, and a file without one is no answer.
std::optional<std::pair<int, bool>> rank_of(const EmbeddedFile& file, std::string_view name) {
  enum Nearness { same_folder, other_folder, built_in };
  const bool is_partial = file.path != name;
  if (!file.path.ends_with(name)) return std::nullopt;
  if (is_partial && file.path[file.path.size() - name.size() - 1] != '/') return std::nullopt;
  if (file.origin == test_origin) return {{same_folder, is_partial}};
  if (test_origin.empty()) return std::nullopt;
  return {{file.origin.empty() ? built_in : other_folder, is_partial}};
}

/// Null if there is no such file.
const EmbeddedFile* find_embedded(std::string_view name) {
  const EmbeddedFile* best = nullptr;
  const EmbeddedFile* rival = nullptr;
  for (const EmbeddedFile& file : embedded_files()) {
    const auto rank = rank_of(file, name);
    if (!rank) continue;
    if (best == nullptr || rank < rank_of(*best, name)) {
      best = &file;
      rival = nullptr;
    } else if (rank == rank_of(*best, name)) {
      rival = &file;
    }
  }
  if (rival != nullptr) {
    throw SetupError(
        fmt::format("the kernel file {} could be {} or {}", name, best->name(), rival->name()));
  }
  return best;
}

std::optional<fs::path> find_override(std::string_view name, const EmbeddedFile* embedded) {
  const std::optional<fs::path> folder = kernel_override_folder();
  if (!folder) return std::nullopt;
  // The folder may mirror kernels/, or be flat like Beignet's.
  const fs::path relative = embedded != nullptr ? embedded->path : name;
  for (const fs::path& path : {*folder / relative, *folder / relative.filename()}) {
    if (fs::exists(path)) return path;
  }
  return std::nullopt;
}

std::optional<Source> find_source(std::string_view name) {
  const EmbeddedFile* embedded = find_embedded(name);
  if (const std::optional<fs::path> path = find_override(name, embedded))
    return Source{.name = *path, .text = read_text_file(*path)};
  if (embedded == nullptr) return std::nullopt;
  return embedded->source();
}

/// Looks beside the includer, and then wherever a kernel file of that name would be.
std::optional<Source> find_header(const std::string& includer, const std::string& name) {
  const fs::path beside = (fs::path(includer).parent_path() / name).lexically_normal();
  bool is_includer_embedded = false;
  const EmbeddedFile* neighbour = nullptr;
  for (const EmbeddedFile& file : embedded_files()) {
    is_includer_embedded = is_includer_embedded || file.name() == includer;
    if (file.name() == beside) neighbour = &file;
  }
  if (!is_includer_embedded && fs::exists(beside))
    return Source{.name = beside, .text = read_text_file(beside)};
  if (neighbour == nullptr) return find_source(name);
  if (const std::optional<fs::path> path = find_override(name, neighbour))
    return Source{.name = *path, .text = read_text_file(*path)};
  return neighbour->source();
}

/// Writes out all that came from one folder, since a test may pass that folder to -I.
fs::path extract(std::string_view origin) {
  fs::path folder = scratch_folder / fmt::format("kernels-{}-{:x}", getpid(), digest_of(origin));
  if (!fs::create_directory(folder)) return folder;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.origin != origin) continue;
    const fs::path path = folder / file.path;
    fs::create_directories(path.parent_path());
    write_file(path, file.text);
  }
  return folder;
}

}  // namespace

EmbedKernel::EmbedKernel(std::string_view origin, std::string_view path, std::string_view text) {
  embedded_files().push_back({origin, path, text});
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

void set_kernel_origin(std::string_view origin) {
  test_origin = origin;
}

void set_kernel_scratch(const fs::path& folder) {
  scratch_folder = folder;
}

fs::path kernel_file_on_disk(std::string_view file) {
  const EmbeddedFile* embedded = find_embedded(file);
  if (const std::optional<fs::path> path = find_override(file, embedded)) return *path;
  if (embedded == nullptr) return extract(test_origin) / file;
  return extract(embedded->origin) / embedded->path;
}

Source load_source(std::string_view file, std::string options) {
  std::optional<Source> source = find_source(file);
  if (!source) {
    throw SetupError(fmt::format("no kernel file {} is built in or in OCL_KERNEL_PATH", file));
  }
  source->text = with_headers(*source, find_header);
  source->options = std::move(options);
  return *source;
}

}  // namespace utest
