// An ND-range of any shape, and where each work-item lies in it.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "utest/suites/language/builds.hpp"

namespace utest::language {

using Sizes = std::vector<std::size_t>;
using Triple = std::array<std::uint64_t, 3>;

Triple padded(const Sizes& sizes, std::uint64_t filler);
std::size_t product(const Triple& sizes);
/// How many come before `id` when the first dimension counts fastest.
std::size_t linear_id(const Triple& id, const Triple& sizes);

struct Shape {
  Sizes global{};
  Sizes local{};  ///< Left to the driver if empty.
  Sizes offset{};

  [[nodiscard]] std::size_t items() const { return product(padded(global, 1)); }
  [[nodiscard]] Range range() const;
};

struct Placement {
  Triple position;  ///< The global id without the offset.
  Triple local_id;
  Triple local_size;  ///< Less than the enqueued one at the edge of a non-uniform range.
};

/// For the work-item with the linear id `index`, if the enqueued size of a group is `group`.
Placement placement_of(const Shape& shape, const Triple& group, std::size_t index);

/// Runs `body` for each build that can have this shape, with the kernel that `make` gives for it.
/// Skips where the device or the kernel cannot.
void for_each_kernel(Test& t, const Shape& shape,
                     const std::function<cl::Kernel(const Build&)>& make,
                     const std::function<void(const Build&, const cl::Kernel&)>& body);

}  // namespace utest::language
