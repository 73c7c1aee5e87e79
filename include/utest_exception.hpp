#pragma once

#include <string>

#include "utest/finding.hpp"

/// What a failed check of the classic API throws. A test may catch one, or throw its own to fail.
class Exception : public utest::Failure {
 public:
  using Failure::Failure;
  Exception(const std::string& message) : Failure(utest::Finding{.subject = message}) {}
};
