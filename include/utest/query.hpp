// The rules that all clGet*Info functions share, checked whenever a test asks for a value.
#pragma once

#include <cstring>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "utest/test.hpp"

namespace utest {

/// A clGet*Info function with all but its last three arguments.
struct Query {
  std::string call;  ///< For messages and symptoms, such as "clGetEventInfo".
  std::function<cl_int(std::size_t room, void* value, std::size_t* size)> ask;
};

/// UTEST_QUERY(clGetEventInfo, event(), CL_EVENT_CONTEXT). Label it with a subcase.
#define UTEST_QUERY(function, ...) ::utest::bind_query(#function, function, __VA_ARGS__)

template <class Function, class... Arguments>
Query bind_query(const char* call, Function function, Arguments... arguments) {
  return {call, [=](std::size_t room, void* value, std::size_t* size) {
            return function(arguments..., room, value, size);
          }};
}

/// Asks with each output left out, and with exact, spare and too little room. Throws a Failure
/// unless the answer is a whole number of elements, or `is_single` and exactly one.
Bytes query_bytes(Test& t, const Query& query, std::size_t element_size, bool is_single,
                  Location where = Location::here());

template <class T>
T query_value(Test& t, const Query& query, Location where = Location::here()) {
  T value;
  std::memcpy(&value, query_bytes(t, query, sizeof value, true, where).data(), sizeof value);
  return value;
}

template <class T>
std::vector<T> query_array(Test& t, const Query& query, Location where = Location::here()) {
  const Bytes bytes = query_bytes(t, query, sizeof(T), false, where);
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

/// The answer's size must count its terminating zero.
std::string query_text(Test& t, const Query& query, Location where = Location::here());

/// For a name that the function does not know, or an object that has no such value.
bool expect_refused(Test& t, const Query& query, const std::vector<cl_int>& allowed,
                    Location where = Location::here());

// Plain questions, for a test whose subject is something else.

template <class T>
T device_value(cl_device_id device, cl_device_info name) {
  T value{};
  check_call(clGetDeviceInfo(device, name, sizeof value, &value, nullptr), "clGetDeviceInfo");
  return value;
}
template <class T>
T device_value(Test& t, cl_device_info name) {
  return device_value<T>(t.device().id(), name);
}
Bytes device_bytes(cl_device_id device, cl_device_info name);
std::string device_text(cl_device_id device, cl_device_info name);
std::string platform_text(cl_platform_id platform, cl_platform_info name);

using Names = std::multiset<std::string>;
/// The names in an answer such as that for CL_DEVICE_EXTENSIONS.
Names names_in(const std::string& text, char separator = ' ');

}  // namespace utest
