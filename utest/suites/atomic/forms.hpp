// The ways to write a call of an atomic function: address spaces, memory orders and scopes.
#pragma once

#include <string>
#include <vector>

#include "reference/atomic/plan.hpp"
#include "utest/suites/atomic/functions.hpp"

namespace utest::atomic {

enum class Space { global, local, generic };

struct Form {
  Space space;
  ref::atomic::Sharing sharing;  ///< As far as the scope allows.
  ref::atomic::Usage usage;
  std::string call;       ///< For messages.
  std::string statement;  ///< For a case of kernels/atomic/atomic_calls.cl.
};

/// Those that the device has, which may be none. Each order, scope and signature occurs; the full
/// level has each combination in global memory.
std::vector<Form> forms_of(Test& t, const Overload& overload);

}  // namespace utest::atomic
