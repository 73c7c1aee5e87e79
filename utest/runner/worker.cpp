#include "utest/runner/worker.hpp"

#include <fmt/format.h>

#include "utest/harness/text.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"
#include "utest/runner/interruption.hpp"

namespace utest {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using namespace std::chrono_literals;

/// Measures silence. Time in which the supervisor itself was stopped, as by Ctrl-Z, does not count.
class Silence {
 public:
  void reset() { *this = {}; }
  double seconds() {
    const Clock::time_point now = Clock::now();
    total_ += std::min<Seconds>(now - std::exchange(last_, now), 1s);
    return total_.count();
  }

 private:
  Clock::time_point last_ = Clock::now();
  Seconds total_{};
};

}  // namespace

std::optional<Finding> Worker::converse(const Request& request, const Watch& watch,
                                        const std::function<bool(Reply)>& handle) {
  alive_ = false;  // Until it has answered in full.
  fraction_done_.reset();
  process_.channel().send(encode(request));
  Silence silence;
  while (process_.listen(50ms)) {
    try {
      while (const std::optional<Bytes> message = process_.channel().take_message()) {
        silence.reset();
        alive_ = handle(decode_reply(*message));
        if (alive_) return std::nullopt;
      }
    } catch (const std::exception& error) {
      process_.kill();
      return Finding{.kind = FindingKind::crash,
                     .subject = "damage to its line to the runner",
                     .detail = error.what()};
    }
    if (interruption::requested()) throw Cancelled();
    if (watch.on_wait) watch.on_wait(fraction_done_);
    if (watch.timeout_seconds > 0 && silence.seconds() > watch.timeout_seconds) {
      Finding hang{.kind = FindingKind::timeout,
                   .subject = fmt::format("{:g} s", watch.timeout_seconds),
                   .position = process_.whereabouts()};
      process_.kill();
      return hang;
    }
  }
  return process_.ending();
}

LoadedDriver Worker::load(const LoadRequest& request, const Watch& watch) {
  LoadedDriver loaded;
  const std::optional<Finding> death = converse(request, watch, [&](Reply reply) {
    loaded = std::get<LoadedDriver>(std::move(reply));
    return true;
  });
  if (death) loaded = {LoadedDriver::State::broken, headline(*death)};
  // Otherwise a driver's greeting stays in the pipe, and goes to the first test.
  if (loaded.devices.empty()) {
    const std::string output = indented(trimmed(process_.take_output()), "  | ");
    if (!output.empty()) loaded.problem += "\n" + output.substr(0, output.size() - 1);
  }
  return loaded;
}

Outcome Worker::run(const RunRequest& request, const Watch& watch) {
  Outcome outcome;
  const Clock::time_point start = Clock::now();
  std::optional<Finding> death = converse(request, watch, [&](Reply reply) {
    auto& event = std::get<TestEvent>(reply);
    const auto* progress = std::get_if<Progress>(&event);
    if (progress != nullptr && progress->fraction_done) fraction_done_ = progress->fraction_done;
    outcome.add(std::move(event));
    return outcome.completion.has_value();
  });
  if (death) {
    death->subcase = outcome.subcase;
    outcome.findings.push_back(std::move(*death));
  }
  outcome.seconds = Seconds(Clock::now() - start).count();
  outcome.output = process_.take_output();
  return outcome;
}

Outcome Worker::shut_down(Watch watch) {
  Outcome outcome;
  watch.timeout_seconds /= 3;  // An exit has nothing to compile or compute.
  Finding end = *converse(ExitRequest{}, watch, [](const Reply& /*reply*/) { return false; });
  if (end.kind != FindingKind::early_exit || end.subject != "0") {
    end.position += ", after the last test";
    outcome.findings.push_back(std::move(end));
  }
  outcome.output = process_.take_output();
  return outcome;
}

}  // namespace utest
