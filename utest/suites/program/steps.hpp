// The steps of a program's life, taken one by one. Each throws unless the driver succeeds.
#pragma once

#include <string>
#include <vector>

#include "utest/features.hpp"
#include "utest/mistakes.hpp"
#include "utest/query.hpp"
#include "utest/test.hpp"

namespace utest::programs {

/// Its kernel `report` writes the macro VALUE, which is `default_value` unless an option sets it.
std::string value_source();
inline constexpr cl_int default_value = 7;
/// With these options, `value_source` does not compile.
inline constexpr const char* breaking_options = "-D VALUE=undeclared_name";

/// Two halves of a program, which reports five times the macro FACTOR of the second.
inline constexpr const char* caller_source =
    "uint scaled(uint x);\n"
    "kernel void report(global int *out) { out[0] = scaled(5); }\n";
inline constexpr const char* callee_source = "uint scaled(uint x) { return x * FACTOR; }\n";

/// An expression of OpenCL C and the value that it must have.
struct Claim {
  std::string expression;
  cl_int value;
};

/// `prelude`, and a kernel `report` that writes the value of each expression.
std::string source_for(const std::string& prelude, const std::vector<Claim>& claims);

struct Header {
  std::string name;
  std::string text;
};

/// Skips the test if there is no online compiler.
cl::Program created(Test& t, const std::string& text);
cl::Program built(Test& t, const std::string& text, const std::string& options = {});
cl::Program compiled(Test& t, const std::string& text, const std::string& options = {},
                     const std::vector<Header>& headers = {});
cl::Program linked(Device& device, const std::vector<cl::Program>& inputs,
                   const std::string& options = {});

cl_int try_build(const cl::Program& program, const char* options);
cl_int try_compile(const cl::Program& program, const char* options);
/// The first status of `step` other than CL_INVALID_OPERATION, within a deadline: a finished
/// command may hold on to its kernel for a moment, and so forbid a new build.
cl_int once_kernels_are_gone(Test& t, const std::function<cl_int()>& step);
void build(Test& t, const cl::Program& program, const char* options);
/// Throws a Failure with the program's log unless `status` is CL_SUCCESS.
void require_success(Device& device, const cl::Program& program, cl_int status, const char* call);
std::string log_of(const Device& device, const cl::Program& program);

/// What one work-item of `kernel` writes to its only argument.
std::vector<cl_int> results_of(Device& device, const cl::Kernel& kernel, std::size_t count);
std::vector<cl_int> report_of(Device& device, const cl::Program& program, std::size_t count);
void expect_report(Test& t, const cl::Program& program, const std::vector<cl_int>& expected,
                   Location where = Location::here());
void expect_claims(Test& t, const cl::Program& program, const std::vector<Claim>& claims,
                   Location where = Location::here());

/// Compares a list that has no prescribed order.
void expect_names(Test& t, std::vector<std::string> actual, std::vector<std::string> expected,
                  std::string_view subject, Location where = Location::here());

/// The option under which the device has a feature of OpenCL C 2.0. Throws Skip if it has not.
std::string option_for_feature(Test& t, const Feature& feature);

/// That CL_DEVICE_SINGLE_FP_CONFIG has `flag`, or lacks it.
Requirement float_flag(std::string name, std::uint64_t flag, bool is_set = true);

}  // namespace utest::programs
