#include "utest/harness/classic_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "utest/harness/text.hpp"

namespace utest::classic {
namespace {

std::string name_part(std::string_view text) {
  const auto is_foreign = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); };
  std::string part = lower_case(text);
  std::ranges::replace_if(part, is_foreign, '_');
  return part;
}

/// The sets of two or more classic tests with one name, each in the order of registration.
std::vector<std::vector<TestCase*>> namesakes(std::vector<TestCase>& tests) {
  std::map<std::string_view, std::vector<TestCase*>> by_name;
  for (TestCase& test : tests) {
    if (group_of(test.info.name) == "classic") by_name[test.info.name].push_back(&test);
  }
  std::vector<std::vector<TestCase*>> sets;
  for (auto& [name, set] : by_name) {
    if (set.size() > 1) sets.push_back(std::move(set));
  }
  return sets;
}

}  // namespace

std::string test_name_for(std::string_view function_name) {
  return "classic." + name_part(function_name);
}

std::vector<TestCase> with_distinct_names(std::vector<TestCase> tests) {
  for (const std::vector<TestCase*>& set : namesakes(tests)) {
    for (TestCase* test : set)
      test->info.name += "." + name_part(std::filesystem::path(test->where.file).stem().string());
  }
  for (const std::vector<TestCase*>& set : namesakes(tests)) {
    int number = 0;
    for (TestCase* test : set)
      test->info.name += fmt::format(".{}", ++number);
  }
  return tests;
}

}  // namespace utest::classic
