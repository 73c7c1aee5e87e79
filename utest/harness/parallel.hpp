#pragma once

#include <cstddef>
#include <functional>

namespace utest {

/// Those that this process may run on.
std::size_t usable_cores();

/// Calls `work(0)` to `work(count - 1)` at the same time. Once all have ended, rethrows the first
/// one's exception, if any.
void run_in_threads(std::size_t count, const std::function<void(std::size_t)>& work);

/// Splits `0..count` into a range for each core, and calls `work(first, end)` on each at once.
void split_among_cores(std::size_t count,
                       const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace utest
