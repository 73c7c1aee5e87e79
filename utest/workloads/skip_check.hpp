// The skip check of an H.264 encoder, in three kernels for three kinds of device.
#pragma once

#include <string>

#include "reference/skip_check.hpp"
#include "utest/launch.hpp"
#include "utest/workloads/subjects.hpp"

namespace utest {

inline constexpr cl_image_format luma_format{CL_R, CL_UNORM_INT8};

struct SkipCheckKernel {
  std::string name;
  std::vector<Requirement> needs;
  bool reads_images = false;
  /// The hardware interpolates, so it equals the reference only for whole pixels in the picture.
  bool is_vme = false;
};

/// vme, subgroup and local: from the most demanding to the one that runs everywhere.
const std::vector<SkipCheckKernel>& skip_check_kernels();
/// Throws std::invalid_argument if there is none of that name.
const SkipCheckKernel& skip_check_kernel(std::string_view name);
/// Whole macroblocks that stay where they are.
bool suits_vme(const ref::Motion& motion);
/// The first that the device can run on these pictures.
const SkipCheckKernel& best_skip_check_kernel(Device& device, const ref::Motion& motion);

struct SkipCheckResult {
  std::vector<cl_ushort> residuals;
  Profile kernel;
};

/// Images are made from rows `row_pitch` bytes apart; 0 means without padding.
SkipCheckResult skip_check(Device& device, const SkipCheckKernel& variant,
                           const ref::Motion& motion, std::size_t row_pitch = 0);

}  // namespace utest
