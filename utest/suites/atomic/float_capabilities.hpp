// The queries of cl_ext_float_atomics, which Debian's headers lack.
#pragma once

#include "reference/builtins/scalar.hpp"
#include "utest/opencl.hpp"

namespace utest::atomic {

constexpr cl_device_info float_capabilities_query(ref::Scalar type) {
  if (type == ref::f32) return 0x4231;
  return type == ref::f64 ? 0x4232 : 0x4233;
}

// For global memory.
inline constexpr cl_bitfield can_load_and_store = 1 << 0;
inline constexpr cl_bitfield can_add = 1 << 1;
inline constexpr cl_bitfield can_min_and_max = 1 << 2;

constexpr cl_bitfield in_local_memory(cl_bitfield capability) {
  return capability << 16;
}

}  // namespace utest::atomic
