// A topic is a kernel file that is also compiled as C++, so that each kernel is its own model.
//
// Such a file has what its cases share, then the line `// Cases`, and then the cases:
//
//   uint twice(uint value) { return 2 * value; }
//
//   CASE(call, "A function returns its result.", .needs = {needs::int64()}) {
//     PUT(twice(x));
//   }
//
// What stands between two cases belongs to the second. A case ends at the first `}` that starts a
// line. Members of `CaseOptions` may follow its rule.
#pragma once

#include <string>
#include <vector>

#include "utest/suites/language/engine.hpp"

namespace utest::language {

struct Topic {
  std::string name{};  ///< The tests are language.<topic>.<case>[.<form>].
  std::string file{};
  /// If there are any, each case is a test in each form, and `FORM(name)` is a constant condition.
  std::vector<std::string> forms{};
};

struct CaseOptions {
  std::string rule{};
  Dialect dialect{};
  std::vector<Requirement> needs{};
  std::string attributes{};  ///< Of the kernel.
  Word required_members = 0;
  /// For text that some drivers build without complaint, into a program whose kernels all fail.
  bool has_own_program = false;
};

using SharedModel = void (*)(WorkItem& item, std::string_view form);

struct RegisterShared {
  RegisterShared(const Topic& topic, const std::string& name, SharedModel model,
                 const CaseOptions& options, Location where = Location::here());
};

}  // namespace utest::language
