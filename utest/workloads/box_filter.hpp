// A mean filter on OpenCL images.
#pragma once

#include "reference/box_filter.hpp"
#include "utest/launch.hpp"
#include "utest/workloads/subjects.hpp"

namespace utest {

inline constexpr cl_image_format box_filter_format{CL_RGBA, CL_UNSIGNED_INT8};

struct BoxFilterResult {
  Bytes pixels;
  Profile kernel;
};

/// The rows of `rgba`, and of the result, are `row_pitch` bytes apart; 0 means without padding.
BoxFilterResult box_filter(Device& device, Bytes rgba, ref::Size size, ref::Radii radii,
                           std::size_t row_pitch = 0);

}  // namespace utest
