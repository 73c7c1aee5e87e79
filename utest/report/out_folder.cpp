#include "utest/report/out_folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <fstream>

#include "utest/harness/output_file.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/documents.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) return;
  throw SetupError(fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
}

}  // namespace

OutFolder::OutFolder(fs::path path) : path_(std::move(path)) {
  make_folder(path_);
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw SetupError(
        fmt::format("another run is writing to {}. Give each run its own --out", path_.string()));
  }
}

fs::path OutFolder::start_afresh() {
  fs::path earlier;
  for (const std::string_view name : {results_file_name, junit_file_name, html_file_name,
                                      attachments_folder_name, reproducers_folder_name}) {
    if (!fs::exists(fs::symlink_status(path_ / name))) continue;
    for (int number = 1; earlier.empty(); ++number) {
      const fs::path candidate = path_ / earlier_folder_name / std::to_string(number);
      if (!fs::exists(candidate)) earlier = candidate;
    }
    make_folder(earlier);
    fs::rename(path_ / name, earlier / name);
  }
  open_results();
  return earlier;
}

void OutFolder::start_appending(std::uintmax_t intact_size) {
  open_results();
  check(ftruncate(results_.get(), static_cast<off_t>(intact_size)) == 0);
  char last = '\n';
  if (intact_size != 0)
    check(pread(results_.get(), &last, 1, static_cast<off_t>(intact_size) - 1) == 1);
  if (last != '\n') append("\n");
  // They describe the run as it stood, and would mislead if this one dies too.
  fs::remove(path_ / junit_file_name);
  fs::remove(path_ / html_file_name);
}

void OutFolder::open_results() {
  results_ =
      Descriptor(open(results_path().c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  check(results_.get() >= 0);
  fsync(lock_.get());  // The file's name must outlive a power cut too.
}

void OutFolder::append(const std::string& line, Durability durability) {
  check(results_.write_all(bytes_of(line)));
  // A disk takes milliseconds to confirm a write, which is longer than many tests take.
  constexpr std::chrono::milliseconds sync_interval{50};
  if (durability == Durability::now ||
      std::chrono::steady_clock::now() - last_sync_ > sync_interval) {
    check(fdatasync(results_.get()) == 0);
    last_sync_ = std::chrono::steady_clock::now();
  }
}

std::string OutFolder::save(const TestRecord& test, const Attachment& file,
                            std::string_view subfolder) const {
  const fs::path relative =
      fs::path(subfolder) / test.device / test.name / fs::path(file.file_name).filename();
  make_folder(path_ / relative.parent_path());
  write_file(path_ / relative, file.content);
  return relative;
}

void OutFolder::check(bool succeeded) const {
  if (succeeded) return;
  throw SetupError(
      fmt::format("cannot write {}: {}", results_path().string(), std::strerror(errno)));
}

}  // namespace utest
