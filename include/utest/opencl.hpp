// The one configuration of the Khronos headers that every file shares.
#pragma once

// A device is tested by the version that it reports, so every version's calls are declared.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/opencl.hpp>

#include "utest/value.hpp"

namespace utest {

/// A start value for `errcode_ret`, so that a call which forgets to set it does not pass.
inline constexpr cl_int status_not_written = 0x0BADC0DE;

/// Throws, as opencl.hpp does, unless a C call succeeded. `call` is a string literal.
inline void check_call(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw cl::Error(status, call);
}

/// An error code together with its name in CL/cl.h.
Value status_value(cl_int status);

}  // namespace utest
