// What a load or a store may make of one lane's value.
#pragma once

#include <cstdint>
#include <vector>

#include "utest/device.hpp"
#include "utest/suites/vload/forms.hpp"

namespace utest::vload {

/// Operands and results are given as their bits.
class Oracle {
 public:
  Oracle(const Form& form, const Device& device);

  [[nodiscard]] std::vector<std::uint64_t> allowed(std::uint64_t operand) const;
  /// A conversion may give any NaN for a NaN. A copy keeps every bit.
  [[nodiscard]] bool accepts(std::uint64_t operand, std::uint64_t result) const;

 private:
  [[nodiscard]] std::vector<std::uint64_t> allowed_floats(cl_half half) const;
  [[nodiscard]] std::vector<std::uint64_t> allowed_halves(std::uint64_t operand) const;

  const Form& form_;
  bool may_flush_halves_ = false;
  bool may_flush_operands_ = false;
  bool may_round_to_zero_ = false;
};

}  // namespace utest::vload
