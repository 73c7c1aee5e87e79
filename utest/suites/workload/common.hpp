// What the tests of several workloads share.
#pragma once

#include <functional>
#include <string>

#include "reference/picture.hpp"
#include "utest/test.hpp"

namespace utest {

/// Names and describes the tests of one workload. They form a batch, and so share one build.
struct Workload {
  const char* name;
  const char* rule;

  /// workload.<name>.<part>, with the workload's rule unless another is given.
  [[nodiscard]] TestInfo test(std::string_view part = "", const char* own_rule = nullptr) const;
  [[nodiscard]] TestInfo profile_test() const;
  [[nodiscard]] TestInfo benchmark() const;
};

/// Neither side is a multiple of anything that a driver might assume.
inline constexpr ref::Size odd_size{37, 23};
inline constexpr ref::Size full_hd{1920, 1080};

/// "37x23"
std::string name_of(ref::Size size);

/// A row of a table of sizes.
struct SizeCase {
  SizeCase(int width, int height) : size{width, height}, name(name_of(size)) {}
  ref::Size size;
  std::string name;
};

/// `size`, cut down to a few hundred pixels at the minimal level.
ref::Size size_for_level(const Test& t, ref::Size size);

/// Noise from the test's seed.
Bytes random_bytes(Test& t, std::size_t count);

/// Checks that QUEUED <= SUBMIT <= START <= END.
void expect_ordered(Test& t, const Profile& profile, std::string_view command,
                    Location where = Location::here());

/// Times one frame on the device, which returns its kernel's seconds, and on one thread of the
/// host. Each figure is the median of as many calls as fit a second, after one to warm up.
void benchmark(Test& t, std::size_t frame_bytes, const std::function<double()>& on_device,
               const std::function<void()>& on_host);

}  // namespace utest
