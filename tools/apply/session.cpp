#include "tools/apply/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "tools/apply/open_device.hpp"
#include "utest/harness/build.hpp"
#include "utest/harness/execution.hpp"
#include "utest/harness/input_file.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"

namespace utest::apply {
namespace {

std::atomic<const char*> unfinished_file = nullptr;
std::atomic<bool> session_open = false;

void remove_unfinished_file() {
  if (const char* path = unfinished_file) unlink(path);
}

void clean_up_and_die(int signal) {
  remove_unfinished_file();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A driver that calls exit(0) must not make the run look like a success.
void fail_if_unfinished() {
  if (!session_open) return;
  remove_unfinished_file();
  std::fputs("utest_apply: the driver called exit()\n", stderr);
  _exit(1);
}

void clean_up_however_it_ends(const OutputFile& output) {
  unfinished_file = output.temporary_path().c_str();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGSEGV, SIGBUS, SIGABRT}) {
    if (std::signal(signal, clean_up_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::atexit(fail_if_unfinished);
}

cl::Program load_binary(Device& device, const std::string& path, const Bytes& binary,
                        const Source& source) {
  const std::string kernel = std::filesystem::path(source.name).stem();
  try {
    cl::Program program = build_from_binary(device, {.name = path}, binary);
    const cl::Kernel trial(program, kernel.c_str());
    return program;
  } catch (const std::exception&) {
    throw SetupError(fmt::format("{} is no {} program for this device: {}", path, kernel,
                                 headline(finding_for_current_exception())));
  }
}

}  // namespace

Session::Session(const Request& request) : request_(request), output_(request.output) {
  const Bytes binary = request.binary.empty() ? Bytes() : InputFile(request.binary).read_all(1024);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // What a driver prints must not mix with the frames.
  clean_up_however_it_ends(output_);
  session_open = true;
  try {
    device_.emplace(open_device(request.device, request.icd));
  } catch (...) {
    session_open = false;
    unfinished_file = nullptr;
    throw;
  }
  device_->set_safeguards(false);
  device_->set_builder([this, binary](Device&, const Source& source) {
    if (!request_.binary.empty()) return load_binary(*device_, request_.binary, binary, source);
    cl::Program program = build_from_source(*device_, source);
    if (!request_.save_binary.empty()) write_file(request_.save_binary, binary_of(program));
    return program;
  });
  const Capabilities& about = device_->capabilities();
  std::cerr << printable_line(
                   fmt::format("{} on {}: {}", request.workload, about.platform_name, about.name))
            << std::endl;
}

Session::~Session() {
  end_progress_line();
  session_open = false;
  unfinished_file = nullptr;
}

void Session::check(const std::function<std::optional<Finding>()>& compare) {
  if (request_.skip_comparison) return;
  std::optional<Finding> finding = compare();
  if (!finding) return;
  if (frames_expected_ != 1) finding->subject += fmt::format(" in frame {}", frames_ + 1);
  throw Failure(*finding);
}

void Session::begin(std::optional<std::size_t> frames_expected) {
  frames_expected_ = frames_expected;
  start_ = last_progress_ = Clock::now();
}

void Session::add_time(const std::string& step, double seconds) {
  auto entry = std::ranges::find(step_seconds_, step, [](const auto& pair) { return pair.first; });
  if (entry == step_seconds_.end()) entry = step_seconds_.insert(entry, {step, 0});
  entry->second += seconds;
}

void Session::frame_done(std::size_t input_bytes) {
  using namespace std::chrono_literals;
  ++frames_;
  bytes_ += input_bytes;
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (frames_ == frames_expected_ || Clock::now() - last_progress_ < (on_terminal ? 200ms : 2s))
    return;
  last_progress_ = Clock::now();
  const std::string progress = frames_expected_ > frames_
                                   ? fmt::format("{}% of {}", 100 * frames_ / *frames_expected_,
                                                 counted(*frames_expected_, "frame"))
                                   : counted(frames_, "frame");
  std::cerr << (on_terminal ? "\r" + progress : progress + "\n") << std::flush;
  progress_on_screen_ = on_terminal;
}

void Session::end_progress_line() {
  if (std::exchange(progress_on_screen_, false)) std::cerr << "\r\x1b[K" << std::flush;
}

void Session::finish() {
  output_.commit();
  end_progress_line();
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  const auto frames = static_cast<double>(frames_);
  std::cerr << fmt::format("{} in {:.3f} s: {:.1f} frames/s, {:.1f} MiB/s\n",
                           counted(frames_, "frame"), seconds, frames / seconds,
                           static_cast<double>(bytes_) / (1 << 20) / seconds);
  for (const auto& [step, total] : step_seconds_) {
    std::cerr << fmt::format("{} time: {:.3f} ms a frame\n", step, 1000 * total / frames);
  }
  if (frames_ == 0) return;
  std::cerr << (request_.skip_comparison ? "not checked\n" : "the result matches the CPU's\n");
}

}  // namespace utest::apply
