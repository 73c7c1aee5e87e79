#include "utest/builtins/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/opencl.hpp"

namespace utest::builtins {
namespace {

using ref::Dialect;

Version newest_language(const Capabilities& device) {
  return device.c_versions.empty() ? Version{1, 0} : *device.c_versions.rbegin();
}

/// A device without a compiler lists no languages, and runs what others compiled for its version.
Requirement language(int major, int minor) {
  return {fmt::format("OpenCL C {}.{}", major, minor), [=](const Capabilities& device) {
            const Version version =
                device.compiler ? newest_language(device) : std::min(device.version, {1, 2});
            return version >= Version{major, minor};
          }};
}

Requirement float_flag(std::string name, cl_device_fp_config flag) {
  return {std::move(name),
          [=](const Capabilities& device) { return (device.float_config & flag) != 0; }};
}

bool has_generic_pointers(const Capabilities& device) {
  return device.c_versions.contains({2, 0}) ||
         device.c_features.contains("__opencl_c_generic_address_space");
}

bool has_extended_bit_operations(const Capabilities& device) {
  return device.extensions.contains("cl_khr_extended_bit_ops") ||
         newest_language(device) >= Version{3, 1};
}

std::optional<Requirement> requirement_of(Dialect dialect) {
  switch (dialect) {
    case Dialect::opencl_c_1_2:
      return language(1, 2);
    case Dialect::opencl_c_2_0:
    case Dialect::relaxed_math:  // Its limits hold only from then on.
      return language(2, 0);
    case Dialect::generic_pointers:
      return Requirement{"the generic address space", has_generic_pointers};
    case Dialect::extended_bit_operations:
      return Requirement{"cl_khr_extended_bit_ops or OpenCL C 3.1", has_extended_bit_operations};
    case Dialect::dot_product:
      return needs::c_feature("__opencl_c_integer_dot_product_input_4x8bit");
    case Dialect::packed_dot_product:
      return Requirement{
          "the packed inputs of cl_khr_integer_dot_product",
          needs::c_feature("__opencl_c_integer_dot_product_input_4x8bit_packed").is_met};
    case Dialect::round_to_nearest:
      return float_flag("CL_FP_ROUND_TO_NEAREST", CL_FP_ROUND_TO_NEAREST);
    case Dialect::correctly_rounded:
      return float_flag("CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case Dialect::flush_to_zero:  // Without subnormals, the plain tests already check the same.
      return float_flag("CL_FP_DENORM", CL_FP_DENORM);
    case Dialect::plain:
      break;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Requirement> needs_of(const ref::Builtin& builtin) {
  std::vector<Requirement> all{needs::little_endian(), language(1, 1)};
  const auto has = [&](ref::Scalar type) { return std::ranges::count(builtin.types, type) != 0; };
  if (has(ref::f16)) all.push_back(needs::fp16());
  if (has(ref::f64)) all.push_back(needs::fp64());
  if (has(ref::i64) || has(ref::u64)) all.push_back(needs::int64());
  if (std::optional<Requirement> more = requirement_of(builtin.dialect))
    all.push_back(std::move(*more));
  return all;
}

std::string build_options(Dialect dialect, const Capabilities& device) {
  const Version newest = newest_language(device);
  std::string newest_standard = fmt::format("-cl-std=CL{}.{}", newest.major, newest.minor);
  switch (dialect) {
    case Dialect::generic_pointers:
      return device.c_features.contains("__opencl_c_generic_address_space") ? newest_standard
                                                                            : "-cl-std=CL2.0";
    case Dialect::opencl_c_2_0:
    case Dialect::extended_bit_operations:
    case Dialect::dot_product:
    case Dialect::packed_dot_product:
      return newest_standard;
    case Dialect::flush_to_zero:
      return "-cl-denorms-are-zero";
    case Dialect::relaxed_math:  // It implies -cl-unsafe-math-optimizations, and is what programs
                                 // use.
      return newest_standard + " -cl-fast-relaxed-math";
    case Dialect::correctly_rounded:
      return "-cl-fp32-correctly-rounded-divide-sqrt";
    default:
      return "";
  }
}

ref::Arithmetic arithmetic_of(Dialect dialect, const Capabilities& device) {
  const bool may_flush = dialect == Dialect::flush_to_zero || dialect == Dialect::relaxed_math;
  // Only half and the embedded profile may do without NaNs or rounding to the nearest.
  const auto behaviour = [&](cl_device_fp_config config, bool may_be_reduced) {
    const auto lacks = [&](cl_device_fp_config flag) {
      return may_be_reduced && (config & flag) == 0;
    };
    return ref::FloatBehaviour{.flushes = may_flush || (config & CL_FP_DENORM) == 0,
                               .has_inf_nan = !lacks(CL_FP_INF_NAN),
                               .rounding = lacks(CL_FP_ROUND_TO_NEAREST)
                                               ? ref::Rounding::toward_zero
                                               : ref::Rounding::nearest_even};
  };
  return {.embedded = !device.full_profile,
          .by_size = {behaviour(device.half_config, true),
                      behaviour(device.float_config, !device.full_profile),
                      behaviour(CL_FP_DENORM, false)},
          .saturates_nan_to_zero = device.version >= Version{3, 1}};
}

}  // namespace utest::builtins
