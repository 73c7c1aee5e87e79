// The calls of one overload: where each points, what it moves, and whether it did just that.
#pragma once

#include <optional>
#include <vector>

#include "utest/finding.hpp"
#include "utest/random.hpp"
#include "utest/suites/vload/forms.hpp"
#include "utest/suites/vload/oracle.hpp"

namespace utest::vload {

/// This many calls meet every misalignment with every offset.
inline constexpr std::size_t placements = 64;

/// Each member has an equal share for each call.
struct Trial {
  Trial(const Form& form, const Space& space, std::size_t width, std::size_t calls, Random& random);

  /// `after` is what the kernel left in `windows` for a store, and in `lanes` for a load.
  [[nodiscard]] std::optional<Finding> check_lanes(const Bytes& after, const Oracle& oracle) const;
  [[nodiscard]] std::optional<Finding> check_neighbours(const Bytes& after) const;

  std::vector<cl_uint> starts;  ///< The pointer, as an index into the window.
  std::vector<cl_uint> offsets;
  Bytes lanes;
  Bytes windows;

 private:
  /// The index in `windows` of the first element that the call accesses.
  [[nodiscard]] std::size_t first_element(std::size_t call) const;
  [[nodiscard]] std::string signature() const;
  [[nodiscard]] std::string placement(std::size_t call) const;

  const Form& form_;
  const Space& space_;
  std::size_t width_;
};

}  // namespace utest::vload
