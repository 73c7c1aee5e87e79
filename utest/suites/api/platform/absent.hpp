// "OpenCL 3.0 Backwards Compatibility": what calls do on a device that lacks an optional feature.
// What clGetDeviceInfo then answers is checked with each query.
//
// Without the feature some arguments cannot be valid either, such as a program from IL. Their
// error codes are then allowed too.
#pragma once

#include "utest/features.hpp"
#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {

struct Consequence {
  const char* name;
  void (*check)(Test&);
};

struct RegisterAbsence {
  RegisterAbsence(const std::string& name, const Feature& feature, const std::string& rule,
                  const std::vector<Consequence>& consequences, Location where = Location::here()) {
    for (const Consequence& row : consequences) {
      const auto body = [&feature, row](Test& t) {
        need_absent(t, feature);
        row.check(t);
      };
      register_test({.name = "api.absent." + name + "." + row.name,
                     .rule = rule,
                     .needs = {needs::opencl(3, 0)},
                     .batch = "api.absent"},
                    body, where);
    }
  }
};

inline void expect_unsupported(Test& t, Answer answer, const char* call) {
  expect_refusal(t, answer, {CL_INVALID_OPERATION}, call);
}

/// Calls a function that says nothing but its status.
#define EXPECT_UNSUPPORTED(t, function, ...) \
  expect_unsupported(t, {function(__VA_ARGS__)}, #function)

/// Calls a function that creates an object, adding its last argument.
#define EXPECT_NOT_CREATED(t, Wrapper, function, ...)                     \
  [&] {                                                                   \
    cl_int status = status_not_written;                                   \
    const auto handle = function(__VA_ARGS__, &status);                   \
    expect_unsupported(t, answer_of<Wrapper>(handle, status), #function); \
  }()

/// Under OpenCL C 3.0, non-uniform work-groups would be allowed if the device had them.
inline cl::Program some_program(Test& t) {
  return t.device().build(load_source("api/platform/platform_basics.cl", "-cl-std=CL3.0"));
}

inline cl::Kernel some_kernel(Test& t) {
  return {some_program(t), "triple_and_add"};
}

inline cl::Buffer some_buffer(Test& t) {
  return {t.context(), CL_MEM_READ_WRITE, 4096};
}

}  // namespace utest::platform
