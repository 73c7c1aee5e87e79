// Everything that can be done to one image, each as a check that works on any image.
#pragma once

#include "utest/suites/image/test_image.hpp"

namespace utest::image {

struct Operation {
  enum class Kernel { none, reads, writes };

  std::string_view name;
  std::string_view rule;
  void (*check)(Test& t, TestImage& image);
  Kernel kernel = Kernel::none;
  /// A special case of another operation, which need not be tried on each storage and size.
  bool is_variant = false;
  bool needs_slices = false;

  /// The narrowest access that the image needs.
  [[nodiscard]] cl_mem_flags access() const {
    return kernel == Kernel::writes ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
  }
  /// Skips if the device cannot do this to images of `type`.
  [[nodiscard]] std::vector<Format> formats(Test& t, const ImageType& type) const;
};

/// Those that are possible on `type`, without variants.
std::vector<Operation> basic_operations(Test& t, const ImageType& type);

/// The inside of `extent`, all of it, its last texel and whole rows; random parts at higher levels.
std::vector<Box> boxes_in(Test& t, const Triple& extent);

/// Enqueues a fill of `box`, and adds its texels to `writes`.
void enqueue_fill(Test& t, const TestImage& image, const Box& box, const ref::image::Color& color,
                  ref::image::Writes& writes);

/// Copies `box` of `source` to `origin`, and checks `target`.
void check_copy(Test& t, const TestImage& source, const Box& box, TestImage& target,
                const Triple& origin);

}  // namespace utest::image
