// One fault on one device: runs the tests that reach it until one catches it.
#pragma once

#include "tools/mutate/reach.hpp"

namespace utest::mutate {

/// Where devices differ, the later one counts.
enum class Fate {
  absent,     ///< The device lacks the feature.
  unreached,  ///< A survivor that no test gets to.
  hidden,     ///< Each test that reaches it fails anyway.
  invalid,    ///< It breaks builds, or the suite's start.
  survived,
  caught,
};

struct Judgement {
  Fate fate = Fate::absent;
  std::string evidence{};
  std::string device{};
};

class Trial {
 public:
  Trial(const ScoredFault& fault, const Suite& suite) : fault_(fault), suite_(suite) {}

  /// Tries the likeliest tests that take `budget_seconds` together, but for those tried before.
  void pursue(const Survey& survey, const Names& tests, double budget_seconds);

  [[nodiscard]] const ScoredFault& fault() const { return fault_; }
  [[nodiscard]] bool is_caught() const { return !catch_.empty(); }
  [[nodiscard]] Judgement judgement() const;

 private:
  [[nodiscard]] bool is_over() const;
  void run(Names tests);
  void examine_failure(FaultyRun run, bool ran_alone);

  const ScoredFault& fault_;
  const Suite& suite_;
  Keys tried_;
  std::size_t passing_tests_ = 0;  ///< Of those that reach it.
  Names failing_tests_;
  std::size_t survived_tests_ = 0;
  Names wrong_reasons_;
  std::string catch_;
};

}  // namespace utest::mutate
