// What a failed check knows, as data. Only utest/report turns it into text.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "utest/value.hpp"

// The build defines this for the tests that it compiles in from another folder.
#ifndef UTEST_ORIGIN
#define UTEST_ORIGIN ""
#endif

namespace utest {

/// The place in a test's source that made a call. A default argument picks up the caller's.
struct Location {
  const char* file;
  int line;
  const char* origin = "";  ///< The folder that the test came from; empty for the suite's own.

  static Location here(const char* file = __builtin_FILE(), int line = __builtin_LINE(),
                       const char* origin = UTEST_ORIGIN) {
    return {file, line, origin};
  }
};

enum class FindingKind {
  wrong_value,
  wrong_status,      ///< A call returned another code than the specification requires.
  assertion,         ///< A condition was false.
  guard_damaged,     ///< Something wrote outside a buffer.
  api_error,         ///< A call that should succeed failed.
  out_of_resources,  ///< Such a call failed for lack of memory, which other tests may have held.
  build_failure,
  missing_program,  ///< --programs has no binary for a source.
  no_checks,
  exception,  ///< The test's own code threw.
  blocked,    ///< The test needs a basic step that the device failed at the start of the run.
  crash,
  early_exit,
  timeout,
};

/// How far a result lies from the expected one, and how far it may.
struct Deviation {
  double error = 0;
  double limit = 0;
  bool in_ulp = false;
};

struct Finding {
  FindingKind kind = FindingKind::assertion;
  std::string subject{};  ///< What was checked, the call that failed, or the fatal signal.
  std::string aspect{};   ///< Tells kinds of wrong value apart in the symptom, such as "zero_sign".
  std::string subcase{};  ///< Labels joined by spaces, outermost first.
  std::string position{};  ///< Of the first wrong value.
  std::vector<NamedValue> inputs{};
  std::vector<Value> allowed{};  ///< Any one of these is right.
  std::optional<Value> actual{};
  std::optional<Deviation> deviation{};
  std::size_t wrong = 0;
  std::size_t poisoned = 0;  ///< Wrong values that equal the pattern an output starts with.
  std::size_t total = 0;
  std::string detail{};  ///< A build log or other free text.
  std::string file{};
  int line = 0;
};

/// Ends the current subcase, or the test outside one, as a failure.
class Failure : public std::exception {
 public:
  explicit Failure(Finding finding) : finding_(std::move(finding)) {}
  [[nodiscard]] const Finding& finding() const { return finding_; }
  [[nodiscard]] const char* what() const noexcept override { return finding_.subject.c_str(); }

 private:
  Finding finding_;
};

/// Ends the current subcase, or the test outside one, as skipped. `what()` is the reason.
class Skip : public std::exception {
 public:
  explicit Skip(std::string reason) : reason_(std::move(reason)) {}
  [[nodiscard]] const char* what() const noexcept override { return reason_.c_str(); }

 private:
  std::string reason_;
};

/// The command line asks for something that this test does not have. If that is so for every
/// selected test, the run's status is 2.
class Misfit : public Skip {
 public:
  using Skip::Skip;
};

}  // namespace utest
