// The values that are loaded and stored.
#pragma once

#include <cstdint>
#include <vector>

#include "utest/random.hpp"
#include "utest/suites/vload/forms.hpp"

namespace utest::vload {

/// The bits of the form's edge values, and of random ones up to `at_least`, in a random order.
std::vector<std::uint64_t> operands_of(const Form& form, std::size_t at_least, Random& random);

}  // namespace utest::vload
