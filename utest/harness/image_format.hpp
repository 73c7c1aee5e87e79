#pragma once

#include "utest/device.hpp"

namespace utest {

/// Throws Skip unless the device has 2D images of this format.
void require_image_format(Device& device, cl_image_format format, cl_mem_flags flags);

}  // namespace utest
