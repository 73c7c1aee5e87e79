#pragma once

#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace utest {

/// Seeded data that is the same on every host. The standard fixes the engine's output but not
/// that of its distributions, so none of those is used.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose);

  std::uint64_t next() { return engine_(); }

  /// Both ends are included.
  std::int64_t between(std::int64_t low, std::int64_t high);

  /// Integers with every bit random.
  template <class T>
  std::vector<T> integers(std::size_t count) {
    static_assert(std::is_integral_v<T>);
    std::vector<T> values(count);
    for (T& value : values)
      value = static_cast<T>(next());
    return values;
  }

  std::vector<std::uint8_t> bytes(std::size_t count);

  /// Evenly spread from `low` to `high`.
  std::vector<float> floats(std::size_t count, float low, float high);

 private:
  std::mt19937_64 engine_;
};

}  // namespace utest
