// The steps that show whether a device works at all: at the start, and again in each new worker.
#pragma once

#include <string>
#include <vector>

#include "utest/device.hpp"
#include "utest/harness/catalog.hpp"

namespace utest {

struct HealthCheck {
  Ability ability;
  std::string action;  ///< Completes the sentence "the device cannot …".
  bool compiles;
  TestCase test;
};

/// Each depends only on those before it.
const std::vector<HealthCheck>& health_checks();

}  // namespace utest
