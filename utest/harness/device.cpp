#include "utest/device.hpp"

#include <algorithm>
#include <array>

#include "utest/harness/build.hpp"
#include "utest/harness/door.hpp"

namespace utest {

Device::Device(cl_platform_id platform, cl_device_id id, Capabilities capabilities)
    : platform_(platform), id_(id), capabilities_(std::move(capabilities)) {
  door::set_platform_version(capabilities_.platform_version);
}

Device Device::in_new_context() const {
  Device twin(platform_, id_, capabilities_);
  twin.defects_ = defects_;
  twin.progress_listener_ = progress_listener_;
  twin.builder_ = builder_;
  return twin;
}

const cl::Context& Device::context() {
  if (context_() != nullptr) return context_;
  rely_on(Ability::context);
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform_), 0};
  cl_int status = status_not_written;
  cl_context handle = clCreateContext(properties.data(), 1, &id_, nullptr, nullptr, &status);
  check_call(status, "clCreateContext");
  context_ = cl::Context(handle);
  return context_;
}

const cl::CommandQueue& Device::queue() {
  if (queue_() == nullptr) queue_ = make_queue(0);
  return queue_;
}

cl::CommandQueue Device::make_queue(cl_command_queue_properties properties) {
  cl_int status = status_not_written;
  // Deprecated, but the only form that every version has.
  cl_command_queue handle = clCreateCommandQueue(context()(), id_, properties, &status);
  check_call(status, "clCreateCommandQueue");
  return cl::CommandQueue(handle);
}

void Device::finish() {
  if (queue_() != nullptr) queue_.finish();
}

cl::Program Device::build(const Source& source) {
  constexpr std::size_t builds_remembered = 16;
  const auto known = std::ranges::find(recent_builds_, source, &Build::source);
  if (known != recent_builds_.end()) {
    recent_builds_.splice(recent_builds_.begin(), recent_builds_, known);
  } else {
    Build build{source};
    try {
      build.program = build_anew(source);
    } catch (const BuildFailure&) {
      build.failure = std::current_exception();
    }
    recent_builds_.push_front(std::move(build));
    if (recent_builds_.size() > builds_remembered) recent_builds_.pop_back();
  }
  const Build& build = recent_builds_.front();
  if (build.failure) std::rethrow_exception(build.failure);
  return build.program;
}

cl::Program Device::build_anew(const Source& source) {
  return builder_ ? builder_(*this, source) : build_from_source(*this, source);
}

bool Device::supports_image_format(cl_image_format format, cl_mem_flags flags) {
  if (!capabilities_.images) return false;
  std::vector<cl::ImageFormat> formats;
  context().getSupportedImageFormats(flags, CL_MEM_OBJECT_IMAGE2D, &formats);
  return std::ranges::any_of(formats, [&](const cl_image_format& offered) {
    return offered.image_channel_order == format.image_channel_order &&
           offered.image_channel_data_type == format.image_channel_data_type;
  });
}

std::size_t Device::work_group_limit(const cl::Kernel& kernel) const {
  std::size_t limit = 0;
  check_call(clGetKernelWorkGroupInfo(kernel(), id_, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                      &limit, nullptr),
             "clGetKernelWorkGroupInfo");
  return std::max<std::size_t>(limit, 1);
}

std::size_t Device::group_size_up_to(std::size_t wanted, const cl::Kernel& kernel) const {
  return std::min<std::uint64_t>(
      {wanted, work_group_limit(kernel), capabilities_.max_work_item_sizes.at(0)});
}

void Device::require_group_size(std::size_t size, const cl::Kernel& kernel) const {
  if (group_size_up_to(size, kernel) == size) return;
  throw Skip("needs work-groups of " + std::to_string(size) + " items for its kernel");
}

void Device::rely_on(Ability ability) const {
  const auto defect = defects_.find(ability);
  if (defect == defects_.end()) return;
  throw Failure({.kind = FindingKind::blocked, .detail = defect->second});
}

void Device::note_progress() const {
  if (progress_listener_) progress_listener_();
}

}  // namespace utest
