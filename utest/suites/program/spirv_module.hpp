// Writes the few small SPIR-V modules that the tests of IL programs need.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "utest/capabilities.hpp"

namespace utest::programs::spirv {

using Words = std::vector<std::uint32_t>;

struct Target {
  Version version{1, 0};
  unsigned address_bits = 64;
};

struct Scalar {
  enum class Kind { boolean, integer, floating };
  Kind kind = Kind::integer;
  unsigned bytes = 4;  ///< A boolean is stored as one byte of 0 or 1.
};

struct Constant {
  std::uint64_t bits = 0;
  std::optional<std::uint32_t> spec_id{};  ///< With one, `bits` is only the default.
};

/// kernel void report(global T *out), which stores the constants in their order.
Words storing_module(const Target& target, Scalar type, const std::vector<Constant>& constants,
                     std::optional<std::array<std::uint32_t, 3>> required_group = {});

/// kernel void report(global int *out) { *out = imported(); }
Words importing_module(const Target& target);
/// int imported(void) { return value; }
Words exporting_module(const Target& target, std::uint32_t value);

}  // namespace utest::programs::spirv
