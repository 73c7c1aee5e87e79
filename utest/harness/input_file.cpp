#include "utest/harness/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "utest/harness/setup_error.hpp"

namespace utest {
namespace {

SetupError unreadable(const std::string& name, std::string_view cause) {
  return SetupError{fmt::format("cannot read {}: {}", name, cause)};
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat about {};
  if (descriptor_.get() < 0 || fstat(descriptor_.get(), &about) != 0) {
    throw unreadable(name_, std::strerror(errno));
  }
  if (S_ISDIR(about.st_mode)) throw unreadable(name_, "it is a folder");
  if (S_ISREG(about.st_mode)) size_ = about.st_size - lseek(descriptor_.get(), 0, SEEK_CUR);
  descriptor_.widen_if_pipe();
}

std::size_t InputFile::read(std::span<std::uint8_t> bytes) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = ::read(descriptor_.get(), bytes.data() + done, bytes.size() - done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw unreadable(name_, std::strerror(errno));
    if (count > 0) done += count;
  }
  return done;
}

Bytes InputFile::read_all(std::size_t max_mebibytes) {
  const auto check_size = [&](std::uint64_t size) {
    if (size <= max_mebibytes << 20) return;
    throw unreadable(name_, fmt::format("it is larger than {} MiB", max_mebibytes));
  };
  check_size(size_.value_or(0));

  constexpr std::size_t block_size = 1 << 16;
  Bytes content;
  content.reserve(size_.value_or(0) + block_size);
  for (std::size_t count = block_size; count == block_size;) {
    content.resize(content.size() + block_size);
    count = read(std::span(content).last(block_size));
    content.resize(content.size() - block_size + count);
    check_size(content.size());
  }
  return content;
}

}  // namespace utest
