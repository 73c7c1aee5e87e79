// The messages between the supervisor and a worker.
#pragma once

#include <span>
#include <variant>

#include "utest/device.hpp"
#include "utest/harness/drivers.hpp"
#include "utest/harness/test_settings.hpp"
#include "utest/outcome.hpp"

namespace utest {

/// A worker is this same program, started with this argument and these two descriptors.
inline constexpr std::string_view worker_argument = "--worker";
inline constexpr int worker_socket = 3;  ///< Drivers print to both standard streams.
inline constexpr int worker_current_call = 4;

/// Answered by a LoadedDriver, whose devices have no handles.
struct LoadRequest {
  Driver driver{};
  std::string scratch{};
  std::vector<std::string> piglit_paths{};
  bool keep_cache = false;
  std::size_t lane = 0;  ///< Workers that run at the same time have different numbers.
};

/// Answered by TestEvents, up to a Completion.
struct RunRequest {
  std::size_t device = 0;  ///< Among those of the driver.
  std::string test{};
  bool is_health_check = false;
  TestSettings settings{};
  Defects defects{};
};

/// Answered by the end of the process.
struct ExitRequest {};

using Request = std::variant<LoadRequest, RunRequest, ExitRequest>;
using Reply = std::variant<LoadedDriver, TestEvent>;

Bytes encode(const Request& request);
Bytes encode(const Reply& reply);
/// These throw if the bytes are no such message.
Request decode_request(std::span<const std::uint8_t> bytes);
Reply decode_reply(std::span<const std::uint8_t> bytes);

}  // namespace utest
