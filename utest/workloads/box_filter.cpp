#include "utest/workloads/box_filter.hpp"

#include <cstring>

namespace utest {

BoxFilterResult box_filter(Device& device, Bytes rgba, ref::Size size, ref::Radii radii,
                           std::size_t row_pitch) {
  const ImageShape shape{box_filter_format, static_cast<std::size_t>(size.width),
                         static_cast<std::size_t>(size.height)};
  Image input(device, Role::input, shape, std::as_bytes(std::span(rgba)), row_pitch);
  // CL_MEM_COPY_HOST_PTR copies at creation, so a driver that reads later must get it wrong.
  explicit_bzero(rgba.data(), rgba.size());
  rgba = Bytes();
  Image output(device, Role::output, shape);

  const cl::Kernel kernel(device.build(load_source("workload/box_filter.cl")), "box_filter");
  const cl::Event event = launch(device, device.make_queue(CL_QUEUE_PROFILING_ENABLE), kernel,
                                 {{shape.width, shape.height}},
                                 {input, output, size.width, size.height, radii.x, radii.y});
  return {output.read(row_pitch), profile_of(event)};
}

}  // namespace utest
