#include "utest/suites/ext/extension.hpp"

#include <thread>

namespace utest::ext {

cl_version extension_version(Test& t, const std::string& extension) {
  const Capabilities& device = t.capabilities();
  if (device.version < Version{3, 0} && !device.extensions.contains("cl_khr_extended_versioning")) {
    return 0;
  }
  const cl::Device handle(t.device().id(), true);
  for (const cl_name_version& entry : handle.getInfo<CL_DEVICE_EXTENSIONS_WITH_VERSION>()) {
    if (entry.name == extension) return entry.version;
  }
  return 0;
}

void* function_address(Test& t, const std::string& function) {
  void* address = clGetExtensionFunctionAddressForPlatform(t.device().platform(), function.c_str());
  if (address == nullptr) throw Failure({.subject = function + " has an address"});
  return address;
}

std::string newest_language_option(Test& t) {
  return version_of(t) >= Version{2, 0} ? modern_language_option(t) : "";
}

Requirement khronos_subgroups() {
  return {"the sub-group functions of Khronos", [](const Capabilities& device) {
            return device.c_features.contains("__opencl_c_subgroups") ||
                   device.extensions.contains("cl_khr_subgroups");
          }};
}

Answer answer_of_command(cl_int status, cl_event* event) {
  if (status != CL_SUCCESS && event != nullptr) *event = nullptr;
  return {status};
}

void expect_held(Test& t, const cl::CommandQueue& queue, const cl::Event& event) {
  queue.flush();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  t.expect(event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE,
           "a command does not end before the events of its wait list");
}

void expect_event(Test& t, const cl::Event& event, cl_command_type type,
                  const cl::CommandQueue& queue) {
  wait_for({event});
  t.subcase("query", "command_type", [&] {
    t.expect_equal(event.getInfo<CL_EVENT_COMMAND_TYPE>(), type, {"the event's command type"});
  });
  t.expect(event.getInfo<CL_EVENT_COMMAND_QUEUE>()() == queue(), "the event names its queue");
}

}  // namespace utest::ext
