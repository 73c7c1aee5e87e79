// The table of OpenCL C's Vector Data Load and Store Functions.
#pragma once

#include "utest/opencl.hpp"
// After the header that chooses the version of OpenCL.
#include <CL/cl_half.h>

#include <string>
#include <vector>

#include "utest/capabilities.hpp"
#include "utest/value.hpp"

namespace utest::vload {

struct Element {
  std::string name;
  ValueType::Kind kind;
  std::size_t size;
  std::vector<Requirement> needs{};
};

enum class Direction { load, store };

struct Builtin {
  std::string name;
  Direction direction;
  bool converts = false;  ///< Memory holds halves, and the lanes are floats or doubles.
  bool aligned = false;   ///< The address is aligned to the vector, not only to its element.
  std::string rule;
};

struct Rounding {
  std::string suffix{};  ///< Empty for the default mode.
  cl_half_rounding_mode mode = CL_HALF_RTE;
};

/// The overloads that differ only in width and address space. They make one test.
struct Form {
  std::string test;
  std::string batch;
  Builtin builtin;
  Element in_memory;
  Element in_lanes;
  Rounding rounding{};

  [[nodiscard]] bool is_store() const { return builtin.direction == Direction::store; }
  [[nodiscard]] std::vector<std::size_t> widths() const;
  /// The elements from one offset to the next.
  [[nodiscard]] std::size_t stride(std::size_t width) const;
  /// Such as "vstorea_half3_rtz".
  [[nodiscard]] std::string function(std::size_t width) const;
  /// Such as "float3".
  [[nodiscard]] std::string vector_type(std::size_t width) const;
};

const std::vector<Form>& forms();

enum class Region { global, local, private_, constant };

/// Where a pointer points, and whether its type says so.
struct Space {
  std::string name;
  Region region;
  std::string qualifier;  ///< Empty for a generic pointer.

  [[nodiscard]] bool is_generic() const { return qualifier.empty(); }
};

std::vector<Space> spaces_of(const Form& form);

}  // namespace utest::vload
