// Finding platforms, devices and the functions of extensions.
#include <algorithm>

#include "utest/suites/api/platform/description.hpp"

namespace utest::platform {
namespace {

constexpr cl_uint count_not_written = 0x0BADC0DE;

/// Asks for a list with every amount of room, with and without its length.
template <class Handle, class List>
void check_listing(Test& t, const char* call, const std::vector<Handle>& all, List list) {
  t.expect(std::set(all.begin(), all.end()).size() == all.size(), "nothing is listed twice");
  for (std::size_t room = 1; room <= all.size() + 1; ++room) {
    for (const bool with_count : {true, false}) {
      std::vector<Handle> handles(all.size() + 2);
      cl_uint count = count_not_written;
      check_call(list(room, handles.data(), with_count ? &count : nullptr), call);
      if (with_count) t.expect_equal(count, all.size(), {"the count, whatever the room"});
      const std::size_t filled = std::min(room, all.size());
      for (std::size_t i = 0; i < filled; ++i) {
        t.expect(std::ranges::count(all, handles[i]) == 1 &&
                     std::ranges::count(handles, handles[i]) == 1,
                 "the entries are different members of the whole list");
      }
      t.expect(std::all_of(handles.begin() + room, handles.end(), std::logical_not()),
               "nothing is written past num_entries");
    }
  }
}

void platform_ids(Test& t) {
  const std::vector<cl_platform_id> platforms = all_platforms();
  t.expect(std::ranges::count(platforms, t.device().platform()) == 1, "the platform is listed");
  check_listing(t, "clGetPlatformIDs", platforms, clGetPlatformIDs);
}

const Register platform_ids_test{
    {.name = "api.platform.ids",
     .rule = "clGetPlatformIDs counts all the platforms and lists as many as there is room for."},
    platform_ids};

void expect_default_device(Test& t, const std::vector<cl_device_id>& found) {
  if (!t.expect_equal(found.size(), 1, {"the number of default devices"})) return;
  const std::vector<cl_device_id> all = devices_of_type(t, CL_DEVICE_TYPE_ALL);
  t.expect(std::ranges::count(all, found[0]) == 1, "the default device is among all devices");
  const bool is_custom =
      device_value<cl_device_type>(found[0], CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CUSTOM;
  t.expect(!is_custom || all.size() == 1, "a custom device is the default only if it is alone");
}

void expect_devices_of_type(Test& t, std::vector<cl_device_id> found, cl_device_type type) {
  const auto is_other = [&](cl_device_id device) {
    return (device_value<cl_device_type>(device, CL_DEVICE_TYPE) & type) == 0;
  };
  t.expect(std::ranges::none_of(found, is_other), "each device has the type that was asked for");
  std::vector<cl_device_id> expected = devices_of_type(t, CL_DEVICE_TYPE_ALL);
  t.expect(std::ranges::count(expected, t.device().id()) == 1, "the device is among all devices");
  std::erase_if(expected, is_other);
  // Before OpenCL 3.1, "all" could leave the custom devices out.
  if (type == CL_DEVICE_TYPE_CUSTOM && expected.empty() && version_of(t) < Version{3, 1}) return;
  expect_same_devices(t, found, expected, "every device of the type is found");
}

void device_ids(Test& t, const DeviceType& type) {
  const auto list = [&](cl_uint room, cl_device_id* devices, cl_uint* count) {
    return clGetDeviceIDs(t.device().platform(), type.bits, room, devices, count);
  };
  const std::vector<cl_device_id> found = devices_of_type(t, type.bits);
  if (type.bits == CL_DEVICE_TYPE_DEFAULT) {
    expect_default_device(t, found);
  } else {
    expect_devices_of_type(t, found, type.bits);
  }
  if (found.empty()) {
    cl_device_id device = nullptr;
    t.expect_status(list(1, &device, nullptr), {CL_DEVICE_NOT_FOUND}, "clGetDeviceIDs");
  } else {
    check_listing(t, "clGetDeviceIDs", found, list);
  }
}

const Register device_ids_tests{
    {.name = "api.device.ids",
     .rule = "clGetDeviceIDs lists the devices of a type, or returns CL_DEVICE_NOT_FOUND. Exactly "
             "one device is the default."},
    device_types(),
    device_ids};

template <class Handle>
struct Listing : Call {
  using Call::Call;

  Handle entry = nullptr;
  cl_uint count = 0;
  cl_uint room = 1;
  Handle* list = &entry;
  cl_uint* count_out = &count;
};

struct GetPlatformIds : Listing<cl_platform_id> {
  using Listing::Listing;
  Answer make() override { return {clGetPlatformIDs(room, list, count_out), entry != nullptr}; }
};

struct GetDeviceIds : Listing<cl_device_id> {
  using Listing::Listing;
  Answer make() override {
    return {clGetDeviceIDs(t.device().platform(), type, room, list, count_out), entry != nullptr};
  }

  cl_device_type type = CL_DEVICE_TYPE_ALL;
};

template <class SomeListing>
void room_without_list(Test& t, const char* function, std::size_t expected) {
  SomeListing call(t);
  call.list = nullptr;
  call.room = 5;
  if (t.expect_status(call.make().status, {CL_SUCCESS}, function)) {
    t.expect_equal(call.count, expected, {"the count"});
  }
}

constexpr const char* without_list_rule = "A NULL list is ignored, whatever num_entries is.";
const Register count_platforms_test{
    {.name = "api.platform.count_only", .rule = without_list_rule}, [](Test& t) {
      room_without_list<GetPlatformIds>(t, "clGetPlatformIDs", all_platforms().size());
    }};
const Register count_devices_test{
    {.name = "api.device.count_only", .rule = without_list_rule}, [](Test& t) {
      room_without_list<GetDeviceIds>(t, "clGetDeviceIDs",
                                      devices_of_type(t, CL_DEVICE_TYPE_ALL).size());
    }};

template <class SomeListing>
std::vector<Mistake<SomeListing>> listing_mistakes() {
  return {{.name = "list_without_room",
           .allowed = {CL_INVALID_VALUE},
           .rule = "If there is a list, num_entries must be greater than 0.",
           .make = [](SomeListing& c) { c.room = 0; }},
          {.name = "no_outputs",
           .allowed = {CL_INVALID_VALUE},
           .rule = "The list and the count cannot both be NULL.",
           .make = [](SomeListing& c) { c.count_out = nullptr; },
           .prepare =
               [](SomeListing& c) {
                 c.list = nullptr;
                 c.room = 0;
               }}};
}

const RegisterMistakes<GetPlatformIds> platform_ids_mistakes{
    {.name = "api.get_platform_ids", .function = "clGetPlatformIDs"},
    listing_mistakes<GetPlatformIds>()};

const EntryPointInfo get_device_ids{.name = "api.get_device_ids", .function = "clGetDeviceIDs"};
const RegisterMistakes<GetDeviceIds> device_ids_mistakes{get_device_ids,
                                                         listing_mistakes<GetDeviceIds>()};
const RegisterMistakes<GetDeviceIds> device_type_mistakes{
    get_device_ids,
    {{.name = "zero_type",
      .allowed = {CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND},
      .rule = "The device type must name at least one type.",
      .make = [](GetDeviceIds& c) { c.type = 0; }},
     {.name = "unknown_type",
      .allowed = {CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND},
      .rule = "The device type must be made of the defined bits.",
      .make = [](GetDeviceIds& c) { c.type = unassigned_bit; }}}};

// Extension functions

struct ExtensionFunctions {
  std::string name;
  std::string functions;
};

const std::vector<ExtensionFunctions> extension_functions{
    {"cl_khr_il_program", "clCreateProgramWithILKHR"},
    {"cl_khr_terminate_context", "clTerminateContextKHR"},
    {"cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"},
    {"cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"},
    {"cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"},
    {"cl_khr_gl_sharing", "clGetGLContextInfoKHR"},
    {"cl_khr_gl_event", "clCreateEventFromGLsyncKHR"},
    {"cl_khr_egl_event", "clCreateEventFromEGLSyncKHR"},
    {"cl_khr_egl_image",
     "clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR"},
    {"cl_khr_semaphore",
     "clCreateSemaphoreWithPropertiesKHR clEnqueueWaitSemaphoresKHR clEnqueueSignalSemaphoresKHR "
     "clGetSemaphoreInfoKHR clRetainSemaphoreKHR clReleaseSemaphoreKHR"},
    {"cl_khr_external_semaphore", "clGetSemaphoreHandleForTypeKHR"},
    {"cl_khr_external_memory",
     "clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR"},
    // Those that every revision of the extension has.
    {"cl_khr_command_buffer",
     "clCreateCommandBufferKHR clFinalizeCommandBufferKHR clRetainCommandBufferKHR "
     "clReleaseCommandBufferKHR clEnqueueCommandBufferKHR clGetCommandBufferInfoKHR "
     "clCommandBarrierWithWaitListKHR clCommandCopyBufferKHR clCommandCopyBufferRectKHR "
     "clCommandCopyBufferToImageKHR clCommandCopyImageKHR clCommandCopyImageToBufferKHR "
     "clCommandFillBufferKHR clCommandFillImageKHR clCommandNDRangeKernelKHR"},
    {"cl_khr_command_buffer_mutable_dispatch",
     "clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR"},
    {"cl_khr_command_buffer_multi_device", "clRemapCommandBufferKHR"},
    {"cl_ext_device_fission", "clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT"},
    {"cl_ext_migrate_memobject", "clEnqueueMigrateMemObjectEXT"},
    {"cl_ext_buffer_device_address", "clSetKernelArgDevicePointerEXT"},
    {"cl_ext_image_requirements_info", "clGetImageRequirementsInfoEXT"},
    {"cl_intel_unified_shared_memory",
     "clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL "
     "clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL clEnqueueMemcpyINTEL"},
};

bool is_supported(Test& t, const std::string& extension) {
  return t.capabilities().extensions.contains(extension) ||
         names_in(platform_text(t.device().platform(), CL_PLATFORM_EXTENSIONS)).contains(extension);
}

void addresses_for_platform(Test& t, const ExtensionFunctions& row) {
  need(is_supported(t, row.name), row.name);
  for (const std::string& function : names_in(row.functions)) {
    t.expect(clGetExtensionFunctionAddressForPlatform(t.device().platform(), function.c_str()) !=
                 nullptr,
             function + " has an address");
  }
}

const Register addresses_for_platform_tests{
    {.name = "api.extension_function.for_platform",
     .rule = "Each function of a supported extension has an address."},
    extension_functions,
    addresses_for_platform};

/// The ICD loader hands a name to the platform whose suffix it ends with.
void addresses_by_suffix(Test& t) {
  const std::string& suffix = t.capabilities().platform_suffix;
  const auto has_suffix = [&](cl_platform_id platform) {
    return platform_text(platform, CL_PLATFORM_ICD_SUFFIX_KHR) == suffix;
  };
  need(suffix.empty() || std::ranges::count_if(all_platforms(), has_suffix) == 1,
       "a platform whose suffix no other has");
  bool has_any = false;
  for (const ExtensionFunctions& row : extension_functions) {
    if (!is_supported(t, row.name)) continue;
    for (const std::string& function : names_in(row.functions)) {
      if (!function.ends_with(suffix)) continue;
      has_any = true;
      t.expect(clGetExtensionFunctionAddress(function.c_str()) != nullptr,
               function + " has an address");
    }
  }
  need(has_any, "an extension function with the platform's suffix");
}

const Register addresses_by_suffix_test{
    {.name = "api.extension_function.by_suffix",
     .rule = "clGetExtensionFunctionAddress finds the functions that have the platform's suffix."},
    addresses_by_suffix};

void address_is_callable(Test& t) {
  need(is_supported(t, "cl_khr_create_command_queue"), "cl_khr_create_command_queue");
  const auto create = reinterpret_cast<decltype(&clCreateCommandQueueWithProperties)>(
      clGetExtensionFunctionAddressForPlatform(t.device().platform(),
                                               "clCreateCommandQueueWithPropertiesKHR"));
  if (!t.expect(create != nullptr, "clCreateCommandQueueWithPropertiesKHR has an address")) return;
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_int status = status_not_written;
  cl_command_queue handle = create(t.context()(), t.device().id(), properties, &status);
  const auto queue =
      created<cl::CommandQueue>(handle, status, "clCreateCommandQueueWithPropertiesKHR");
  t.expect_equal(queue.getInfo<CL_QUEUE_PROPERTIES>(), CL_QUEUE_PROFILING_ENABLE,
                 {"CL_QUEUE_PROPERTIES"});
  expect_working_queue(t, t.context(), queue);
}

const Register address_is_callable_test{
    {.name = "api.extension_function.callable",
     .rule = "The address of an extension function leads to that function."},
    address_is_callable};

}  // namespace
}  // namespace utest::platform
