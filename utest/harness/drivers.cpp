#include "utest/harness/drivers.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "utest/harness/build_id.hpp"
#include "utest/harness/device_query.hpp"
#include "utest/harness/door.hpp"
#include "utest/harness/kernel_files.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string library_named_in(const fs::path& icd_file) {
  const std::vector<std::string> lines = split(read_text_file(icd_file), "\n");
  if (lines.empty()) throw SetupError(fmt::format("{} names no library", icd_file.string()));
  return std::string(trimmed(lines.front()));
}

/// Follows the rules of both common loaders: Khronos' and ocl-icd.
std::vector<std::string> registered_libraries() {
  std::vector<std::string> libraries = split(environment("OCL_ICD_FILENAMES"), ":");
  fs::path standard_folder = environment("OPENCL_VENDOR_PATH");
  if (standard_folder.empty()) standard_folder = "/etc/OpenCL/vendors";
  fs::path vendors = environment("OCL_ICD_VENDORS");
  if (vendors.empty()) vendors = standard_folder;

  std::error_code ignored;
  if (fs::is_directory(vendors, ignored)) {
    std::vector<fs::path> files(fs::directory_iterator(vendors, ignored), fs::directory_iterator());
    std::ranges::sort(files);
    for (const fs::path& file : files) {
      const bool usable = fs::is_regular_file(file, ignored) && !fs::is_empty(file, ignored);
      if (file.extension() == ".icd" && usable) libraries.push_back(library_named_in(file));
    }
  } else if (vendors.extension() == ".icd") {
    const bool is_standard = fs::exists(standard_folder / vendors, ignored);
    libraries.push_back(library_named_in(is_standard ? standard_folder / vendors : vendors));
  } else if (vendors != standard_folder) {
    libraries.push_back(vendors);
  }
  return libraries;
}

/// A bare name is a file here if there is one, and otherwise left to the dynamic linker.
std::string library_for_option(const fs::path& option) {
  if (option.empty()) throw SetupError("--icd is empty. Give it the path of a driver's library");
  if (option.extension() == ".icd") return library_named_in(option);
  std::error_code ignored;
  return option.has_parent_path() || fs::exists(option, ignored) ? fs::absolute(option) : option;
}

/// A vendor's own libOpenCL.so takes the place of the loader.
bool replaces_loader(const fs::path& library) {
  return library.filename().string().starts_with("libOpenCL");
}

/// A vendors folder with one file is the only way to choose that both loaders understand.
void show_loader_only(const std::string& library, const fs::path& scratch) {
  const fs::path folder = scratch / fmt::format("vendors-{}", getpid());
  fs::create_directories(folder);
  if (!(std::ofstream(folder / "driver.icd") << library << std::endl)) {
    throw SetupError(fmt::format("cannot write in {}. Is its disk full?", folder.string()));
  }
  // CUDA's loader appends a file's name to the folder's without a separator.
  setenv("OCL_ICD_VENDORS", (folder / "").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  setenv("OCL_ICD_PLATFORM_SORT", "none", 1);
}

std::string loaded_path(const std::string& library) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  const link_map* map = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) return "";
  return map->l_name;
}

/// The loader says only that it found no platform, so load the library again to learn the cause.
LoadedDriver explain_missing_platform(const std::string& library) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY);
  if (handle == nullptr) {
    const std::string cause = dlerror();
    const bool absent = cause.starts_with(library + ": cannot open shared object file");
    return {absent ? LoadedDriver::State::absent : LoadedDriver::State::broken, cause};
  }
  if (dlsym(handle, "clGetExtensionFunctionAddress") == nullptr) {
    return {LoadedDriver::State::broken,
            "it is not an OpenCL driver: it lacks clGetExtensionFunctionAddress"};
  }
  return {.path = fs::weakly_canonical(loaded_path(library))};
}

}  // namespace

std::vector<Driver> drivers_to_test(const std::vector<std::string>& icd_options) {
  std::vector<Driver> drivers;
  drivers.reserve(icd_options.size());
  for (const std::string& option : icd_options) {
    drivers.push_back({library_for_option(option), true});
  }
  if (!drivers.empty()) return drivers;
  for (const std::string& library : registered_libraries())
    drivers.push_back({library});
  if (drivers.empty()) drivers.emplace_back();
  return drivers;
}

void use_fresh_kernel_cache(const fs::path& folder) {
  fs::create_directories(folder);
  setenv("POCL_CACHE_DIR", folder.c_str(), 1);
  setenv("MESA_SHADER_CACHE_DIR", folder.c_str(), 1);
  // With its cache turned off, NVIDIA's driver takes two seconds for each context.
  setenv("CUDA_CACHE_PATH", folder.c_str(), 1);
  setenv("NEO_CACHE_PERSISTENT", "0", 1);
}

LoadedDriver load_driver(const Driver& driver, const fs::path& scratch) {
  set_kernel_scratch(scratch);
  const bool through_loader = !driver.library.empty() && !replaces_loader(driver.library);
  if (through_loader) show_loader_only(driver.library, scratch);
  door::open(through_loader ? "" : driver.library);

  LoadedDriver loaded{.devices = query_devices()};
  std::string path = through_loader ? loaded_path(driver.library) : "";
  if (through_loader && loaded.devices.empty()) return explain_missing_platform(driver.library);
  if (path.empty()) {
    path = door::library_path();
    if (through_loader && driver.named_by_user) {
      return {LoadedDriver::State::broken,
              fmt::format("{} is not an ICD loader, and offers its own devices instead", path)};
    }
  }
  loaded.path = fs::weakly_canonical(path);
  loaded.build_id = build_id_of(path);
  return loaded;
}

}  // namespace utest
