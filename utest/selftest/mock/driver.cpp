// An installable OpenCL driver with just enough in it for the harness and the smoke tests.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300  // For the queries of "every_feature".
#include <CL/cl_icd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include "utest/selftest/mock/faults.hpp"

namespace mock {
namespace {

const cl_icd_dispatch* dispatch_table();

/// Every kind of handle is one of these.
struct Object {
  const cl_icd_dispatch* dispatch = dispatch_table();  // The loader finds it at the start.
  int references = 1;
  std::shared_ptr<std::vector<std::uint32_t>> storage{};
  std::span<std::byte> bytes{};
  std::string source{};
  std::string options{};
  std::array<std::span<std::byte>, 2> arguments{};
};

Object the_platform;
Object the_device;

Object& object(void* handle) {
  return *static_cast<Object*>(handle);
}

template <class Handle>
Handle make(Object made, cl_int* status) {
  if (status != nullptr) *status = CL_SUCCESS;
  return reinterpret_cast<Handle>(new Object(std::move(made)));
}

template <class Handle>
cl_int retain(Handle handle) {
  ++object(handle).references;
  return CL_SUCCESS;
}

template <class Handle>
cl_int release(Handle handle) {
  if (--object(handle).references == 0) delete &object(handle);
  return CL_SUCCESS;
}

template <class... Parameters>
cl_int succeed(Parameters... /*unused*/) {
  return CL_SUCCESS;
}

/// The last three parameters of every clGet*Info.
struct Answer {
  std::size_t room;
  void* place;
  std::size_t* size;

  [[nodiscard]] cl_int bytes(const void* data, std::size_t count) const {
    if (place != nullptr && room < count) return CL_INVALID_VALUE;
    if (place != nullptr) std::memcpy(place, data, count);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }
  template <class T>
  [[nodiscard]] cl_int value(T number) const {
    return bytes(&number, sizeof(T));
  }
  [[nodiscard]] cl_int text(const std::string& words) const {
    return bytes(words.c_str(), words.size() + 1);
  }
};

std::string name(const char* plain) {
  return has_fault("hostile_names") ? hostile_text() : plain;
}

/// With "every_feature" the device claims all that adds overloads to the built-in functions.
bool has_every_feature() {
  return has_fault("every_feature");
}

std::string version() {
  return has_every_feature() ? "OpenCL 3.0 mock" : "OpenCL 1.2 mock";
}

std::string extensions() {
  if (has_every_feature())
    return "cl_khr_fp16 cl_khr_fp64 cl_khr_extended_bit_ops cl_khr_integer_dot_product";
  return has_fault("no_fp64") ? "" : "cl_khr_fp64";
}

constexpr cl_name_version c_versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"},
};

constexpr cl_name_version c_features[] = {
    {CL_MAKE_VERSION(3, 0, 0), "__opencl_c_fp64"},
    {CL_MAKE_VERSION(3, 0, 0), "__opencl_c_int64"},
    {CL_MAKE_VERSION(3, 0, 0), "__opencl_c_generic_address_space"},
    {CL_MAKE_VERSION(3, 0, 0), "__opencl_c_integer_dot_product_input_4x8bit"},
    {CL_MAKE_VERSION(3, 0, 0), "__opencl_c_integer_dot_product_input_4x8bit_packed"},
};

constexpr cl_device_fp_config ieee_754 = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                         CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

cl_int get_platform_ids(cl_uint /*room*/, cl_platform_id* platforms, cl_uint* count) {
  misbehave("discovery_");
  if (platforms != nullptr) *platforms = reinterpret_cast<cl_platform_id>(&the_platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int get_platform_info(cl_platform_id, cl_platform_info query, size_t room, void* place,
                         size_t* size) {
  const Answer answer{room, place, size};
  if (query == CL_PLATFORM_VERSION) return answer.text(version());
  if (query == CL_PLATFORM_EXTENSIONS) return answer.text("cl_khr_icd");
  if (query == CL_PLATFORM_ICD_SUFFIX_KHR) return answer.text("MOCK");
  return answer.text(name("Mock platform"));
}

cl_int get_device_ids(cl_platform_id, cl_device_type, cl_uint, cl_device_id* devices,
                      cl_uint* count) {
  if (has_fault("no_devices")) return CL_DEVICE_NOT_FOUND;
  if (devices != nullptr) *devices = reinterpret_cast<cl_device_id>(&the_device);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int get_device_info(cl_device_id, cl_device_info query, size_t room, void* place, size_t* size) {
  const Answer answer{room, place, size};
  switch (query) {
    case CL_DEVICE_NAME:
      return answer.text(name("Toy"));
    case CL_DRIVER_VERSION:
      return answer.text(name(MOCK_VERSION));
    case CL_DEVICE_VERSION:
      return answer.text(version());
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.text("OpenCL C 1.2 mock");
    case CL_DEVICE_PROFILE:
      return answer.text(has_fault("no_compiler") ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
      return answer.text(extensions());
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return answer.bytes(c_versions, sizeof c_versions);
    case CL_DEVICE_OPENCL_C_FEATURES:
      return answer.bytes(c_features, sizeof c_features);
    case CL_DEVICE_HALF_FP_CONFIG:
    case CL_DEVICE_SINGLE_FP_CONFIG:
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return answer.value(ieee_754);
    case CL_DEVICE_PLATFORM:
      return answer.value<void*>(&the_platform);
    case CL_DEVICE_TYPE:
      return answer.value<cl_device_type>(CL_DEVICE_TYPE_ACCELERATOR);
    case CL_DEVICE_QUEUE_PROPERTIES:
      return answer.value<cl_command_queue_properties>(CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_COMPILER_AVAILABLE:
      return answer.value<cl_bool>(has_fault("no_compiler") ? CL_FALSE : CL_TRUE);
    case CL_DEVICE_IMAGE_SUPPORT:
      return answer.value<cl_bool>(CL_FALSE);
    case CL_DEVICE_ENDIAN_LITTLE:
      return answer.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return has_fault("bad_query") ? CL_INVALID_VALUE : answer.value<cl_uint>(1);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return answer.value<cl_uint>(1024);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return answer.value<size_t>(64);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return answer.value(std::array<size_t, 3>{64, 64, 64});
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_LOCAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return answer.value<cl_ulong>(128 << 20);
    default:
      return CL_INVALID_VALUE;
  }
}

cl_context create_context(const cl_context_properties*, cl_uint, const cl_device_id*,
                          void (*)(const char*, const void*, size_t, void*), void*,
                          cl_int* status) {
  if (has_fault("no_context") || is_lost()) {
    *status = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
  }
  [[maybe_unused]] static const int once = std::atexit([] { misbehave("at_exit_"); });
  return make<cl_context>({}, status);
}

cl_command_queue create_queue(cl_context, cl_device_id, cl_command_queue_properties,
                              cl_int* status) {
  return make<cl_command_queue>({}, status);
}

cl_mem create_buffer(cl_context, cl_mem_flags, size_t size, void* host, cl_int* status) {
  const auto storage = std::make_shared<std::vector<std::uint32_t>>(size / 4 + 1);
  if (host != nullptr) std::memcpy(storage->data(), host, size);
  return make<cl_mem>(
      {.storage = storage, .bytes = std::as_writable_bytes(std::span(*storage)).first(size)},
      status);
}

cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags, cl_buffer_create_type, const void* info,
                         cl_int* status) {
  misbehave("sub_buffer_");
  const auto* region = static_cast<const cl_buffer_region*>(info);
  return make<cl_mem>({.storage = object(parent).storage,
                       .bytes = object(parent).bytes.subspan(region->origin, region->size)},
                      status);
}

cl_int get_memory_info(cl_mem buffer, cl_mem_info, size_t room, void* place, size_t* size) {
  return Answer{room, place, size}.value(object(buffer).bytes.size());
}

cl_int read_buffer(cl_command_queue, cl_mem buffer, cl_bool, size_t offset, size_t size, void* host,
                   cl_uint, const cl_event*, cl_event*) {
  if (!has_fault("no_read")) std::memcpy(host, &object(buffer).bytes[offset], size);
  return CL_SUCCESS;
}

cl_int write_buffer(cl_command_queue, cl_mem buffer, cl_bool, size_t offset, size_t size,
                    const void* host, cl_uint, const cl_event*, cl_event*) {
  std::memcpy(&object(buffer).bytes[offset], host, size);
  return CL_SUCCESS;
}

void* map_buffer(cl_command_queue, cl_mem buffer, cl_bool, cl_map_flags, size_t offset, size_t,
                 cl_uint, const cl_event*, cl_event*, cl_int* status) {
  *status = CL_SUCCESS;
  return &object(buffer).bytes[offset];
}

cl_program program_from_source(cl_context, cl_uint, const char** texts, const size_t*,
                               cl_int* status) {
  return make<cl_program>({.source = texts[0]}, status);
}

/// The "binary" is the source.
cl_program program_from_binary(cl_context, cl_uint, const cl_device_id*, const size_t* sizes,
                               const unsigned char** binaries, cl_int* binary_status,
                               cl_int* status) {
  if (binary_status != nullptr) *binary_status = CL_SUCCESS;
  return make<cl_program>({.source = {binaries[0], binaries[0] + sizes[0]}}, status);
}

cl_int build_program(cl_program program, cl_uint, const cl_device_id*, const char* options,
                     void (*)(cl_program, void*), void*) {
  Object& built = object(program);
  built.options = options == nullptr ? "" : options;
  misbehave("build_", built.options);
  const bool too_large =
      has_fault("first_half", built.options) && has_fault("second_half", built.options);
  return has_fault("build_error", built.options) || too_large ? CL_BUILD_PROGRAM_FAILURE
                                                              : CL_SUCCESS;
}

cl_int get_build_info(cl_program, cl_device_id, cl_program_build_info, size_t room, void* place,
                      size_t* size) {
  return Answer{room, place, size}.text(name("line 1: the mock does not like this"));
}

cl_kernel create_kernel(cl_program program, const char*, cl_int* status) {
  return make<cl_kernel>({.options = object(program).options}, status);
}

cl_int get_kernel_info(cl_kernel, cl_kernel_info, size_t room, void* place, size_t* size) {
  return Answer{room, place, size}.value<cl_uint>(2);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t, const void* value) {
  if (index >= 2) return CL_INVALID_ARG_INDEX;
  object(kernel).arguments.at(index) = object(*static_cast<const cl_mem*>(value)).bytes;
  return CL_SUCCESS;
}

cl_int enqueue_kernel(cl_command_queue, cl_kernel kernel, cl_uint, const size_t*,
                      const size_t* global, const size_t*, cl_uint, const cl_event*,
                      cl_event* event) {
  const auto words = [&](std::size_t index) {
    return std::span(reinterpret_cast<std::uint32_t*>(object(kernel).arguments.at(index).data()),
                     *global);
  };
  const cl_int status = run_kernel(words(0), words(1), object(kernel).options);
  if (event != nullptr && status == CL_SUCCESS) *event = make<cl_event>({}, nullptr);
  return status;
}

cl_int get_event_info(cl_event, cl_event_info, size_t room, void* place, size_t* size) {
  return Answer{room, place, size}.value<cl_int>(CL_COMPLETE);
}

cl_icd_dispatch make_dispatch_table() {
  cl_icd_dispatch table{};
  table.clGetPlatformInfo = get_platform_info;
  table.clGetDeviceIDs = get_device_ids;
  table.clGetDeviceInfo = get_device_info;
  table.clCreateContext = create_context;
  table.clCreateCommandQueue = create_queue;
  table.clCreateBuffer = create_buffer;
  table.clCreateSubBuffer = create_sub_buffer;
  table.clGetMemObjectInfo = get_memory_info;
  table.clEnqueueReadBuffer = read_buffer;
  table.clEnqueueWriteBuffer = write_buffer;
  table.clEnqueueMapBuffer = map_buffer;
  table.clEnqueueUnmapMemObject = succeed;
  table.clCreateProgramWithSource = program_from_source;
  table.clCreateProgramWithBinary = program_from_binary;
  table.clBuildProgram = build_program;
  table.clGetProgramBuildInfo = get_build_info;
  table.clCreateKernel = create_kernel;
  table.clGetKernelInfo = get_kernel_info;
  table.clSetKernelArg = set_argument;
  table.clEnqueueNDRangeKernel = enqueue_kernel;
  table.clGetEventInfo = get_event_info;
  table.clWaitForEvents = succeed;
  table.clFlush = succeed;
  table.clFinish = succeed;
  table.clRetainContext = retain;
  table.clReleaseContext = release;
  table.clRetainCommandQueue = retain;
  table.clReleaseCommandQueue = release;
  table.clRetainMemObject = retain;
  table.clReleaseMemObject = release;
  table.clRetainProgram = retain;
  table.clReleaseProgram = release;
  table.clRetainKernel = retain;
  table.clReleaseKernel = release;
  table.clRetainEvent = retain;
  table.clReleaseEvent = release;
  return table;
}

const cl_icd_dispatch* dispatch_table() {
  static const cl_icd_dispatch table = make_dispatch_table();
  return &table;
}

}  // namespace
}  // namespace mock

extern "C" __attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(
    const char* function) {
  const std::string name = function;
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(mock::get_platform_ids);
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(mock::get_platform_info);
  return nullptr;
}
