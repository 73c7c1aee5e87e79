#include "utest/workloads/nv12_to_bgr24.hpp"

#include <algorithm>

namespace utest {

cl::NDRange tile_for(const Device& device, const cl::Kernel& kernel) {
  const std::size_t width = device.group_size_up_to(16, kernel);
  const std::size_t height =
      std::min<std::uint64_t>({16, device.work_group_limit(kernel) / width,
                               device.capabilities().max_work_item_sizes.at(1)});
  return {width, height};
}

Nv12Converter::Nv12Converter(Device& device, ref::Size size, Groups groups)
    : device_(device),
      size_(size),
      queue_(device.make_queue(CL_QUEUE_PROFILING_ENABLE)),
      kernel_(device.build(load_source("workload/nv12_to_bgr24.cl")), "nv12_to_bgr24"),
      range_{.global = cl::NDRange(size.width, size.height)},
      input_(device, Role::input, ref::nv12_frame_size(size)),
      output_(device, Role::output, 3 * size.pixels()) {
  if (groups == Groups::left_to_driver) return;
  const cl::NDRange tile = tile_for(device, kernel_);
  range_ = {{round_up(size.width, tile[0]), round_up(size.height, tile[1])}, tile};
}

Nv12Profiles Nv12Converter::convert(ref::ByteView nv12, std::span<std::uint8_t> bgr) {
  if (device_.safeguards()) std::ranges::fill(bgr, poison_patterns[0]);
  cl::Event upload;
  cl::Event download;
  queue_.enqueueWriteBuffer(input_.handle(), CL_TRUE, 0, nv12.size(), nv12.data(), nullptr,
                            &upload);
  const cl::Event kernel =
      launch(device_, queue_, kernel_, range_, {size_.width, size_.height, input_, output_});
  queue_.enqueueReadBuffer(output_.handle(), CL_TRUE, 0, bgr.size(), bgr.data(), nullptr,
                           &download);
  wait_for({upload, download});
  return {profile_of(upload), profile_of(kernel), profile_of(download)};
}

}  // namespace utest
