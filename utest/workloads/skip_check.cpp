#include "utest/workloads/skip_check.hpp"

#include <algorithm>

namespace utest {
namespace {

constexpr std::size_t group_size = ref::macroblock_side;

template <class T>
cl::Buffer copy_of(Device& device, const std::vector<T>& values) {
  return {device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
          const_cast<T*>(values.data())};
}

Image image_of(Device& device, const Bytes& picture, ref::Size size, std::size_t row_pitch) {
  const ImageShape shape{luma_format, static_cast<std::size_t>(size.width),
                         static_cast<std::size_t>(size.height)};
  const Bytes rows =
      ref::with_row_pitch(picture, shape.width, std::max(row_pitch, shape.width), 0xEE);
  return {device, Role::input, shape, std::as_bytes(std::span(rows)), row_pitch};
}

std::vector<cl_ushort> read_by_map(const cl::CommandQueue& queue, const Buffer<cl_ushort>& buffer) {
  auto* mapped = static_cast<cl_ushort*>(
      queue.enqueueMapBuffer(buffer.handle(), CL_TRUE, CL_MAP_READ, 0, buffer.size_in_bytes()));
  std::vector<cl_ushort> values(mapped, mapped + buffer.size());
  queue.enqueueUnmapMemObject(buffer.handle(), mapped);
  queue.finish();
  return values;
}

}  // namespace

bool suits_vme(const ref::Motion& motion) {
  const auto is_still = [](ref::MotionVector vector) { return vector.x == 0 && vector.y == 0; };
  return motion.size.width % ref::macroblock_side == 0 &&
         motion.size.height % ref::macroblock_side == 0 &&
         std::ranges::all_of(motion.vectors, is_still);
}

const std::vector<SkipCheckKernel>& skip_check_kernels() {
  static const std::vector<SkipCheckKernel> kernels = {
      {.name = "vme",
       .needs = {needs::extension("cl_intel_device_side_avc_motion_estimation"),
                 needs::extension("cl_intel_required_subgroup_size"), needs::images()},
       .reads_images = true,
       .is_vme = true},
      {.name = "subgroup",
       .needs = {needs::subgroups(), needs::images(), needs::work_group_size(group_size)},
       .reads_images = true},
      {.name = "local", .needs = {needs::work_group_size(group_size)}},
  };
  return kernels;
}

const SkipCheckKernel& skip_check_kernel(std::string_view name) {
  const auto found = std::ranges::find(skip_check_kernels(), name, &SkipCheckKernel::name);
  if (found == skip_check_kernels().end()) throw std::invalid_argument("no such skip check kernel");
  return *found;
}

const SkipCheckKernel& best_skip_check_kernel(Device& device, const ref::Motion& motion) {
  const Capabilities& limits = device.capabilities();
  const bool fits_image =
      static_cast<std::uint64_t>(motion.size.width) <= limits.max_image_width &&
      static_cast<std::uint64_t>(motion.size.height) <= limits.max_image_height &&
      device.supports_image_format(luma_format, CL_MEM_READ_ONLY);
  for (const SkipCheckKernel& kernel : skip_check_kernels()) {
    const bool suits =
        (!kernel.reads_images || fits_image) && (!kernel.is_vme || suits_vme(motion));
    if (suits && meets(limits, kernel.needs)) return kernel;
  }
  return skip_check_kernels().back();
}

SkipCheckResult skip_check(Device& device, const SkipCheckKernel& variant,
                           const ref::Motion& motion, std::size_t row_pitch) {
  require(device.capabilities(), variant.needs);
  std::optional<Image> source;
  std::optional<Image> reference;
  if (variant.reads_images) {
    source = image_of(device, motion.source, motion.size, row_pitch);
    reference = image_of(device, motion.reference, motion.size, row_pitch);
  }

  const std::string name = "skip_check_" + variant.name;
  const std::string options =
      variant.reads_images ? subgroup_build_options(device.capabilities()) : "";
  const cl::Kernel kernel(device.build(load_source("workload/" + name + ".cl", options)),
                          name.c_str());
  device.require_group_size(group_size, kernel);

  const ref::Size blocks = ref::macroblocks_of(motion.size);
  const Range range{{group_size * blocks.width, static_cast<std::size_t>(blocks.height)},
                    {group_size, 1}};
  const cl::CommandQueue queue = device.make_queue(CL_QUEUE_PROFILING_ENABLE);
  const cl::Buffer vectors = copy_of(device, motion.vectors);
  Buffer<cl_ushort> residuals(device, Role::output, blocks.pixels());

  const cl::Event event =
      source && reference
          ? launch(device, queue, kernel, range, {*source, *reference, vectors, residuals})
          : launch(device, queue, kernel, range,
                   {copy_of(device, motion.source), copy_of(device, motion.reference), vectors,
                    residuals, motion.size.width, motion.size.height});
  return {read_by_map(queue, residuals), profile_of(event)};
}

}  // namespace utest
