// Finds the largest part of a batch that builds and holds the running test.
#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/build.hpp"
#include "utest/harness/evidence.hpp"
#include "utest/harness/execution.hpp"
#include "utest/test.hpp"

namespace utest {
namespace {

using Part = std::span<const std::string>;

/// The same for every selection, so that a rerun compiles the same kernel.
std::vector<std::string> supported_members(const Execution& execution) {
  if (execution.info().batch.empty() || evidence::wants_smallest()) return {execution.info().name};
  std::vector<std::string> names;
  for (const TestCase* member : Catalog::registered().batch(execution.info().batch)) {
    if (meets(execution.device().capabilities(), member->info.needs))
      names.push_back(member->info.name);
  }
  return names;
}

class PartBuilder {
 public:
  PartBuilder(Execution& execution, const BatchSource& source)
      : execution_(execution), source_(source) {}

  /// The program, or else why there is none. A crash in here is the part's, not the test's.
  std::variant<cl::Program, Finding> try_build(Part part) {
    const std::string key = fmt::format("{} to {}", part.front(), part.back());
    if (execution_.settings().fatal_builds.contains(key)) {
      return Finding{.kind = FindingKind::build_failure,
                     .detail = "The build crashed the process or did not return."};
    }
    const Source source = source_(part);
    execution_.send(SharedBuild{key});
    std::variant<cl::Program, Finding> result;
    try {
      result = execution_.device().build(source);
    } catch (const BuildFailure& failure) {
      result = failure.finding();
    } catch (...) {
      execution_.send(SharedBuild{});
      throw;
    }
    execution_.send(SharedBuild{});
    return result;
  }

  bool builds(Part part) { return std::holds_alternative<cl::Program>(try_build(part)); }

 private:
  Execution& execution_;
  const BatchSource& source_;
};

}  // namespace

cl::Program Test::batch_program(const BatchSource& source) {
  const std::vector<std::string> members = supported_members(*execution_);
  PartBuilder builder(*execution_, source);
  Part part = members;
  while (part.size() > 1) {
    auto result = builder.try_build(part);
    if (auto* program = std::get_if<cl::Program>(&result)) return *program;

    const Part first = part.first(part.size() / 2);
    const Part second = part.subspan(first.size());
    // Halves that build only apart are a bug too. It goes to the test at the seam, so that one
    // test reports it, and always the same one.
    if (second.front() == name() && builder.builds(first) && builder.builds(second)) {
      auto& finding = std::get<Finding>(result);
      finding.subject = fmt::format("the program of {} to {}, though each half of it builds",
                                    part.front(), part.back());
      throw BuildFailure(finding, source(part).text);
    }
    part = std::ranges::count(first, name()) != 0 ? first : second;
  }
  return device().build(source(part));
}

}  // namespace utest
