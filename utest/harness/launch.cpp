#include "utest/launch.hpp"

namespace utest {

Argument::Argument(const void* value, std::size_t size) : size_(size), value_(size) {
  std::memcpy(value_.data(), value, size);
}

Argument::Argument(Memory& memory) : Argument(memory.get()) {
  memory_ = &memory;
}

Argument::Argument(const cl::Memory& memory) : Argument(memory()) {}

Argument::Argument(const cl::Sampler& sampler) : Argument(sampler()) {}

void Argument::bind(const cl::Kernel& kernel, cl_uint index) const {
  const void* value = value_.empty() ? nullptr : value_.data();
  check_call(clSetKernelArg(kernel(), index, size_, value), "clSetKernelArg");
}

void set_arguments(const cl::Kernel& kernel, std::initializer_list<Argument> arguments,
                   cl_uint first_index) {
  cl_uint index = first_index;
  for (const Argument& argument : arguments)
    argument.bind(kernel, index++);
}

cl::Event launch(Device& device, const cl::CommandQueue& queue, const cl::Kernel& kernel,
                 const Range& range, std::initializer_list<Argument> arguments) {
  device.rely_on(Ability::launch);
  set_arguments(kernel, arguments);
  for (const Argument& argument : arguments) {
    if (argument.memory() != nullptr) argument.memory()->before_launch();
  }
  cl::Event event;
  queue.enqueueNDRangeKernel(kernel, range.offset, range.global, range.local, nullptr, &event);
  wait_for({event});
  for (const Argument& argument : arguments) {
    if (argument.memory() != nullptr) argument.memory()->after_launch();
  }
  device.note_progress();
  return event;
}

void wait_for(const std::vector<cl::Event>& events) {
  cl::Event::waitForEvents(events);
  for (const cl::Event& event : events) {
    const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw cl::Error(status, "a command's event");
    if (status != CL_COMPLETE) {
      throw Failure({.kind = FindingKind::wrong_status,
                     .subject = "CL_EVENT_COMMAND_EXECUTION_STATUS after clWaitForEvents",
                     .allowed = {Value::of(cl_int{CL_COMPLETE})},
                     .actual = Value::of(status)});
    }
  }
}

Profile profile_of(const cl::Event& event) {
  return {.queued = event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
          .submit = event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
          .start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
          .end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
}

}  // namespace utest
