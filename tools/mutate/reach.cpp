#include "tools/mutate/reach.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "tools/layer/kernel_change.hpp"
#include "utest/harness/catalog.hpp"
#include "utest/harness/text.hpp"

namespace utest::mutate {
namespace {

bool is_in_group(const std::string& test, const ScoredFault& fault) {
  return test.starts_with(fault.group() + '.');
}

/// "clEnqueueReadBuffer" becomes "cl_enqueue_read_buffer".
std::string snake_case(std::string_view text) {
  std::string snake;
  for (const char letter : text) {
    if (std::isupper(letter) != 0 && !snake.empty() && std::islower(snake.back()) != 0)
      snake += '_';
    snake += letter;
  }
  return lower_case(snake);
}

/// Tests are named after their subjects, so the words that they share with a fault are a good
/// guess.
class Likeness {
 public:
  explicit Likeness(const ScoredFault& fault) : parts_(split(fault.name, ".")) {
    const layer::Change& change = fault.change;
    const std::string text =
        snake_case(fmt::format("{} {} {}", fault.name, change.subject, change.condition));
    for (const char* separators : {" .,()*!", " .,()*!_"}) {
      for (const std::string& word : split(text, separators)) {
        words_.insert(word);
        words_.insert(word.substr(0, word.find_last_not_of("0123456789") + 1));  // float4
      }
    }
    words_.insert("default");  // Names the lack of a suffix.
  }

  [[nodiscard]] int of(const std::string& test) const {
    const Names parts = split(test, ".");
    // The order tells "convert.float.int" from "convert.int.float".
    int points = 4 * (std::ranges::mismatch(parts, parts_).in1 - parts.begin());
    for (const std::string& part : Keys(parts.begin(), parts.end())) {
      points += words_.contains(part) ? 2 : -1;
      for (const std::string& word : split(part, "_"))
        points += words_.contains(word) ? 2 : 0;
    }
    return points;
  }

 private:
  Names parts_;
  Keys words_;
};

/// Of tests that are equally likely, the quicker comes first.
Names likeliest_first(const ScoredFault& fault, const Survey& survey, const Names& tests,
                      const Keys& doubtful) {
  // Hundreds of tests that only might reach a fault must not use up the budget of a few that do.
  constexpr std::size_t few = 30;
  const auto is_sure = [&](const std::string& test) { return !doubtful.contains(test); };
  const auto sure_tests = static_cast<std::size_t>(std::ranges::count_if(tests, is_sure));
  const int cost_of_doubt = sure_tests <= few ? 1000 : 6;
  const Likeness likeness(fault);
  std::set<std::tuple<int, double, std::string>> ranked;
  for (const std::string& test : tests) {
    const int points = likeness.of(test) - (is_sure(test) ? 0 : cost_of_doubt);
    ranked.emplace(-points, survey.find(test)->seconds, test);
  }
  Names names;
  for (const auto& rank : ranked)
    names.push_back(std::get<std::string>(rank));
  return names;
}

bool shares_any(const Keys& few, const Keys& many) {
  return std::ranges::any_of(few, [&](const std::string& key) { return many.contains(key); });
}

}  // namespace

Names tests_reaching(const ScoredFault& fault, const Survey& survey, const Names& tests) {
  Keys naming;
  Keys pasting;
  if (!fault.change.is_of_call()) {
    const layer::KernelChange change(fault.change);
    for (const auto& [digest, text] : survey.programs()) {
      if (change.is_named_in(text)) naming.insert(digest);
      if (change.may_be_pasted_in(text)) pasting.insert(digest);
    }
  }
  const std::string condition = fault.condition_key();
  Names reaching;
  Names reaching_in_error;
  Keys doubtful;
  for (const std::string& name : tests) {
    const SurveyedTest* test = survey.find(name);
    if (test == nullptr || test->status == Status::skip) continue;
    const bool reaches =
        test->conditions_met.contains(condition) || shares_any(test->programs, naming);
    const bool may_reach = survey.is_met_at_start(condition) || shares_any(test->programs, pasting);
    if (reaches || (may_reach && is_in_group(name, fault))) reaching.push_back(name);
    if (!reaches) doubtful.insert(name);
    if (test->conditions_met_in_error.contains(condition)) reaching_in_error.push_back(name);
  }
  // A fault that touches only invalid calls loses an error code, so tests of errors are its judges.
  if (reaching.empty()) return likeliest_first(fault, survey, reaching_in_error, {});
  return likeliest_first(fault, survey, reaching, doubtful);
}

Names likeliest_of_group(const ScoredFault& fault, const Survey& survey, const Names& tests) {
  constexpr std::size_t count = 10;
  Names reaching = tests_reaching(fault, survey, tests);
  if (reaching.empty()) reaching = tests;
  std::erase_if(reaching, [&](const std::string& name) {
    return !is_in_group(name, fault) || survey.find(name) == nullptr;
  });
  reaching = likeliest_first(fault, survey, reaching, {});
  reaching.resize(std::min(reaching.size(), count));
  return reaching;
}

Names tests_to_survey(const ScoredFault& fault, const Survey& survey, const Names& tests,
                      Scope scope) {
  // Thousands of tests of built-ins make the very same calls. A few may speak for them.
  constexpr std::size_t max_with_same_calls = 40;
  constexpr std::size_t max_outdated = 300;
  const std::string condition = fault.condition_key();
  std::map<std::string, std::size_t> count_by_calls;
  Names wanted;
  Names outdated;
  for (const std::string& name : tests) {
    const bool is_own = is_in_group(name, fault);
    if (scope == Scope::own_group && !is_own) continue;
    const SurveyedTest* test = survey.find(name);
    if (test == nullptr) {
      wanted.push_back(name);
      continue;
    }
    if (test->functions.contains(fault.change.subject)) {
      const std::string calls = fmt::format("{} {}", group_of(name), test->functions);
      const bool matters = ++count_by_calls[calls] <= max_with_same_calls || is_own;
      if (matters && !test->conditions_watched->contains(condition)) wanted.push_back(name);
    }
    if (is_own && scope == Scope::own_group && !test->is_current) outdated.push_back(name);
  }
  outdated = likeliest_first(fault, survey, outdated, {});
  outdated.resize(std::min(outdated.size(), max_outdated));
  wanted.insert(wanted.end(), outdated.begin(), outdated.end());
  return wanted;
}

}  // namespace utest::mutate
