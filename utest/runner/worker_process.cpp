#include "utest/runner/worker_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

#include "utest/harness/setup_error.hpp"
#include "utest/runner/protocol.hpp"

namespace utest {
namespace {

using namespace std::chrono_literals;

/// A copy that cannot collide with the numbers that the worker's descriptors get.
Descriptor out_of_the_way(const Descriptor& original) {
  return Descriptor(checked(fcntl(original.get(), F_DUPFD_CLOEXEC, 10), "fcntl"));
}

pid_t spawn_worker(const Descriptor& output, const Descriptor& socket, const Descriptor& call) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket.get(), worker_socket);
  posix_spawn_file_actions_adddup2(&actions, call.get(), worker_current_call);

  // In a group of its own, Ctrl-C does not reach it, and one signal ends all that it started.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string name = "utest_run";
  std::string argument(worker_argument);
  const std::array<char*, 3> argv{name.data(), argument.data(), nullptr};
  pid_t pid = 0;
  // This path is the running program even after a rebuild has replaced the file.
  const int error =
      posix_spawn(&pid, "/proc/self/exe", &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw SetupError(fmt::format("cannot start a worker: {}", std::strerror(error)));
  return pid;
}

}  // namespace

WorkerProcess::WorkerProcess()
    : call_memory_(checked(memfd_create("current call", MFD_CLOEXEC), "memfd_create")),
      current_call_(call_memory_) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  channel_ = Channel(Descriptor(ends[0]));
  const Descriptor socket = out_of_the_way(Descriptor(ends[1]));

  checked(pipe2(ends.data(), O_CLOEXEC), "pipe2");
  output_pipe_ = Descriptor(ends[0]);
  const Descriptor output = out_of_the_way(Descriptor(ends[1]));
  checked(fcntl(output_pipe_.get(), F_SETFL, O_NONBLOCK), "fcntl");

  pid_ = spawn_worker(output, socket, out_of_the_way(call_memory_));
}

bool WorkerProcess::listen(std::chrono::milliseconds patience) {
  // Asked first, so that whatever an ended process sent is found below. A child of the driver may
  // hold the socket open, so its end alone would not tell.
  const bool ended = has_ended();
  if (ended) patience = 0ms;
  if (!channel_open_) patience = std::min(patience, 1ms);  // The end is a moment away.

  std::array<pollfd, 2> watched{
      {{channel_open_ ? channel_.descriptor() : -1, POLLIN, 0}, {output_pipe_.get(), POLLIN, 0}}};
  if (poll(watched.data(), watched.size(), static_cast<int>(patience.count())) < 0) return true;
  if (watched[1].revents != 0) read_output();
  if (watched[0].revents == 0) return !ended;
  channel_open_ = channel_.receive();
  return true;
}

bool WorkerProcess::read_output() {
  std::array<char, 1 << 16> block;
  const ssize_t count = read(output_pipe_.get(), block.data(), block.size());
  if (count == 0) output_pipe_ = {};
  if (count > 0) output_.append({block.data(), static_cast<std::size_t>(count)});
  return count > 0;
}

std::string WorkerProcess::take_output() {
  // Bounded, since a thread of the driver may print without end.
  for (int blocks = 0; blocks < 16 && read_output(); ++blocks)
    continue;
  return output_.take();
}

bool WorkerProcess::has_ended() {
  if (pid_ == 0 || exit_status_ || fatal_signal_) return true;
  siginfo_t about{};
  // Not reaped yet, so that no other process can get the group's number before `kill`.
  if (waitid(P_PID, pid_, &about, WEXITED | WNOHANG | WNOWAIT) != 0 || about.si_pid == 0) {
    return false;
  }
  (about.si_code == CLD_EXITED ? exit_status_ : fatal_signal_) = about.si_status;
  return true;
}

std::string WorkerProcess::whereabouts() const {
  const std::string_view call = door::name_of(*current_call_.slot());
  return call.empty() ? "outside any OpenCL call" : fmt::format("in {}", call);
}

Finding WorkerProcess::ending() const {
  if (!fatal_signal_) {
    return {.kind = FindingKind::early_exit,
            .subject = std::to_string(exit_status_.value_or(-1)),
            .position = whereabouts()};
  }
  return {.kind = FindingKind::crash,
          .subject = fmt::format("signal {} ({})", *fatal_signal_, strsignal(*fatal_signal_)),
          .position = whereabouts()};
}

void WorkerProcess::kill() {
  if (pid_ == 0) return;
  ::kill(-pid_, SIGKILL);  // Drivers catch the other signals.
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (!has_ended() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(500us);
  }
  waitpid(std::exchange(pid_, 0), nullptr, WNOHANG);
}

}  // namespace utest
