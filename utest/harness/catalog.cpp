#include "utest/harness/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "utest/harness/classic_names.hpp"
#include "utest/harness/setup_error.hpp"

namespace utest {
namespace {

/// From the most basic to the most demanding. Other groups follow in alphabetical order.
constexpr std::array<std::string_view, 19> group_order{
    "smoke",    "workload",   "api",        "memory", "image",   "event", "program",
    "language", "integer",    "relational", "common", "convert", "vload", "math",
    "atomic",   "collective", "svm",        "printf", "ext"};

std::vector<TestCase>& pending_tests() {
  static std::vector<TestCase> tests;
  return tests;
}

std::vector<std::function<void()>>& late_registrations() {
  static std::vector<std::function<void()>> functions;
  return functions;
}

std::vector<TestCase> all_registered_tests() {
  for (const std::function<void()>& register_tests : late_registrations())
    register_tests();
  return std::move(pending_tests());
}

auto order_of(const TestCase& test) {
  const std::string_view group = group_of(test.info.name);
  const auto rank = std::ranges::find(group_order, group) - group_order.begin();
  return std::tuple(rank, group, std::string_view(test.where.file));
}

bool is_well_formed(std::string_view name) {
  const auto is_allowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
  };
  return std::ranges::all_of(name, is_allowed) && name.find('.') != std::string_view::npos &&
         name.find("..") == std::string_view::npos && name.front() != '.' && name.back() != '.';
}

std::string place_of(const TestCase& test) {
  return fmt::format("{}:{}", test.where.file, test.where.line);
}

}  // namespace

void register_test(TestInfo info, TestBody body, Location where) {
  pending_tests().push_back({std::move(info), std::move(body), where});
}

RegisterLater::RegisterLater(std::function<void()> register_tests) {
  late_registrations().push_back(std::move(register_tests));
}

std::string_view group_of(std::string_view test_name) {
  return test_name.substr(0, test_name.find('.'));
}

Catalog::Catalog(std::vector<TestCase> tests) : tests_(std::move(tests)) {
  if (!std::ranges::is_sorted(tests_, {}, order_of)) std::ranges::stable_sort(tests_, {}, order_of);
  for (const TestCase& test : tests_) {
    const std::string& name = test.info.name;
    if (!is_well_formed(name)) {
      throw SetupError(fmt::format("{}: the name '{}' is not <group>.<test> in a-z, 0-9 and _",
                                   place_of(test), name));
    }
    const auto [first, is_new] = by_name_.emplace(name, &test);
    if (!is_new) {
      throw SetupError(fmt::format("two tests are named {}, at {} and at {}. Rename one", name,
                                   place_of(*first->second), place_of(test)));
    }
    if (!test.info.batch.empty()) batches_[test.info.batch].push_back(&test);
  }
  // A name is also a pattern, so one that begins another could not be run alone.
  for (const TestCase& test : tests_) {
    const std::string_view name = test.info.name;
    for (auto dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
      if (const TestCase* shorter = find(name.substr(0, dot))) {
        throw SetupError(fmt::format("{}: the name {} begins the name {}. Add a part to it",
                                     place_of(*shorter), shorter->info.name, name));
      }
    }
  }
}

const Catalog& Catalog::registered() {
  static const Catalog catalog(classic::with_distinct_names(all_registered_tests()));
  return catalog;
}

const TestCase* Catalog::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

}  // namespace utest
