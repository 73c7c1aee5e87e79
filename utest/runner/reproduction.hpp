// Records a test in a worker of its own, as small as it still fails, and writes its reproducer.
#pragma once

#include "utest/harness/errand.hpp"
#include "utest/runner/lane.hpp"

namespace utest {

/// `telling` is the finding that the reproducer should show, unless the test passed. A `replay`
/// is recorded in the test's place.
std::vector<Attachment> reproduce(Site& site, Lane& lane, const TestCase& test,
                                  const std::optional<Finding>& telling, const Options& options,
                                  const ErrandRequest* replay = nullptr);

/// A crash or hang, or else the first.
std::optional<Finding> telling_finding(const Outcome& outcome);

}  // namespace utest
