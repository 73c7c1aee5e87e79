// Ways for one work-item to hand plain data to another, and the kernels that are made from them.
#pragma once

#include <string>
#include <vector>

#include "utest/test.hpp"

namespace utest::atomic {

/// In `publish` and `observe`, SCOPE is the memory scope and FENCES the flags for a fence.
struct Protocol {
  std::string name;
  std::string publish;
  std::string observe;
  std::vector<Requirement> needs{};
  std::string atomic_type = "atomic_uint";  ///< "uint" for the legacy functions.
  /// Of two work-items that both publish and then observe, at least one sees the other.
  bool is_mutual = false;
};

/// Tests that differ in their protocol alone.
struct Litmus {
  std::string name;
  std::string rule;
  std::string kernel_file;
  std::vector<Protocol> protocols;
};

struct Launch {
  const Protocol& protocol;
  cl::Kernel kernel;
  bool across_groups;
  std::size_t group_size;  ///< Even.
};

/// The test runs `check` in a subcase for each kind of memory and scope that the device has.
void register_litmus(const Litmus& litmus, void (*check)(Test&, const Launch&));

}  // namespace utest::atomic
