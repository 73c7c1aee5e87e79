// Writes the kernels. Each holds a form's overloads for either named or generic pointers:
//   kernel(uint region, uint width, starts, offsets, lanes, windows, local windows
//          [, constant windows, if it loads])
// A work-item copies its window to the region, calls the overload with the pointer
// `window + start` and its offset, and after a store copies the window back.
#pragma once

#include <span>
#include <string>

#include "utest/program.hpp"
#include "utest/suites/vload/forms.hpp"

namespace utest::vload {

/// Each work-item has this many lanes, whatever the width.
inline constexpr std::size_t max_width = 16;
/// The elements of memory that one work-item owns. A window is aligned to the widest vector, and
/// fits the 1 KiB of local and of constant memory that the embedded profile promises.
inline constexpr std::size_t window_size = 7 * max_width;

Requirement generic_address_space();

std::string kernel_name(const Form& form);

/// The program with the kernels that those tests need for pointers like those of `space`.
Source program_source(std::span<const std::string> tests, const Space& space,
                      const Capabilities& device);

}  // namespace utest::vload
