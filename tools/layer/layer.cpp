// An ICD loader layer that plants one fault in a real driver:
//   OPENCL_LAYERS=build/libfault_layer.so UTEST_FAULT=NAME utest_run …
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "tools/layer/fault.hpp"

#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop

using namespace utest::layer;

cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void* value, std::size_t* size) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value != nullptr && room < sizeof version) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  if (size != nullptr) *size = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries,
                   const cl_icd_dispatch** own_table) {
  static cl_icd_dispatch table{};
  constexpr cl_uint known_entries = sizeof table / sizeof(void*);
  *own_entries = std::min(entries, known_entries);
  std::memcpy(&driver, target, *own_entries * sizeof(void*));
  table = driver;
  *own_table = &table;

  const char* name = std::getenv("UTEST_FAULT");
  if (name == nullptr) return CL_SUCCESS;
  const auto fault = std::ranges::find(all_faults(), name, &Fault::name);
  if (fault == all_faults().end()) {
    std::fprintf(stderr, "UTEST_FAULT: no fault is named '%s'\n", name);
    std::exit(EXIT_FAILURE);
  }
  fault->plant(table);
  return CL_SUCCESS;
}
