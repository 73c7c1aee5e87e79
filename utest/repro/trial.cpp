#include "utest/repro/trial.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "utest/repro/trace.hpp"

namespace utest::repro {
namespace {

namespace fs = std::filesystem;

/// A process group, which ends with this object.
class Child {
 public:
  Child(Strings words, const fs::path& output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::vector<char*> argv;
    for (std::string& word : words)
      argv.push_back(word.data());
    argv.push_back(nullptr);
    if (posix_spawnp(&pid_, argv[0], &actions, &attributes, argv.data(), environ) != 0) pid_ = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (pid_ == 0) return;
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, WNOHANG);
  }

  [[nodiscard]] bool has_started() const { return pid_ != 0; }

  /// Nothing unless it exits by itself before `should_give_up`.
  [[nodiscard]] std::optional<int> exit_status(const std::function<bool()>& should_give_up) const {
    siginfo_t about{};
    while (pid_ != 0 && waitid(P_PID, pid_, &about, WEXITED | WNOHANG | WNOWAIT) == 0) {
      if (about.si_pid != 0 || should_give_up()) break;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return about.si_code == CLD_EXITED ? std::optional(about.si_status) : std::nullopt;
  }

 private:
  pid_t pid_ = 0;
};

}  // namespace

Trial try_out(const fs::path& source, double timeout_seconds,
              const std::function<void()>& on_wait) {
  const fs::path folder = source.parent_path();
  const fs::path output = folder / "output.txt";
  const auto wait_for = [&](const Child& child, double seconds) {
    const auto start = std::chrono::steady_clock::now();
    return child.exit_status([&] {
      on_wait();
      constexpr std::uintmax_t flood = 64 << 20;
      const std::chrono::duration<double> age = std::chrono::steady_clock::now() - start;
      return (seconds > 0 && age.count() > seconds) || fs::file_size(output) > flood;
    });
  };
  const fs::path program = folder / "a.out";
  constexpr double compiler_seconds = 120;
  const Child compiler({"cc", "-w", source, "-o", program, "-lOpenCL"}, output);
  if (!compiler.has_started()) return Trial::no_compiler;
  if (wait_for(compiler, compiler_seconds) != 0) return Trial::not_built;
  const std::string cache = fmt::format("POCL_CACHE_DIR={}", folder.string());
  if (wait_for(Child({"env", cache, program}, output), 2 * timeout_seconds) != 1)
    return Trial::does_not_fail;

  std::ifstream text(output);
  for (std::string line; std::getline(text, line);) {
    if (line == "wrong, as in the recorded run") return Trial::fails_as_recorded;
  }
  return Trial::fails_otherwise;
}

}  // namespace utest::repro
