// A launch whose work-items write down where they are, and the check of what they wrote.
#pragma once

#include <optional>
#include <vector>

#include "utest/suites/api/launch/support.hpp"

namespace utest::launching {

/// A value for each dimension of a range.
using Sizes = std::vector<std::size_t>;

struct Shape {
  Sizes global{};
  Sizes local{};   ///< NULL if empty.
  Sizes offset{};  ///< NULL if empty.
};

inline constexpr const char* range_kernels = "api/launch/range_ids.cl";
inline constexpr const char* range_batch = "api.range";

/// The build options that give the kernels a reqd_work_group_size. Throws Skip if it is too large.
std::string required_size_options(Test& t, const Sizes& size);

class RecordedLaunch {
 public:
  /// `kernel` is record_ids. Throws Skip if it cannot have groups of that shape.
  RecordedLaunch(Test& t, cl::Kernel kernel, Shape shape);

  /// For a launch by other means than `enqueue`.
  void bind();
  /// Overwrites the arrays that it passed as soon as the call returns.
  cl_int enqueue(const cl_event* awaited = nullptr);
  /// Waits, and expects each work-item once, with its ids. Returns the local size, if that is so.
  std::optional<Sizes> expect_ids();

  /// Whether the driver, left to choose, may take a local size that does not divide the global one.
  bool may_be_non_uniform = false;

 private:
  void expect_valid_choice(const Sizes& local);

  Test& t_;
  cl::Kernel kernel_;
  Shape shape_;
  Sizes global_;  ///< In three dimensions.
  std::size_t items_;
  Buffer<cl_uint> visits_;
  Buffer<cl_uint> answers_;
};

}  // namespace utest::launching
