#include "utest/repro/backtrace.hpp"

#include <execinfo.h>

#include <array>
#include <csignal>

#include "utest/harness/descriptor.hpp"

namespace utest::repro {
namespace {

int backtrace_file = -1;
std::array<void*, 64> frames;

void on_crash(int signal) {
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), backtrace_file);
  raise(signal);
}

}  // namespace

void write_backtrace_on_crash(const std::filesystem::path& file) {
  backtrace_file = checked(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), "open");
  backtrace(frames.data(), 1);  // The first call loads a library, which a handler must not do.

  static std::array<char, 1 << 16> spare_stack;  // The crash may be an overflow of the usual one.
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGFPE}) {
    struct sigaction earlier {};
    sigaction(signal, nullptr, &earlier);
    // CPU drivers handle a kernel's division by zero.
    if (signal != SIGFPE || earlier.sa_handler == SIG_DFL) sigaction(signal, &action, nullptr);
  }
}

}  // namespace utest::repro
