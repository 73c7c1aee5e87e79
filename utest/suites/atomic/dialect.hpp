// The parts of the atomic functions that a device's OpenCL C has.
#pragma once

#include <string>
#include <vector>

#include "utest/test.hpp"

namespace utest::atomic {

// OpenCL C 2.0 has all of these but the last. OpenCL C 3.0 has the functions, and the rest by
// choice.
Requirement c11_atomics();
Requirement acquire_and_release();
Requirement sequential_consistency();
Requirement device_scope();
Requirement all_devices_scope();
Requirement generic_pointers();
Requirement program_scope_variables();
Requirement sub_group_scope();

/// For atomic_long, atomic_ulong and atomic_double.
std::vector<Requirement> wide_atomics();

bool has(Test& t, const Requirement& requirement);
bool has_opencl_c_3(const Capabilities& device);

/// The -cl-std option for the C11 functions.
std::string c11_option(Test& t);

/// Enables each extension that the device has and that an atomic function or type may need.
std::string extension_pragmas(Test& t);

}  // namespace utest::atomic
