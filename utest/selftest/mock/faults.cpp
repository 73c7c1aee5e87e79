#include "utest/selftest/mock/faults.hpp"

#include <CL/cl.h>
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace mock {
namespace {

/// Leaves a file in the current folder, so that later processes know.
bool is_first_time(const std::string& marker) {
  return close(open(marker.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600)) == 0;
}

bool process_is_damaged = false;

}  // namespace

bool has_fault(const std::string& name, const std::string& options) {
  const char* everywhere = std::getenv("MOCK_FAULT");
  const std::string words = " " + options + " " + (everywhere == nullptr ? "" : everywhere) + " ";
  const auto lists = [&](const std::string& word) {
    return words.find(" " + word + " ") != std::string::npos;
  };
  return lists(name) && (!lists("only_in_2") || std::string(MOCK_VERSION) == "2");
}

void misbehave(const std::string& prefix, const std::string& options) {
  const auto has = [&](const char* name) { return has_fault(prefix + name, options); };
  if (has("segfault")) {
    std::puts("last words");
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (has("abort")) std::abort();
  if (has("exit")) std::exit(0);
  if (has("hang")) {
    is_first_time("hanging." + std::to_string(getpid()));
    std::signal(SIGTERM, SIG_IGN);
    while (true)
      pause();
  }
  const std::string line(9999, 'x');
  for (int lines = 0; has("flood") && lines < 5000; ++lines)
    std::puts(line.c_str());
  while (has("endless_flood"))
    std::puts(line.c_str());
}

bool is_lost() {
  return access("lost", F_OK) == 0;
}

int run_kernel(std::span<const std::uint32_t> in, std::span<std::uint32_t> out,
               const std::string& options) {
  const auto has = [&](const char* name) { return has_fault(name, options); };
  misbehave("", options);
  if (has("lose_device")) is_first_time("lost");
  if (is_lost()) return CL_DEVICE_NOT_AVAILABLE;
  if (has("no_memory") || (has("no_memory_once") && is_first_time("no_memory")))
    return CL_OUT_OF_RESOURCES;
  if (has("kill_run") || (has("kill_run_once") && is_first_time("killed"))) {
    kill(getppid(), SIGKILL);  // To the results, this is a power cut.
    while (true)
      pause();
  }
  if (has("no_op")) return CL_SUCCESS;

  for (std::size_t i = 0; i < out.size(); ++i)
    out[i] = in[i] + 1;
  if (has("wrong_byte") || has("hostile_output") || process_is_damaged) out.back() ^= 0x100;
  if (has("overrun")) *(out.data() + out.size()) = 0;
  if (has("underrun")) *(out.data() - 1) = 0;
  if (has("damage_process")) process_is_damaged = true;
  if (has("hostile_output")) {
    const std::string text = hostile_text() + std::string("\0 after NUL\n", 12);
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
  return CL_SUCCESS;
}

std::string hostile_text() {
  return "</script><script>document.title='hacked'</script><img src=x "
         "onerror=\"document.title='hacked'\">"
         "<!-- ]]> &amp; \"'`$(touch hacked)` ../.. {} %s "
         "\x1b[2J\a\r\xFF\xC3\x28\xEF\xBF\xBF\xC2\x9B caf\xC3\xA9"
         "\nfake()    [SUCCESS]";
}

}  // namespace mock
