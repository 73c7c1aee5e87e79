#include "utest/runner/interruption.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace utest::interruption {
namespace {

std::atomic<int> caught_signal = 0;

void remember(int signal) {
  int none = 0;
  caught_signal.compare_exchange_strong(none, signal);
}

void do_nothing(int /*signal*/) {}

}  // namespace

void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = remember;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
  // A write past the limit on a file's size then fails, and is reported like a full disk.
  std::signal(SIGXFSZ, do_nothing);
  // If the parent ignored this one, no worker's status could be read.
  std::signal(SIGCHLD, SIG_DFL);
}

bool requested() {
  return caught_signal != 0;
}

void pass_on() {
  if (!requested()) return;
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
}

}  // namespace utest::interruption
