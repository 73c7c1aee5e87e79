// The language versions and optimisation settings under which a test's kernels are built.
#pragma once

#include <functional>
#include <string>

#include "utest/test.hpp"

namespace utest::language {

/// The versions of OpenCL C in which some text is valid.
struct Dialect {
  Version since{1, 1};       ///< The oldest that -cl-std can name.
  const char* feature = "";  ///< What it needs from 3.0 on, where that became optional.

  [[nodiscard]] bool includes(Version standard, const Capabilities& device) const;
  /// That the device lists at least one of those versions.
  [[nodiscard]] Requirement requirement() const;
};

inline constexpr Dialect c_1_2{{1, 2}};
inline constexpr Dialect c_2_0{{2, 0}};
inline constexpr Dialect c_3_0{{3, 0}};
inline constexpr Dialect with_generic_space{{2, 0}, "__opencl_c_generic_address_space"};
inline constexpr Dialect with_global_variables{{2, 0}, "__opencl_c_program_scope_global_variables"};
inline constexpr Dialect with_blocks{{2, 0}, "__opencl_c_device_enqueue"};
inline constexpr Dialect with_device_scope{{2, 0}, "__opencl_c_atomic_scope_device"};
inline constexpr Dialect with_all_devices_scope{{2, 0}, "__opencl_c_atomic_scope_all_devices"};

struct Build {
  Version standard;
  bool optimised = true;

  [[nodiscard]] std::string options() const;
};

/// Runs `body` as a subcase for each build. The quick level meets every version and both settings
/// of the optimiser, and the higher levels cross them.
void for_each_build(Test& t, const Dialect& dialect, const std::function<void(const Build&)>& body);

/// A test's name as an identifier, without the group.
std::string kernel_name(std::string_view test);

}  // namespace utest::language
