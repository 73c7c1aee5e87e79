// What each test does on one device without a fault: its verdict, its calls and its programs.
// A survey is kept as the runs that it was made of, a folder each, and the latest one counts.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "tools/mutate/suite.hpp"

namespace utest::mutate {

using Keys = std::set<std::string>;

struct SurveyedTest {
  Status status = Status::skip;
  double seconds = 0;
  bool is_current = false;  ///< Neither the suite nor the driver was built again since.
  std::shared_ptr<const Keys> conditions_watched{};
  Keys conditions_met{};
  Keys conditions_met_in_error{};  ///< Before calls that then failed.
  Keys functions{};
  Keys programs{};  ///< Their digests.
};

class Survey {
 public:
  Survey(const Suite& suite, std::filesystem::path folder);

  void extend(const Names& tests);
  /// Takes in a run that was made beneath the layer, with its trace in its --out folder. Does
  /// nothing if that is of another device.
  void adopt(const std::filesystem::path& run);

  /// Null if the test was never surveyed.
  [[nodiscard]] const SurveyedTest* find(const std::string& test) const;
  /// Before any test runs, as when the device's capabilities are read.
  [[nodiscard]] bool is_met_at_start(const std::string& condition) const {
    return met_at_start_.contains(condition);
  }
  /// The options and source of each, by its digest.
  [[nodiscard]] const std::map<std::string, std::string>& programs() const { return programs_; }

 private:
  [[nodiscard]] std::filesystem::path new_part() const;
  void complete(const std::filesystem::path& part);
  void load(const std::filesystem::path& part);

  const Suite& suite_;
  std::filesystem::path folder_;
  std::map<std::string, SurveyedTest> tests_;
  Keys met_at_start_;
  std::map<std::string, std::string> programs_;
};

}  // namespace utest::mutate
