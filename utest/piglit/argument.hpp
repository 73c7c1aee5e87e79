// What an arg_in or arg_out line says.
#pragma once

#include <string_view>
#include <vector>

#include "utest/memory.hpp"
#include "utest/piglit/numbers.hpp"

namespace utest::piglit {

/// The most that the arguments of one [test] may take.
inline constexpr std::size_t max_launch_mebibytes = 256;

/// How far an output may lie from its expected value.
struct Slack {
  std::uint64_t steps = 0;  ///< For an integer, and in ulp for a floating type.
  double distance = 0;      ///< For a floating type, in place of `steps`.
};

struct SamplerState {
  bool normalized_coords = false;
  cl_addressing_mode addressing = CL_ADDRESS_NONE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

struct KernelArgument {
  enum class Kind { value, buffer, image, sampler };
  enum class Fill { listed, random, null };

  int line = 0;
  cl_uint index = 0;
  Kind kind = Kind::value;
  Type type{};
  std::size_t length = 1;  ///< In elements of `type`.
  Fill fill = Fill::listed;
  std::vector<std::uint64_t> listed{};  ///< The bits of each lane. They repeat to the end.
  Slack slack{};
  ImageShape image{};
  SamplerState sampler{};

  [[nodiscard]] std::size_t size_in_bytes() const { return length * type.size(); }
  /// The lanes of all elements, without the padding of vectors of three.
  [[nodiscard]] std::size_t lane_count() const { return length * type.lanes; }
  [[nodiscard]] std::uint64_t bits_of(std::size_t lane) const {
    return listed[lane % listed.size()];
  }
  [[nodiscard]] std::size_t offset_of(std::size_t lane) const {
    return lane / type.lanes * type.size() + lane % type.lanes * type.scalar.size;
  }
};

/// Both throw Malformed.
KernelArgument parse_input(std::string_view text);
KernelArgument parse_output(std::string_view text);

}  // namespace utest::piglit
