// An ICD loader layer that plants one fault in a real driver:
//   OPENCL_LAYERS=build/libfault_layer.so UTEST_FAULT=NAME utest_run …
// UTEST_FAULT_PLACEBO=1 leaves out what makes a scored fault wrong. With UTEST_FAULT_TRACE=DIR and
// no fault, the layer only watches: that is a survey.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "tools/layer/calls.hpp"
#include "tools/layer/source_faults.hpp"
#include "tools/layer/trace.hpp"

#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop

using namespace utest::layer;

namespace {

void plant(cl_icd_dispatch& table, const char* name) {
  const auto own = std::ranges::find(all_faults(), name, &Fault::name);
  if (own != all_faults().end()) return own->plant(table);

  const auto scored = std::ranges::find(scored_faults(), name, &ScoredFault::full_name);
  if (scored == scored_faults().end()) {
    std::fprintf(stderr, "UTEST_FAULT: no fault is named '%s'\n", name);
    std::exit(EXIT_FAILURE);
  }
  const bool as_placebo = std::getenv("UTEST_FAULT_PLACEBO") != nullptr;
  hide_changed_options(table);
  if (scored->change.is_of_call()) return plant_in_calls(table, *scored, as_placebo);
  plant_in_programs(table, scored->change, as_placebo);
}

}  // namespace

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

  const bool is_traced = trace::open();
  if (const char* name = std::getenv("UTEST_FAULT")) {
    plant(table, name);
  } else if (is_traced) {
    survey_programs(table);
    survey_calls(table);
  }
  return CL_SUCCESS;
}
