// Tests add themselves to the suite; there is no list to edit.
#pragma once

#include <functional>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "utest/capabilities.hpp"
#include "utest/finding.hpp"

namespace utest {

class Test;

struct TestInfo {
  std::string name{};  ///< <group>.<test>[.<parameter>…] in a-z, 0-9 and _
  std::string rule{};  ///< What the specification requires; a failure prints it.
  std::vector<Requirement> needs{};
  std::vector<std::string> covers{};  ///< Extensions that it tests without needing them.
  std::string batch{};                ///< Tests with one key run in one worker and share programs.
  bool exclusive = false;             ///< Nothing else runs meanwhile.
  bool benchmark = false;             ///< Runs only with --bench, and alone.
  bool takes_input = false;           ///< It runs on the operands of --input, if there are any.
  bool known_issue = false;           ///< Runs only with -a or when named.
};

using TestBody = std::function<void(Test&)>;

void register_test(TestInfo info, TestBody body, Location where = Location::here());

/// Calls a function that registers tests once the program has started, so that the function may use
/// the global variables of other files.
struct RegisterLater {
  explicit RegisterLater(std::function<void()> register_tests);
};

/// The part that a table's row adds to its test's name: a number, a string or `row.name`.
template <class Row>
std::string parameter_name(const Row& row) {
  if constexpr (std::is_integral_v<Row>) {
    return std::to_string(row);
  } else if constexpr (std::is_constructible_v<std::string, Row>) {
    return std::string(row);
  } else {
    return std::string(row.name);
  }
}

/// Define one at namespace scope for each test, or for each table of tests.
struct Register {
  Register(TestInfo info, TestBody body, Location where = Location::here()) {
    register_test(std::move(info), std::move(body), where);
  }

  /// One test a row, which calls `body(test, row)`. A row's `needs`, if it has any, add to the
  /// table's.
  template <class Table, class Body>
  Register(const TestInfo& info, const Table& table, Body body, Location where = Location::here()) {
    for (const auto& row : table) {
      TestInfo row_info = info;
      row_info.name += "." + parameter_name(row);
      if constexpr (requires { row.needs; }) {
        row_info.needs.insert(row_info.needs.end(), std::begin(row.needs), std::end(row.needs));
      }
      const auto run_row = [body, row](Test& t) { body(t, row); };
      register_test(std::move(row_info), run_row, where);
    }
  }

  template <class Row, class Body>
  Register(const TestInfo& info, std::initializer_list<Row> table, Body body,
           Location where = Location::here())
      : Register(info, std::vector<Row>(table), body, where) {}
};

}  // namespace utest
