// Which tests a run takes.
#pragma once

#include <string>
#include <vector>

#include "utest/report/record.hpp"
#include "utest/runner/pattern.hpp"

namespace utest {

enum class KnownIssues { if_named, included, excluded, only };

struct Selection {
  std::vector<std::string> patterns{};
  std::vector<std::string> excludes{};
  KnownIssues issues = KnownIssues::if_named;
  bool benchmarks = false;
  Shard shard{};

  [[nodiscard]] bool is_whole_suite() const;
};

/// In the catalog's order, before sharding. Throws SetupError if a pattern matches nothing, or if
/// no test is left.
TestList select_tests(const Catalog& catalog, const Selection& selection);

/// A test's shard depends on its own name, or its batch's, and on nothing else.
TestList tests_of_shard(const TestList& tests, Shard shard);

}  // namespace utest
