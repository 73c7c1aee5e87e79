// Every atomic function, with each of its types.
#pragma once

#include <string>
#include <vector>

#include "reference/atomic/history.hpp"
#include "utest/test.hpp"

namespace utest::atomic {

using ref::atomic::Operation;

enum class Family {
  legacy,    ///< atomic_add and atom_add
  c11,       ///< atomic_fetch_add
  floating,  ///< What cl_ext_float_atomics adds to those.
};

struct Type {
  std::string name;
  ref::Scalar scalar;
  std::vector<Requirement> needs{};
  bool is_address_sized = false;  ///< Then `scalar` gives only the signedness.
};

struct Function {
  std::string name;
  Operation operation;
  std::string rule;  ///< Completes a sentence that starts with the name.
  bool is_atomic = true;
  /// The signatures whose expected value is not private. They came late, and compilers that lack
  /// them should still be tested on the others.
  bool has_expected_in_memory = false;
};

/// One test.
struct Overload {
  Family family;
  Function function;
  Type type;
  std::vector<Requirement> needs{};

  [[nodiscard]] std::string test() const;
  /// Overloads with one key have one type and family, and share a kernel.
  [[nodiscard]] std::string batch() const;
};

const std::vector<Overload>& overloads();

}  // namespace utest::atomic
