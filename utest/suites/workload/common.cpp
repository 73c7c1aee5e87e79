#include "utest/suites/workload/common.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/noise.hpp"

namespace utest {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double median_seconds(Test& t, const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t min_calls = 3;
  work();
  std::vector<double> times;
  for (double total = 0; total < 1 || times.size() < min_calls; total += times.back()) {
    t.progress(std::min(total, 1.0));
    const Clock::time_point start = Clock::now();
    work();
    times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
  }
  return median(times);
}

}  // namespace

TestInfo Workload::test(std::string_view part, const char* own_rule) const {
  return {.name = fmt::format("workload.{}{}{}", name, part.empty() ? "" : ".", part),
          .rule = own_rule == nullptr ? rule : own_rule,
          .batch = fmt::format("workload.{}", name)};
}

TestInfo Workload::profile_test() const {
  return test("profile", "A command is queued, submitted, started and ended, in that order.");
}

TestInfo Workload::benchmark() const {
  TestInfo info = test("bench");
  info.benchmark = true;
  return info;
}

std::string name_of(ref::Size size) {
  return fmt::format("{}x{}", size.width, size.height);
}

ref::Size size_for_level(const Test& t, ref::Size size) {
  constexpr std::size_t max_minimal_pixels = 1000;
  if (t.level() != Level::minimal || size.pixels() <= max_minimal_pixels) return size;
  return {std::min(size.width, 34), std::min(size.height, 18)};
}

Bytes random_bytes(Test& t, std::size_t count) {
  return ref::noise(count, static_cast<std::uint32_t>(t.random().next()));
}

void expect_ordered(Test& t, const Profile& profile, std::string_view command, Location where) {
  t.subcase("command", command, [&] {
    const bool ordered = profile.queued <= profile.submit && profile.submit <= profile.start &&
                         profile.start <= profile.end;
    t.expect(ordered, "QUEUED <= SUBMIT <= START <= END",
             {{"QUEUED", Value::of(profile.queued)},
              {"SUBMIT", Value::of(profile.submit)},
              {"START", Value::of(profile.start)},
              {"END", Value::of(profile.end)}},
             where);
  });
}

void benchmark(Test& t, std::size_t frame_bytes, const std::function<double()>& on_device,
               const std::function<void()>& on_host) {
  std::vector<double> kernel_seconds;
  const double seconds = median_seconds(t, [&] { kernel_seconds.push_back(on_device()); });
  t.measure("with transfers", 1000 * seconds, "ms");
  t.measure("kernel alone", 1000 * median(kernel_seconds), "ms");
  t.measure("reference on one core", 1000 * median_seconds(t, on_host), "ms");
  t.measure("rate", 1 / seconds, "frames/s");
  t.measure("throughput", static_cast<double>(frame_bytes) / (1 << 20) / seconds, "MiB/s");
}

}  // namespace utest
