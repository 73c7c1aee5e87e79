// How checks tell a recording which of the driver's answers they judged, and what was allowed.
// Outside the run that records a reproducer there is no listener, and nothing to pay.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "utest/finding.hpp"

namespace utest {
class Test;
}

namespace utest::evidence {

/// The values that are right. -0 lies below +0, and a NaN stands for any other.
struct Allowed {
  struct Span {
    Value low;
    Value high;
  };
  std::vector<Span> spans{};
  bool is_complete = true;  ///< Otherwise further values may be right too.
};

Allowed exactly(const Value& value);
Allowed between(const Value& low, const Value& high);
/// Asks a judge for the values around `expected`, and for the zeros, infinities and NaN.
Allowed accepted_by(const Value& expected, const std::function<bool(const Value&)>& is_right);

/// Each `wrong_` function describes the finding that the test reports next.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  /// Whether tests should do as little as they can: no program shared with their batch, one call
  /// of a built-in.
  [[nodiscard]] virtual bool wants_smallest() const = 0;

  /// The end of every check. `finding` is null if it held.
  virtual void verdict(const Finding* finding) = 0;

  /// An exact comparison, with the index of the first wrong value if there is one.
  virtual void compared(Numbers actual, Numbers expected, std::optional<std::size_t> wrong) = 0;
  virtual void right_status(std::string_view call, int status, const std::vector<int>& allowed) = 0;

  /// `array` is what the driver wrote, or a copy of it; `actual` lies `offset` bytes into it.
  virtual void wrong_element(std::span<const std::byte> array, std::size_t offset,
                             const Value& actual, const Allowed& allowed) = 0;
  /// The same for a value that lies `offset` bytes into what was read last.
  virtual void wrong_in_last_read(std::size_t offset, const Value& actual,
                                  const Allowed& allowed) = 0;
  /// The answer to a recent query, or a value that occurs once in a recent read.
  virtual void wrong_value(const Value& actual, const Allowed& allowed) = 0;
  /// Two answers, of which the first must not be the greater.
  virtual void wrong_order(const Value& first, const Value& second) = 0;
  virtual void wrong_output(std::string_view actual, std::string_view usual) = 0;
  /// The last call of `function` failed, and yet gave an object, a pointer or an event.
  virtual void wrong_result(std::string_view function) = 0;

  /// The finding is of bytes that no recorded call gave as they are.
  virtual void unlinked() = 0;

  /// The next call of `function` is invalid on purpose.
  virtual void mistake_follows(std::string_view function, const std::vector<int>& allowed) = 0;
  /// The test looks at what the callbacks with this user data got.
  virtual void callbacks_seen(std::span<void* const> user_data, std::size_t calls, int status) = 0;
  virtual void paused() = 0;
  virtual void polled_until_ended(const void* event) = 0;
  virtual void capture_begins() = 0;
  virtual void capture_ends() = 0;
};

/// Set before a recorded test starts, and never again.
inline Listener* listener = nullptr;

/// `Test::expect` for an answer of the driver, such as an event's status, that must lie in a range.
bool expect_between(Test& t, const NamedValue& actual, std::int32_t low, std::int32_t high,
                    std::string_view claim, Location where = Location::here());

inline bool wants_smallest() {
  return listener != nullptr && listener->wants_smallest();
}

}  // namespace utest::evidence
