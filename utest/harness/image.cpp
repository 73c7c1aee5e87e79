#include <fmt/format.h>

#include "utest/harness/image_format.hpp"
#include "utest/memory.hpp"

namespace utest {

void require_image_format(Device& device, cl_image_format format, cl_mem_flags flags) {
  require(device.capabilities(), {needs::images()});
  if (device.supports_image_format(format, flags)) return;
  throw Skip(fmt::format("needs images of channel order {:#x} and type {:#x}",
                         format.image_channel_order, format.image_channel_data_type));
}

Image::Image(Device& device, Role role, const ImageShape& shape, std::span<const std::byte> pixels,
             std::size_t row_pitch)
    : Memory(device, role), shape_(shape) {
  require_image_format(device, shape.format, access_flags());
  const Capabilities& limits = device.capabilities();
  if (shape.width > limits.max_image_width || shape.height > limits.max_image_height) {
    throw Skip(fmt::format("needs images of {}x{} pixels; the device's limit is {}x{}", shape.width,
                           shape.height, limits.max_image_width, limits.max_image_height));
  }
  const cl::ImageFormat format(shape.format.image_channel_order,
                               shape.format.image_channel_data_type);
  const cl_mem_flags flags = access_flags() | (pixels.empty() ? 0 : CL_MEM_COPY_HOST_PTR);
  void* host = pixels.empty() ? nullptr : const_cast<std::byte*>(pixels.data());
  image_ = cl::Image2D(device.context(), flags, format, shape.width, shape.height, row_pitch, host);
  if (wants_poison()) fill(poison_patterns[0]);
}

std::size_t Image::row_size() const {
  return shape_.width * image_.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
}

Bytes Image::read(std::size_t row_pitch) const {
  Bytes pixels((row_pitch == 0 ? row_size() : row_pitch) * shape_.height, poison_patterns[0]);
  device().queue().enqueueReadImage(image_, CL_TRUE, {0, 0, 0}, {shape_.width, shape_.height, 1},
                                    row_pitch, 0, pixels.data());
  return pixels;
}

void Image::fill(std::uint8_t byte) {
  const Bytes pixels(row_size() * shape_.height, byte);
  device().queue().enqueueWriteImage(image_, CL_TRUE, {0, 0, 0}, {shape_.width, shape_.height, 1},
                                     0, 0, pixels.data());
  device().finish();
}

}  // namespace utest
