// The registered tests, as the runner sees them.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "utest/registry.hpp"

namespace utest {

struct TestCase {
  TestInfo info;
  TestBody body;
  Location where;
};

std::string_view group_of(std::string_view test_name);

class Catalog {
 public:
  /// Throws SetupError on a malformed or ambiguous name.
  explicit Catalog(std::vector<TestCase> tests);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  /// Everything that this program registered before the first call.
  static const Catalog& registered();

  /// By group, then by source file, then in the order written.
  [[nodiscard]] const std::vector<TestCase>& tests() const { return tests_; }
  /// Null if there is no such test.
  [[nodiscard]] const TestCase* find(std::string_view name) const;
  [[nodiscard]] const std::vector<const TestCase*>& batch(const std::string& key) const {
    return batches_.at(key);
  }

 private:
  std::vector<TestCase> tests_;
  std::unordered_map<std::string_view, const TestCase*> by_name_;
  std::unordered_map<std::string, std::vector<const TestCase*>> batches_;
};

}  // namespace utest
