#include "utest/harness/device_query.hpp"

#include <fmt/format.h>

#include <charconv>

#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/opencl.hpp"

namespace utest {
namespace {

struct Query {
  cl_uint parameter;
  const char* name;
};
#define QUERY(parameter) (Query{parameter, #parameter})

/// Puts questions to one platform or device, and lists those that it refuses.
template <class Handle>
class Questioner {
 public:
  using GetInfo = cl_int (*)(Handle, cl_uint, std::size_t, void*, std::size_t*);

  Questioner(GetInfo get_info, Handle handle, std::vector<std::string>& failures)
      : get_info_(get_info), handle_(handle), failures_(failures) {}

  template <class T>
  T value(Query query) {
    T answer{};
    if (get_info_(handle_, query.parameter, sizeof answer, &answer, nullptr) == CL_SUCCESS) {
      return answer;
    }
    failures_.emplace_back(query.name);
    return T{};
  }

  bool flag(Query query) { return value<cl_bool>(query) != CL_FALSE; }

  template <class T>
  std::vector<T> array(Query query) {
    constexpr std::size_t max_answer_size = 1 << 20;
    std::size_t size = 0;
    if (get_info_(handle_, query.parameter, 0, nullptr, &size) == CL_SUCCESS &&
        size <= max_answer_size && size % sizeof(T) == 0) {
      std::vector<T> answer(size / sizeof(T));
      if (size == 0) return answer;
      if (get_info_(handle_, query.parameter, size, answer.data(), nullptr) == CL_SUCCESS) {
        return answer;
      }
    }
    failures_.emplace_back(query.name);
    return {};
  }

  std::string text(Query query) {
    std::vector<char> characters = array<char>(query);
    characters.push_back(0);
    return std::string(trimmed(characters.data()));
  }

  /// The answer has the form "<prefix><major>.<minor> <anything>".
  Version version(Query query, std::string_view prefix) {
    const std::string answer = text(query);
    const char* end = answer.data() + answer.size();
    Version version;
    if (answer.starts_with(prefix)) {
      const char* dot = std::from_chars(answer.data() + prefix.size(), end, version.major).ptr;
      if (*dot == '.' && std::from_chars(dot + 1, end, version.minor).ec == std::errc()) {
        return version;
      }
    }
    failures_.emplace_back(query.name);
    return {1, 0};
  }

 private:
  GetInfo get_info_;
  Handle handle_;
  std::vector<std::string>& failures_;
};

std::string type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return "cpu";
  if ((type & CL_DEVICE_TYPE_ACCELERATOR) != 0) return "accelerator";
  return "custom";
}

void query_platform(cl_platform_id platform, Capabilities& found) {
  Questioner ask(clGetPlatformInfo, platform, found.failed_queries);
  found.platform_name = ask.text(QUERY(CL_PLATFORM_NAME));
  found.platform_version = ask.version(QUERY(CL_PLATFORM_VERSION), "OpenCL ");

  std::vector<std::string> optional;  // A library that is no ICD has no suffix.
  found.platform_suffix =
      Questioner(clGetPlatformInfo, platform, optional).text(QUERY(CL_PLATFORM_ICD_SUFFIX_KHR));
}

void query_language(Questioner<cl_device_id>& ask, Capabilities& found) {
  if (!found.compiler) return;
  if (found.version >= Version{3, 0}) {
    for (const auto& entry : ask.array<cl_name_version>(QUERY(CL_DEVICE_OPENCL_C_ALL_VERSIONS))) {
      found.c_versions.insert({static_cast<int>(CL_VERSION_MAJOR(entry.version)),
                               static_cast<int>(CL_VERSION_MINOR(entry.version))});
    }
    for (const auto& entry : ask.array<cl_name_version>(QUERY(CL_DEVICE_OPENCL_C_FEATURES))) {
      found.c_features.emplace(entry.name, strnlen(entry.name, sizeof entry.name));
    }
    return;
  }
  // Before 3.0 a device names its newest language and takes the older ones too.
  const Version newest = found.version >= Version{1, 1}
                             ? ask.version(QUERY(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ")
                             : Version{1, 0};
  for (const Version version : {Version{1, 0}, {1, 1}, {1, 2}, {2, 0}}) {
    if (version <= newest) found.c_versions.insert(version);
  }
}

void query_arithmetic(Questioner<cl_device_id>& ask, Capabilities& found) {
  found.float_config = ask.value<cl_device_fp_config>(QUERY(CL_DEVICE_SINGLE_FP_CONFIG));
  if (found.extensions.contains("cl_khr_fp16")) {
    found.half_config = ask.value<cl_device_fp_config>(QUERY(CL_DEVICE_HALF_FP_CONFIG));
  }
  if (found.extensions.contains("cl_khr_fp64")) {
    found.double_config = ask.value<cl_device_fp_config>(QUERY(CL_DEVICE_DOUBLE_FP_CONFIG));
  }
}

void query_limits(Questioner<cl_device_id>& ask, Capabilities& found) {
  found.compute_units = ask.value<cl_uint>(QUERY(CL_DEVICE_MAX_COMPUTE_UNITS));
  found.max_work_group_size = ask.value<std::size_t>(QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  const auto item_sizes = ask.array<std::size_t>(QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES));
  found.max_work_item_sizes.assign(item_sizes.begin(), item_sizes.end());
  found.max_work_item_sizes.resize(std::max<std::size_t>(item_sizes.size(), 3), 1);
  found.global_memory = ask.value<cl_ulong>(QUERY(CL_DEVICE_GLOBAL_MEM_SIZE));
  found.local_memory = ask.value<cl_ulong>(QUERY(CL_DEVICE_LOCAL_MEM_SIZE));
  found.max_allocation = ask.value<cl_ulong>(QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  found.base_address_alignment = ask.value<cl_uint>(QUERY(CL_DEVICE_MEM_BASE_ADDR_ALIGN)) / 8;
  if (found.images) {
    found.max_image_width = ask.value<std::size_t>(QUERY(CL_DEVICE_IMAGE2D_MAX_WIDTH));
    found.max_image_height = ask.value<std::size_t>(QUERY(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
  }
}

Capabilities query_capabilities(cl_platform_id platform, cl_device_id device) {
  Capabilities found;
  query_platform(platform, found);
  Questioner ask(clGetDeviceInfo, device, found.failed_queries);
  found.name = ask.text(QUERY(CL_DEVICE_NAME));
  found.type = type_name(ask.value<cl_device_type>(QUERY(CL_DEVICE_TYPE)));
  found.driver_version = ask.text(QUERY(CL_DRIVER_VERSION));
  found.version_text = ask.text(QUERY(CL_DEVICE_VERSION));
  found.version = ask.version(QUERY(CL_DEVICE_VERSION), "OpenCL ");
  for (std::string& extension : split(ask.text(QUERY(CL_DEVICE_EXTENSIONS)), " ")) {
    found.extensions.insert(std::move(extension));
  }
  found.full_profile = ask.text(QUERY(CL_DEVICE_PROFILE)) == "FULL_PROFILE";
  found.little_endian = ask.flag(QUERY(CL_DEVICE_ENDIAN_LITTLE));
  found.compiler = ask.flag(QUERY(CL_DEVICE_COMPILER_AVAILABLE));
  found.images = ask.flag(QUERY(CL_DEVICE_IMAGE_SUPPORT));
  const auto queue = ask.value<cl_command_queue_properties>(QUERY(CL_DEVICE_QUEUE_PROPERTIES));
  found.out_of_order_queue = (queue & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  query_language(ask, found);
  query_arithmetic(ask, found);
  query_limits(ask, found);
  return found;
}

/// Calls a function of the "count first, then fill" kind. `none` is its code for an empty list.
template <class Handle, class List>
std::vector<Handle> enumerate(const char* call, cl_int none, List list) {
  cl_uint count = 0;
  cl_int status = list(0, nullptr, &count);
  if (status == none) return {};
  std::vector<Handle> handles(status == CL_SUCCESS ? count : 0);
  if (!handles.empty()) status = list(count, handles.data(), nullptr);
  if (status != CL_SUCCESS) {
    throw SetupError(fmt::format("{} returned {} ({})", call, status_value(status).text, status));
  }
  return handles;
}

}  // namespace

std::vector<DeviceHandle> query_devices() {
  std::vector<DeviceHandle> devices;
  for (cl_platform_id platform :
       enumerate<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, clGetPlatformIDs)) {
    const auto list_devices = [&](cl_uint size, cl_device_id* ids, cl_uint* count) {
      return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, size, ids, count);
    };
    for (cl_device_id id :
         enumerate<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, list_devices)) {
      devices.push_back({platform, id, query_capabilities(platform, id)});
    }
  }
  return devices;
}

}  // namespace utest
