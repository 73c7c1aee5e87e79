// What the tests of platforms, devices, contexts and queues share.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "utest/features.hpp"
#include "utest/mistakes.hpp"
#include "utest/query.hpp"
#include "utest/test.hpp"

namespace utest::platform {

/// An entry point that returns a new object, and its status through a pointer.
template <class Wrapper>
struct CreatingCall : Call {
  using Call::Call;

  virtual typename Wrapper::cl_type create(cl_int* status) = 0;
  Answer make() final {
    cl_int status = status_not_written;
    const auto handle = create(&status);
    return answer_of<Wrapper>(handle, status);
  }
  /// Throws unless the call makes one.
  Wrapper new_object(const char* function) {
    cl_int status = status_not_written;
    const auto handle = create(&status);
    return created<Wrapper>(handle, status, function);
  }
};

/// The name of a query. In a table's row it also names the test.
struct Parameter {
  cl_uint code;
  const char* macro;

  /// "max_samplers" for CL_DEVICE_MAX_SAMPLERS.
  explicit operator std::string() const;
};
#define PARAMETER(macro) (::utest::platform::Parameter{macro, #macro})

std::vector<cl_platform_id> all_platforms();
/// Empty if the platform has no device of that type.
std::vector<cl_device_id> devices_of_type(Test& t, cl_device_type type);

struct DeviceType {
  const char* name;
  cl_device_type bits;
};
/// What clGetDeviceIDs and clCreateContextFromType take.
std::vector<DeviceType> device_types();

// Objects

using ContextProperties = std::vector<cl_context_properties>;
/// A terminated list that names the platform under test.
ContextProperties platform_properties(Test& t);
cl::Context new_context(Test& t, const std::vector<cl::Device>& devices);
cl::Context new_context(Test& t);
cl::CommandQueue new_queue(const cl::Context& context, cl_device_id device);
cl::Sampler new_sampler(const cl::Context& context);

// Checks

void expect_refusal(Test& t, Answer answer, const std::vector<cl_int>& allowed,
                    std::string_view call, Location where = Location::here());
/// Compares the lengths first.
void expect_list(Test& t, Numbers actual, Numbers expected, const std::string& subject,
                 Location where = Location::here());
/// In any order.
void expect_same_devices(Test& t, const std::vector<cl_device_id>& actual,
                         const std::vector<cl_device_id>& expected, std::string_view claim,
                         Location where = Location::here());
void expect_includes(Test& t, const std::set<std::string>& actual,
                     const std::set<std::string>& required, std::string_view claim,
                     Location where = Location::here());
/// The queue carries numbers into a new buffer and out again.
void expect_working_queue(Test& t, const cl::Context& context, const cl::CommandQueue& queue);

}  // namespace utest::platform
