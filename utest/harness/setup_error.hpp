#pragma once

#include <stdexcept>

namespace utest {

/// The program cannot do what it was asked. The message says why and what to do; the status is 2.
class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace utest
