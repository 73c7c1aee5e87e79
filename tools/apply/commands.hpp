// One function for each workload. They throw SetupError on bad input and Failure on a wrong result.
#pragma once

#include "tools/apply/request.hpp"

namespace utest::apply {

// On streams of frames.
void apply_convolve(const Request& request);
void apply_nv12_to_bgr24(const Request& request);

// On whole files.
void apply_box_filter(const Request& request);
void apply_skip_check(const Request& request);
void apply_vta_core(const Request& request);

}  // namespace utest::apply
