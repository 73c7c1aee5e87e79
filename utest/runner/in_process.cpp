#include "utest/runner/in_process.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "utest/harness/execution.hpp"
#include "utest/harness/setup_error.hpp"

namespace utest {
namespace {

std::atomic<const char*> activity = nullptr;

/// A driver that calls exit(0) must not make the run look like a success.
void fail_if_busy() {
  const char* unfinished = activity;
  if (unfinished == nullptr) return;
  std::fprintf(stderr, "%s: something called exit() during %s\n", program_invocation_short_name,
               unfinished);
  std::fflush(nullptr);
  _exit(exit_news);
}

class Busy {
 public:
  explicit Busy(const char* with) {
    [[maybe_unused]] static const int registered = std::atexit(fail_if_busy);
    activity = with;
  }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { activity = nullptr; }
};

LoadedDriver load_here(const LoadRequest& request) {
  const Busy busy("the start of the driver");
  return load_as_requested(request);
}

Outcome run_here(const TestCase& test, Device& device, const TestSettings& settings) {
  const Busy busy(test.info.name.c_str());
  Outcome outcome;
  const auto start = std::chrono::steady_clock::now();
  run_test(test, device, settings, [&](TestEvent event) { outcome.add(std::move(event)); });
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (outcome.completion->aftermath == Aftermath::check_exit) {
    outcome.completion->skip_reason = "needs a worker, whose exit can be watched";
  }
  return outcome;
}

}  // namespace

Discovery discover_in_process(const LoadRequest& request) {
  Discovery discovery;
  discovery.add({request, load_here(request)});
  return discovery;
}

Device open_in_process(FoundDriver& driver, const ListedDevice& listed) {
  if (driver.worker != nullptr) {
    driver.worker.reset();
    driver.loaded = load_here(driver.request);
  }
  if (listed.position >= driver.loaded.devices.size()) {
    throw SetupError(fmt::format("{} has vanished. {}", listed.id, driver.loaded.problem));
  }
  const DeviceHandle& handle = driver.loaded.devices[listed.position];
  return {handle.platform, handle.id, handle.capabilities};
}

void run_in_process(FoundDriver& driver, const ListedDevice& listed, const Agenda& agenda,
                    const Options& options, Journal& journal) {
  Device device = open_in_process(driver, listed);
  TestSettings settings = options.settings;
  settings.timeout_seconds = 0;  // A breakpoint must not make a test's own deadline pass.
  for (const TestList* tests : {&agenda.suspects, &agenda.tests}) {
    for (const TestCase* test : *tests) {
      if (journal.should_stop()) return;
      journal.test_started(test->info.name, tests == &agenda.suspects);
      journal.test_finished(*test, run_here(*test, device, settings));
    }
  }
}

}  // namespace utest
