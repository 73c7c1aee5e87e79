#include "utest/opencl.hpp"

#include <CL/cl_half.h>

namespace utest {

double Value::as_double() const {
  if (type.kind == ValueType::Kind::signed_integer) return static_cast<double>(as_signed());
  if (type.kind != ValueType::Kind::floating) return static_cast<double>(bits);
  if (type.size == sizeof(double)) return std::bit_cast<double>(bits);
  if (type.size == 2) return cl_half_to_float(static_cast<cl_half>(bits));
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

}  // namespace utest
