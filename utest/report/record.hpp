// What a run records. The console, results.jsonl, JUnit and HTML are views of these.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "utest/outcome.hpp"

namespace utest {

/// What happened, whatever a baseline says.
enum class Status { pass, fail, skip, crash, timeout };

inline constexpr std::array<std::string_view, 5> status_names{"pass", "fail", "skip", "crash",
                                                              "timeout"};

constexpr std::string_view name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}
constexpr bool is_failure(Status status) {
  return status != Status::pass && status != Status::skip;
}

/// What a result means, given the baseline. Without one, every failure is new.
enum class Verdict {
  expected,
  known_failure,
  allowed_fix,
  new_failure,
  changed_failure,  ///< A known failure with another status or symptom.
  fixed,
  new_skip,
};

inline constexpr std::array<std::string_view, 7> verdict_names{
    "expected",        "known_failure", "allowed_fix", "new_failure",
    "changed_failure", "fixed",         "new_skip"};

constexpr std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}
constexpr bool is_news(Verdict verdict) {
  return verdict >= Verdict::new_failure;
}

struct Shard {
  int index = 1;  ///< From 1.
  int count = 1;
  bool operator==(const Shard&) const = default;
};

struct RunRecord {
  std::string version{};
  std::string commit{};
  std::vector<std::string> argv{};
  std::string level{};
  std::uint64_t seed = 0;
  std::vector<std::string> subcases{};
  Shard shard{};
  std::string selection{};  ///< A digest of the tests selected, the same in all shards of a run.
  std::vector<std::string> devices{};  ///< Their ids.
  std::string started{};
  std::string system{};  ///< The operating system's kernel, and the processor's architecture.
};

struct DeviceRecord {
  std::string id{};
  std::string platform{};
  std::string name{};
  std::string driver{};
  std::string version{};
  std::vector<std::string> extensions{};
  std::vector<std::string> untested_extensions{};  ///< No test of the suite covers these.
  std::string library{};
  std::string build_id{};

  [[nodiscard]] std::string driver_build() const {
    return driver + " (build " + (build_id.empty() ? library : build_id) + ")";
  }
  [[nodiscard]] bool has_driver_of(const DeviceRecord& other) const {
    // Machines may keep one build in different places, so the path counts only without a build id.
    return driver == other.driver && build_id == other.build_id &&
           (!build_id.empty() || library == other.library);
  }
};

/// Written before a test runs, so that one which takes the machine down leaves a trace.
struct StartRecord {
  std::string device{};
  std::string name{};
  bool suspect = false;  ///< It was running when an earlier run died, and now runs alone.
};

struct TestRecord {
  std::string device{};
  std::string name{};
  Status status = Status::pass;
  Verdict verdict = Verdict::expected;
  std::uint64_t checks = 0;
  double seconds = 0;
  std::string symptom{};
  std::string message{};   ///< The failure, or the reason for the skip.
  std::string baseline{};  ///< What the baseline says of this test, and why.
  std::string rerun{};     ///< The command that runs a failure alone.
  std::optional<bool> repeats{};
  std::string output{};  ///< What the driver printed.
  std::vector<std::string> notes{};
  std::vector<Measurement> measurements{};
  std::optional<WorstError> worst_error{};
  std::vector<std::string> attachments{};       ///< Paths below the folder of the results.
  std::string reproducer{};                     ///< The path of repro.c, likewise.
  std::vector<std::string> reproducer_files{};  ///< With repro.c.
};

struct EndRecord {
  bool complete = false;
  bool merged = false;  ///< The file's runs ran side by side, and not one after another.
  std::vector<std::string> problems{};  ///< Why the run could not be made as asked.
  std::vector<std::string> notices{};
};

}  // namespace utest
