#include "utest/runner/worker_main.hpp"

#include <poll.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <thread>

#include "utest/harness/door.hpp"
#include "utest/harness/execution.hpp"
#include "utest/harness/health.hpp"
#include "utest/piglit/piglit.hpp"
#include "utest/repro/recorder.hpp"
#include "utest/runner/channel.hpp"
#include "utest/runner/current_call.hpp"
#include "utest/runner/discovery.hpp"
#include "utest/runner/errand_worker.hpp"
#include "utest/runner/protocol.hpp"

namespace utest {
namespace {

/// PoCL 3.1 leaks memory mappings with each kernel, and a process may have only 65,530.
constexpr std::uint64_t max_kernels_per_worker = 2000;

/// However the supervisor ends, a hung driver must not keep the device.
void die_with_supervisor() {
  std::thread([] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    pollfd socket{worker_socket, POLLRDHUP, 0};
    while (poll(&socket, 1, -1) <= 0)
      continue;
    // The group is the worker and the compilers that its driver started.
    kill(getpgrp() == getpid() ? 0 : getpid(), SIGKILL);
  }).detach();
}

/// Tells loader layers and tracers, through $UTEST_RUNNING_TEST, whose calls they see. The text
/// changes in place, since setenv is not safe beside a driver's threads.
void publish_running_test(const std::string& name) {
  static std::array<char, 256> variable;
  const bool is_new = variable.front() == '\0';
  std::snprintf(variable.data(), variable.size(), "UTEST_RUNNING_TEST=%s", name.c_str());
  if (is_new) putenv(variable.data());
}

class Server {
 public:
  explicit Server(Channel& channel) : channel_(channel) {}

  /// Each returns whether to go on.
  bool operator()(const ExitRequest& /*request*/) { return false; }

  bool operator()(const LoadRequest& request) {
    load_ = request;
    try {
      piglit::register_tests(request.piglit_paths);
      driver_ = load_as_requested(request);
    } catch (const std::exception& error) {
      driver_ = {LoadedDriver::State::broken, error.what()};
    }
    send_after_output(driver_);
    return true;
  }

  bool operator()(const RunRequest& request) {
    if (!device_) {
      const DeviceHandle& handle = driver_.devices.at(request.device);
      device_.emplace(handle.platform, handle.id, handle.capabilities);
    }
    publish_running_test(request.test);
    device_->set_defects(request.defects);
    if (!request.settings.recording.folder.empty())
      repro::start_recording(request.settings.recording, *device_);
    if (!errands_ && !request.is_health_check)
      set_courier(std::bind_front(&ErrandWorker::run, &errands_.emplace(load_, request)));
    run_test(test_for(request), *device_, request.settings,
             [this](TestEvent event) { forward(std::move(event)); });
    return true;
  }

 private:
  static const TestCase& test_for(const RunRequest& request) {
    if (const TestCase* errand = find_errand(request.test)) return *errand;
    if (!request.is_health_check) return *Catalog::registered().find(request.test);
    const auto name_of = [](const HealthCheck& check) { return check.test.info.name; };
    return std::ranges::find(health_checks(), request.test, name_of)->test;
  }

  void forward(TestEvent event) {
    auto* completion = std::get_if<Completion>(&event);
    if (completion == nullptr) return channel_.send(encode(Reply(std::move(event))));
    if (door::call_count(door::Entry::clCreateKernel) > max_kernels_per_worker) {
      completion->aftermath = std::max(completion->aftermath, Aftermath::retire);
    }
    send_after_output(std::move(event));
  }

  /// What was printed so far belongs to the request that this reply ends.
  void send_after_output(const Reply& reply) {
    std::cout.flush();
    std::fflush(nullptr);
    channel_.send(encode(reply));
  }

  Channel& channel_;
  LoadRequest load_;
  std::optional<ErrandWorker> errands_;
  LoadedDriver driver_;
  std::optional<Device> device_;
};

}  // namespace

int worker_main() {
  prctl(PR_SET_NAME, "utest_worker");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // The last lines before a crash matter most.
  checked(fcntl(worker_socket, F_SETFD, FD_CLOEXEC), "--worker is not for users: fcntl");
  // Never freed: the socket must stay open, and the slot mapped, while the driver's exit code runs.
  static auto* const channel = new Channel(Descriptor(worker_socket));
  static auto* const current_call = new CurrentCall(Descriptor(worker_current_call));
  door::publish_current_call(current_call->slot());
  publish_running_test("");
  die_with_supervisor();

  Server server(*channel);
  do {
    while (const std::optional<Bytes> message = channel->take_message()) {
      if (!std::visit(server, decode_request(*message))) return 0;
    }
  } while (channel->receive());
  return 1;
}

}  // namespace utest
