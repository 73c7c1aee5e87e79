#include "utest/runner/pattern.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "utest/harness/text.hpp"

namespace utest {
namespace {

bool holds_whole_parts(std::string_view name, std::string_view parts) {
  for (auto start = name.find(parts); start < name.size(); start = name.find(parts, start + 1)) {
    const std::size_t end = start + parts.size();
    if ((start == 0 || name[start - 1] == '.') && (end == name.size() || name[end] == '.')) {
      return true;
    }
  }
  return false;
}

/// How many letters must be added, dropped or changed to make one text of the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> above(to.size() + 1);
  std::iota(above.begin(), above.end(), 0);
  std::vector<std::size_t> row = above;
  for (const char letter : from) {
    row[0] = above[0] + 1;
    for (std::size_t i = 0; i < to.size(); ++i) {
      row[i + 1] = std::min({above[i] + (letter == to[i] ? 0 : 1), above[i + 1] + 1, row[i] + 1});
    }
    std::swap(above, row);
  }
  return above.back();
}

/// Every run of `length` parts in any name, and every name with fewer.
std::set<std::string> runs_of_parts(const Catalog& catalog, std::size_t length) {
  std::set<std::string> runs;
  for (const TestCase& test : catalog.tests()) {
    const std::vector<std::string> parts = split(test.info.name, ".");
    const std::size_t count = std::min(length, parts.size());
    for (std::size_t first = 0; first + count <= parts.size(); ++first) {
      runs.insert(fmt::format("{}", fmt::join(std::span(parts).subspan(first, count), ".")));
    }
  }
  return runs;
}

}  // namespace

bool is_glob(std::string_view pattern) {
  return pattern.find_first_of("*?[") != std::string_view::npos;
}

bool matches_glob(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

TestList tests_matching(const Catalog& catalog, const std::string& pattern) {
  if (const TestCase* test = catalog.find(pattern)) return {test};
  const bool glob = is_glob(pattern);
  TestList tests;
  for (const TestCase& test : catalog.tests()) {
    const std::string& name = test.info.name;
    if (glob ? matches_glob(pattern, name) : holds_whole_parts(name, pattern))
      tests.push_back(&test);
  }
  return tests;
}

std::vector<std::string> similar_patterns(const Catalog& catalog, const std::string& pattern) {
  constexpr std::size_t max_suggestions = 5;
  constexpr std::size_t max_pattern_length = 200;
  if (pattern.empty() || pattern.size() > max_pattern_length) return {};

  const std::size_t max_distance = std::max<std::size_t>(2, pattern.size() / 4);
  std::set<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& run : runs_of_parts(catalog, std::ranges::count(pattern, '.') + 1)) {
    const std::size_t distance = edit_distance(pattern, run);
    const bool is_near = distance <= max_distance && distance < run.size();
    if (is_near || run.find(pattern) != std::string::npos) ranked.emplace(distance, run);
  }
  std::vector<std::string> suggestions;
  for (const auto& [distance, run] : ranked) {
    // Among thousands of names, some are always two letters away. A nearer one is the better guess.
    const bool is_likely =
        distance == ranked.begin()->first || run.find(pattern) != std::string::npos;
    if (is_likely && suggestions.size() < max_suggestions) suggestions.push_back(run);
  }
  return suggestions;
}

}  // namespace utest
