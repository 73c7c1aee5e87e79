// Work that a test hands to a second process on the same device, so that the test outlives a crash
// or a hang and can look into it.
#pragma once

#include "utest/harness/catalog.hpp"
#include "utest/test.hpp"

namespace utest {

/// An errand is written like a test, and finds its arguments in `given_inputs()`.
struct RegisterErrand {
  RegisterErrand(std::string name, TestBody body, Location where = Location::here());
};

/// Null if there is none of that name.
const TestCase* find_errand(std::string_view name);

struct ErrandRequest {
  std::string name{};
  std::vector<std::string> arguments{};  ///< Any bytes.
  double timeout_seconds = 0;
};

/// A crash or hang is the outcome's last finding. With --in-process there is no second process.
Outcome run_errand(Test& t, const ErrandRequest& request);

/// Tells the runner of an errand that shows the test's failure at once, so that a reproducer need
/// not repeat the search for it.
void offer_replay(Test& t, const ErrandRequest& request);
/// Removes that offer from the outcome, and returns it.
std::optional<ErrandRequest> take_replay(Outcome& outcome);

/// The runner says how to reach a second process. It calls `on_wait` while it waits for that.
using Courier = std::function<Outcome(const ErrandRequest&, const std::function<void()>& on_wait)>;
void set_courier(Courier courier);

}  // namespace utest
