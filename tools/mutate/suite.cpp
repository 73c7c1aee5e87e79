#include "tools/mutate/suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <functional>
#include <thread>

#include "tools/layer/trace.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/scratch_folder.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/results_file.hpp"
#include "utest/runner/interruption.hpp"

namespace utest::mutate {
namespace {

namespace fs = std::filesystem;
namespace trace = layer::trace;

struct Command {
  Names arguments;
  Names variables{};
  std::function<bool()> has_done_enough{};
};

struct Ending {
  int status;
  std::string output;
};

std::vector<char*> pointers_to(Names& words) {
  std::vector<char*> pointers;
  for (std::string& word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const fs::path& program, Command command, const fs::path& output) {
  command.arguments.insert(command.arguments.begin(), program);
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (!text.starts_with("UTEST_FAULT") && !text.starts_with("OPENCL_LAYERS="))
      command.variables.emplace_back(text);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                   0666);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, program.c_str(), &actions, nullptr, pointers_to(command.arguments).data(),
                  pointers_to(command.variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw SetupError(fmt::format("cannot start {}: {}", program.string(), std::strerror(error)));
  return pid;
}

Ending run(const Setup& setup, const Command& command) {
  const ScratchFolder scratch;
  const fs::path output = scratch.path() / "output";
  const pid_t pid = spawn(setup.runner, command, output);
  int status = 0;
  bool is_stopping = false;
  while (waitpid(pid, &status, is_stopping ? 0 : WNOHANG) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    is_stopping =
        interruption::requested() || (command.has_done_enough && command.has_done_enough());
    if (is_stopping) kill(pid, SIGTERM);
  }
  if (interruption::requested()) throw SetupError("interrupted");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : exit_cannot_run, read_text_file(output)};
}

Ending run_as_asked(const Setup& setup, const Command& command) {
  Ending ending = run(setup, command);
  if (ending.status != exit_cannot_run) return ending;
  constexpr std::size_t shown = 2000;
  const std::string_view output = ending.output;
  throw SetupError(std::string(trimmed(output.substr(std::max(output.size(), shown) - shown))));
}

/// The results and the trace both go to `folder`.
Command beneath_layer(const Setup& setup, Names arguments, const Names& tests,
                      const fs::path& folder) {
  const fs::path list = folder / "tests.txt";
  write_file(list, fmt::format("{}\n", fmt::join(tests, "\n")));
  arguments.insert(arguments.end(), {fmt::format("@{}", list.string()), "--out", folder});
  return {std::move(arguments),
          {fmt::format("OPENCL_LAYERS={}", setup.layer.string()),
           fmt::format("UTEST_FAULT_TRACE={}", fs::absolute(folder).string())}};
}

/// Follows a file that a run is writing.
class GrowingResults {
 public:
  explicit GrowingResults(fs::path file) : file_(std::move(file)) {}

  /// Up to the first failure.
  const std::vector<TestRecord>& tests() {
    std::error_code absent;
    const std::uintmax_t size = fs::file_size(file_, absent);
    if (absent || size == std::exchange(size_, size) || has_failure()) return tests_;
    tests_.clear();
    const StoredResults stored = read_results(file_);
    for (const TestRecord& test : stored.results.tests()) {
      if (!has_failure()) tests_.push_back(test);
    }
    return tests_;
  }
  [[nodiscard]] bool has_failure() const {
    return !tests_.empty() && is_failure(tests_.back().status);
  }

 private:
  fs::path file_;
  std::uintmax_t size_ = 0;
  std::vector<TestRecord> tests_;
};

}  // namespace

std::vector<TraceLine> read_trace(const fs::path& folder) {
  std::vector<TraceLine> lines;
  std::ifstream file(folder / trace::file_name);
  TraceLine line;
  while (getline(getline(getline(file, line.test, '\t'), line.kind, '\t'), line.text))
    lines.push_back(line);
  return lines;
}

std::vector<DeviceRecord> find_devices(const Setup& setup, const Names& options) {
  const ScratchFolder scratch;
  const Names any_test{list_tests(setup, {}).front()};
  run_as_asked(setup, beneath_layer(setup, options, any_test, scratch.path()));
  if (read_trace(scratch.path()).empty()) {
    throw SetupError(fmt::format(
        "the OpenCL library did not load {}. That takes an ICD loader with layers, such as ocl-icd "
        "2.3 or Khronos' own",
        setup.layer.string()));
  }
  return read_results(scratch.path() / results_file_name).results.devices();
}

Names list_tests(const Setup& setup, const Names& patterns) {
  Names arguments{"--list", "--"};
  arguments.insert(arguments.end(), patterns.begin(), patterns.end());
  return split(run_as_asked(setup, {arguments}).output, "\n");
}

std::string Suite::stamp() const {
  return fmt::format("{} {} {}", fs::file_size(setup_.runner),
                     fs::last_write_time(setup_.runner).time_since_epoch().count(),
                     device_.driver_build());
}

Names Suite::on_device(Names arguments) const {
  arguments.insert(arguments.end(), {"--icd", device_.library, "--device", device_.id});
  return arguments;
}

bool Suite::has_feature(const std::string& name) const {
  if (name.starts_with("cl_")) return std::ranges::count(device_.extensions, name) != 0;
  return run(setup_, {on_device({"--list-devices", "--require", name})}).status == exit_success;
}

void Suite::survey(const Names& tests, const fs::path& folder) const {
  Names arguments = on_device({"-j", std::to_string(setup_.jobs)});
  if (!setup_.baseline.empty()) arguments.insert(arguments.end(), {"--baseline", setup_.baseline});
  run_as_asked(setup_, beneath_layer(setup_, arguments, tests, folder));
}

FaultyRun Suite::run_with(const std::string& fault, const Names& tests, bool as_placebo) const {
  const ScratchFolder scratch;
  const Names arguments = on_device({"-j1", "--timeout", fmt::to_string(setup_.timeout_seconds)});
  Command command = beneath_layer(setup_, arguments, tests, scratch.path());
  command.variables.push_back(fmt::format("UTEST_FAULT={}", fault));
  if (as_placebo) command.variables.emplace_back("UTEST_FAULT_PLACEBO=1");
  // utest_run would go on to repeat the failure and to write its reproducer.
  GrowingResults results(scratch.path() / results_file_name);
  command.has_done_enough = [&] { return !results.tests().empty() && results.has_failure(); };

  FaultyRun faulty;
  faulty.output = run(setup_, command).output;
  faulty.tests = results.tests();
  for (const TraceLine& line : read_trace(scratch.path())) {
    faulty.fired = faulty.fired || line.kind == trace::fired;
    faulty.broke_a_build = faulty.broke_a_build || line.kind == trace::broke;
  }
  return faulty;
}

}  // namespace utest::mutate
