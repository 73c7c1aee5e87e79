// What a test tells the runner while it runs, and the sum of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "utest/finding.hpp"

namespace utest {

struct SubcaseChange {
  std::string labels;  ///< Empty outside any subcase.
};

struct Progress {
  std::optional<double> fraction_done;
};

struct Note {
  std::string text;
};

struct Measurement {
  std::string name;
  double value = 0;
  std::string unit;
};

/// The result that came nearest to its limit without passing it.
struct WorstError {
  double error = 0;
  std::optional<double> limit{};
  std::string unit{};  ///< "ulp", or empty for an absolute error.
  std::string call{};
};

struct Attachment {
  std::string file_name;
  Bytes content;
};

/// Brackets the build of a program that several tests share, so that a crash is not blamed on one.
struct SharedBuild {
  std::string part;  ///< Empty once the build has returned.
};

/// What becomes of the worker after a test.
enum class Aftermath { keep, retire, check_exit };

struct Completion {
  std::uint64_t checks = 0;
  std::string skip_reason{};
  bool is_misfit = false;  ///< It was skipped because --subcase or --input does not suit it.
  int repetitions = 0;
  Aftermath aftermath = Aftermath::keep;
};

using TestEvent = std::variant<SubcaseChange, Progress, Finding, Note, Measurement, WorstError,
                               Attachment, SharedBuild, Completion>;

/// Events arrive one by one, so what a test found before a crash is not lost with it.
struct Outcome {
  std::vector<Finding> findings;
  std::vector<std::string> notes;
  std::vector<Measurement> measurements;
  std::optional<WorstError> worst_error;
  std::vector<Attachment> attachments;
  std::string subcase;
  std::string shared_build;
  std::optional<Completion> completion;
  std::string output;  ///< What the process printed meanwhile.
  double seconds = 0;

  void add(TestEvent event);
  [[nodiscard]] bool has(FindingKind kind) const;
};

}  // namespace utest
