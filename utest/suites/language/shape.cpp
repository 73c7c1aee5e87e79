#include "utest/suites/language/shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/features.hpp"
#include "utest/query.hpp"

namespace utest::language {
namespace {

cl::NDRange nd_range(const Sizes& sizes) {
  if (sizes.empty()) return cl::NullRange;
  if (sizes.size() == 1) return {sizes[0]};
  if (sizes.size() == 2) return {sizes[0], sizes[1]};
  return {sizes[0], sizes[1], sizes[2]};
}

bool is_uniform(const Shape& shape) {
  const auto divides = [](std::size_t group, std::size_t all) { return all % group == 0; };
  return shape.local.empty() || std::ranges::equal(shape.local, shape.global, divides);
}

void require_group(Test& t, const Shape& shape, const cl::Kernel& kernel) {
  bool fits = product(padded(shape.local, 1)) <= t.device().work_group_limit(kernel);
  for (std::size_t d = 0; d < shape.local.size(); ++d)
    fits = fits && shape.local[d] <= t.capabilities().max_work_item_sizes.at(d);
  need(fits, fmt::format("work-groups of {} items", fmt::join(shape.local, " by ")));
}

}  // namespace

Triple padded(const Sizes& sizes, std::uint64_t filler) {
  Triple triple{filler, filler, filler};
  std::ranges::copy(sizes, triple.begin());
  return triple;
}

std::size_t product(const Triple& sizes) {
  return sizes[0] * sizes[1] * sizes[2];
}

std::size_t linear_id(const Triple& id, const Triple& sizes) {
  return (id[2] * sizes[1] + id[1]) * sizes[0] + id[0];
}

Range Shape::range() const {
  return {nd_range(global), nd_range(local), nd_range(offset)};
}

Placement placement_of(const Shape& shape, const Triple& group, std::size_t index) {
  const Triple global = padded(shape.global, 1);
  Placement place{};
  for (std::size_t d = 0; d < 3; ++d) {
    place.position[d] = index % global[d];
    index /= global[d];
    place.local_id[d] = place.position[d] % group[d];
    const std::uint64_t group_start = place.position[d] - place.local_id[d];
    place.local_size[d] = std::min(group[d], global[d] - group_start);
  }
  return place;
}

void for_each_kernel(Test& t, const Shape& shape,
                     const std::function<cl::Kernel(const Build&)>& make,
                     const std::function<void(const Build&, const cl::Kernel&)>& body) {
  if (!is_uniform(shape)) need(t, features::non_uniform_groups);
  if (std::ranges::max(padded(shape.offset, 0)) > UINT32_MAX)
    need(device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS) >= 64, "64-bit addresses");
  const Dialect dialect = is_uniform(shape) ? Dialect{} : c_2_0;
  t.require(dialect.requirement());
  for_each_build(t, dialect, [&](const Build& build) {
    const cl::Kernel kernel = make(build);
    require_group(t, shape, kernel);
    body(build, kernel);
  });
}

}  // namespace utest::language
