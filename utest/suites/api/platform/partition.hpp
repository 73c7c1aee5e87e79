// What the tests of sub-devices and of several devices share.
#pragma once

#include "utest/sub_devices.hpp"
#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {

cl_uint compute_units(cl_device_id device);

/// The device under test and another of its platform. Throws Skip if there is none.
std::vector<cl::Device> two_root_devices(Test& t);
/// Root devices if there are two, else sub-devices.
std::vector<cl::Device> two_devices(Test& t);

/// The kernel triple_and_add, built for every device of `context`.
cl::Kernel triple_and_add_kernel(Test& t, const cl::Context& context);
/// What that kernel does.
void triple_and_add(std::vector<cl_uint>& values, cl_uint addend);
/// The number of values in every launch of it, since some drivers compile for each.
inline constexpr std::size_t launch_size = 64;
/// Runs that kernel on `queue`.
void expect_working_kernel(Test& t, const cl::Context& context, const cl::CommandQueue& queue);

}  // namespace utest::platform
