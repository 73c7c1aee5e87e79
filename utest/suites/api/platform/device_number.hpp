// Asking a device for one number, and judging it.
#pragma once

#include <algorithm>

#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {

/// A custom device need not reach any minimum.
inline bool has_minima(Test& t) {
  return t.capabilities().type != "custom";
}

inline cl_ulong ask_number(Test& t, Parameter name, std::size_t size) {
  const Bytes bytes =
      query_bytes(t, UTEST_QUERY(clGetDeviceInfo, t.device().id(), name.code), size, true);
  const auto is_poison = [](std::uint8_t byte) { return byte == poison_patterns[1]; };
  t.expect(!std::all_of(bytes.end() - 4, bytes.end(), is_poison), "the whole answer is written");
  cl_ulong value = 0;
  std::memcpy(&value, bytes.data(), size);
  return value;
}

inline void expect_at_least(Test& t, cl_ulong value, cl_ulong minimum) {
  if (!has_minima(t)) return;
  t.expect(value >= minimum, "the value reaches its minimum",
           {{"value", Value::of(value)}, {"minimum", Value::of(minimum)}});
}

/// A rule that the columns of a table cannot express.
using Rule = void (*)(Test&, cl_ulong value);

inline void claim(Test& t, cl_ulong value, bool holds, std::string_view text) {
  t.expect(holds, text, {{"value", Value::of(value)}});
}

}  // namespace utest::platform
