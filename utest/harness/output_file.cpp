#include "utest/harness/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <random>

#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"

namespace utest {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat existing {};
  const bool exists = stat(path.c_str(), &existing) == 0;
  // /dev/stdout may lead to a regular file, which must stay the one that the shell opened.
  const bool is_standard_output = path == "-" || path == "/dev/stdout";
  if (is_standard_output || (exists && !S_ISREG(existing.st_mode))) {
    descriptor_ = Descriptor(is_standard_output ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    check(descriptor_.get() >= 0);
    descriptor_.widen_if_pipe();
    return;
  }

  check(!exists || access(path.c_str(), W_OK) == 0);
  target_ = exists ? fs::canonical(path) : fs::path(path);  // A link stays a link.
  const std::string temporary =
      fmt::format("{}.partial-{:08x}", target_.string(), std::random_device()());
  descriptor_ = Descriptor(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  check(descriptor_.get() >= 0);
  temporary_ = temporary;
  if (exists) fchmod(descriptor_.get(), existing.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
  check(descriptor_.write_all(bytes));
}

void OutputFile::write(std::string_view text) {
  write(bytes_of(text));
}

void OutputFile::commit() {
  if (temporary_.empty()) return;
  // Only a file that replaces another is worth the wait: a power cut must not lose both.
  if (fs::exists(target_)) check(fdatasync(descriptor_.get()) == 0);
  check(rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

std::string OutputFile::keep_unfinished() {
  if (!temporary_.empty() && fs::exists(target_)) return std::exchange(temporary_, "");
  commit();
  return name_;
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) throw SetupError(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

void write_file(const fs::path& path, std::span<const std::uint8_t> bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_file(const fs::path& path, std::string_view text) {
  write_file(path, bytes_of(text));
}

}  // namespace utest
