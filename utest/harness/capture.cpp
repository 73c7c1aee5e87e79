#include <fcntl.h>
#include <sys/mman.h>

#include <cstdio>

#include "utest/harness/descriptor.hpp"
#include "utest/harness/evidence.hpp"
#include "utest/test.hpp"

namespace utest {
namespace {

/// Sends standard output elsewhere while it lives.
class Redirection {
 public:
  explicit Redirection(const Descriptor& target)
      : original_(checked(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "fcntl")) {
    std::fflush(stdout);
    checked(dup2(target.get(), STDOUT_FILENO), "dup2");
  }
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection() {
    std::fflush(stdout);
    std::clearerr(stdout);
    dup2(original_.get(), STDOUT_FILENO);
  }

 private:
  Descriptor original_;
};

}  // namespace

std::string Test::capture_output(const std::function<void()>& body) {
  // The file cannot grow, so a flood of output fails to write instead of filling memory.
  constexpr off_t max_size = 16 << 20;
  const Descriptor file(checked(memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd"));
  checked(ftruncate(file.get(), max_size), "ftruncate");
  checked(fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW), "fcntl");
  // Linux locks the offset only of a file that was opened by name. Without that lock, a driver's
  // threads would overwrite each other's output.
  const std::string name = "/proc/self/fd/" + std::to_string(file.get());
  const Descriptor writer(checked(open(name.c_str(), O_WRONLY | O_CLOEXEC), "open"));
  {
    const Redirection redirection(writer);
    if (evidence::listener != nullptr) evidence::listener->capture_begins();
    body();
    if (evidence::listener != nullptr) evidence::listener->capture_ends();
  }
  std::string text(checked(lseek(writer.get(), 0, SEEK_CUR), "lseek"), '\0');
  checked(pread(file.get(), text.data(), text.size(), 0), "pread");
  return text;
}

}  // namespace utest
