#include "utest/harness/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <future>
#include <vector>

namespace utest {

std::size_t usable_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::max(CPU_COUNT(&cores), 1);
}

void run_in_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> others;  // Each waits for its thread when it is destroyed.
  for (std::size_t index = 1; index < count; ++index) {
    others.push_back(std::async(std::launch::async, std::cref(work), index));
  }
  if (count != 0) work(0);
  for (std::future<void>& other : others)
    other.get();
}

void split_among_cores(std::size_t count,
                       const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t parts = std::min(count, usable_cores());
  run_in_threads(parts,
                 [&](std::size_t part) { work(part * count / parts, (part + 1) * count / parts); });
}

}  // namespace utest
