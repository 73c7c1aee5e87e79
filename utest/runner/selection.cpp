#include "utest/runner/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

#include "utest/harness/digest.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"

namespace utest {
namespace {

/// Names are in lower case, and one pasted from the console ends in "()".
std::string normalised(std::string_view pattern) {
  pattern = trimmed(pattern);
  if (pattern.ends_with("()")) pattern.remove_suffix(2);
  return lower_case(pattern);
}

/// Replaces each @FILE with the patterns in it.
std::vector<std::string> expanded(const std::vector<std::string>& arguments) {
  std::vector<std::string> patterns;
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@')) {
      patterns.push_back(normalised(argument));
      continue;
    }
    for (const Line& line : read_lines(argument.substr(1))) {
      const std::string pattern = normalised(line.text.substr(0, line.text.find('#')));
      if (!pattern.empty()) patterns.push_back(pattern);
    }
  }
  return patterns;
}

TestList matches_or_error(const Catalog& catalog, const std::string& pattern) {
  TestList tests = tests_matching(catalog, pattern);
  if (!tests.empty()) return tests;
  const std::vector<std::string> similar = similar_patterns(catalog, pattern);
  const std::string advice = is_glob(pattern) ? "A glob must match the whole name. "
                             : similar.empty()
                                 ? ""
                                 : fmt::format("Did you mean {}? ", fmt::join(similar, " or "));
  throw SetupError(
      fmt::format("no test matches '{}'. {}utest_run --list prints every name", pattern, advice));
}

/// `pattern` is the one that matched the test, or empty if none was given.
bool is_wanted(const TestInfo& test, const std::string& pattern, const Selection& selection) {
  if (test.benchmark != selection.benchmarks) return false;
  if (group_of(test.name) == "fuzz" && !pattern.starts_with("fuzz")) return false;
  switch (selection.issues) {
    case KnownIssues::if_named:
      return !test.known_issue || (!pattern.empty() && test.name.ends_with(pattern));
    case KnownIssues::excluded:
      return !test.known_issue;
    case KnownIssues::only:
      return test.known_issue;
    case KnownIssues::included:
      break;
  }
  return true;
}

std::string why_unwanted(const TestInfo& test, const Selection& selection) {
  if (test.benchmark && !selection.benchmarks) return "only benchmarks. Add --bench";
  if (!test.benchmark && selection.benchmarks) return "no benchmark. Try --bench --list";
  return "only tests that run when asked for. Name them in full, or add -a";
}

std::unordered_set<const TestCase*> tests_named(const Catalog& catalog,
                                                const Selection& selection) {
  std::unordered_set<const TestCase*> chosen;
  for (const std::string& pattern : expanded(selection.patterns)) {
    TestList tests = matches_or_error(catalog, pattern);
    const TestInfo& example = tests.front()->info;
    std::erase_if(tests,
                  [&](const TestCase* test) { return !is_wanted(test->info, pattern, selection); });
    if (tests.empty()) {
      throw SetupError(fmt::format("'{}' matches {}", pattern, why_unwanted(example, selection)));
    }
    chosen.insert(tests.begin(), tests.end());
  }
  if (chosen.empty() && !selection.patterns.empty()) {
    throw SetupError(fmt::format("{} names no test", fmt::join(selection.patterns, " ")));
  }
  return chosen;
}

}  // namespace

bool Selection::is_whole_suite() const {
  return patterns.empty() && excludes.empty() && !benchmarks && shard.count == 1 &&
         issues != KnownIssues::only;
}

TestList select_tests(const Catalog& catalog, const Selection& selection) {
  const std::unordered_set<const TestCase*> named = tests_named(catalog, selection);
  std::unordered_set<const TestCase*> excluded;
  for (const std::string& pattern : expanded(selection.excludes)) {
    const TestList tests = matches_or_error(catalog, pattern);
    excluded.insert(tests.begin(), tests.end());
  }

  TestList tests;
  for (const TestCase& test : catalog.tests()) {
    const bool chosen = named.empty() ? is_wanted(test.info, "", selection) : named.contains(&test);
    if (chosen && !excluded.contains(&test)) tests.push_back(&test);
  }
  if (tests.empty()) {
    throw SetupError(excluded.empty() ? "no test is of the kind asked for"
                                      : "--exclude leaves no test to run");
  }
  return tests;
}

TestList tests_of_shard(const TestList& tests, Shard shard) {
  TestList part;
  for (const TestCase* test : tests) {
    const std::string& key = test->info.batch.empty() ? test->info.name : test->info.batch;
    if (static_cast<int>(digest_of(key) % shard.count) + 1 == shard.index) part.push_back(test);
  }
  return part;
}

}  // namespace utest
