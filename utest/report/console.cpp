#include "utest/report/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/summary.hpp"

namespace utest {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

bool is_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return size.ws_col == 0 ? 80 : size.ws_col;
}

std::string measurements_of(const TestRecord& test) {
  std::string text;
  for (const Measurement& figure : test.measurements) {
    const int decimals = figure.value >= 100 ? 0 : figure.value >= 1 ? 2 : 4;
    text += fmt::format("{:<24} {:>10.{}f} {}\n", figure.name, figure.value, decimals, figure.unit);
  }
  return text;
}

}  // namespace

Console::Console(bool verbose, bool progress_bar_allowed)
    : verbose_(verbose),
      terminal_(progress_bar_allowed && is_terminal()),
      colour_(terminal_ && std::getenv("NO_COLOR") == nullptr) {}

void Console::begin_device(const DeviceRecord& device, std::size_t test_count) {
  test_count_ = test_count;
  tally_ = {};
  blocked_shown_ = false;
  print(fmt::format("Running {} on {}\n", counted(test_count, "test"), title_of(device)));
}

void Console::show_running(const std::string& test, std::optional<double> fraction_done) {
  if (!terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (bar_visible_ && now - bar_drawn_ < std::chrono::milliseconds(80)) return;

  constexpr std::size_t cells = 20;
  const std::size_t filled = std::min(cells, cells * tally_.total() / std::max(test_count_, {1}));
  std::string bar =
      fmt::format("[{:<{}}] {}/{}", std::string(filled, '#'), cells, tally_.total(), test_count_);
  if (tally_.failed != 0) bar += fmt::format(", {} failed", tally_.failed);
  bar += "  " + test;
  if (fraction_done) bar += fmt::format(" {:.0f}%", 100 * *fraction_done);
  std::cout << erase_line << bar.substr(0, terminal_width() - 1) << std::flush;
  bar_visible_ = true;
  bar_drawn_ = now;
}

void Console::show_result(const TestRecord& test) {
  tally_.add(test);
  const std::string body = body_of(test);
  const bool is_notable = test.verdict != Verdict::known_failure && test.status != Status::skip;
  if (terminal_ && !verbose_ && !(is_notable && !body.empty()) &&
      test.verdict != Verdict::new_skip) {
    return;
  }
  print(status_line(test) + indented(printable(body), "  "));
}

std::string Console::status_line(const TestRecord& test) const {
  const bool failed = is_failure(test.status);
  std::string word = failed ? "[FAILED]" : test.status == Status::skip ? "[SKIPPED]" : "[SUCCESS]";
  if (colour_ && failed) word = fmt::format("\x1b[1;31m{}\x1b[0m", word);
  return fmt::format("{}()    {}\n", test.name, word);
}

std::string Console::body_of(const TestRecord& test) {
  if (test.verdict == Verdict::known_failure && !verbose_) {
    return fmt::format("{}: {}", describe(test.verdict), test.baseline);
  }
  // One broken basic step blocks many tests, and is explained once.
  if (test.symptom.starts_with("blocked") && std::exchange(blocked_shown_, true) && !verbose_) {
    return "";
  }
  std::string text = measurements_of(test);
  if (verbose_ || is_failure(test.status) || !text.empty()) {
    for (const std::string& note : test.notes)
      text += indented(note, "");
  }
  if (verbose_ && test.worst_error) text += "worst error: " + describe(*test.worst_error) + '\n';
  if (is_failure(test.status) || verbose_) return details_of(test) + text;
  text += indented(test.message, "");
  if (test.verdict != Verdict::expected) {
    text += fmt::format("{}: {}\n", describe(test.verdict), test.baseline);
  }
  return text;
}

void Console::show_rerun(const TestRecord& test, std::string_view remark) {
  print(fmt::format("{}:\n{}", test.name, printable(remark)));
}

void Console::show_notice(std::string_view text) {
  clear_bar();
  std::cerr << "utest_run: " << printable(text) << std::endl;
}

void Console::show_summary(const Results& results, const std::string& folder) {
  print(summary_of(results, folder));
}

void Console::print(const std::string& text) {
  clear_bar();
  std::cout << text << std::flush;
}

void Console::clear_bar() {
  if (std::exchange(bar_visible_, false)) std::cout << erase_line << std::flush;
}

}  // namespace utest
