// A violation of the specification that the layer plants between the suite and a real driver.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

namespace utest::layer {

/// The driver's own entry points, for a fault to call.
extern cl_icd_dispatch driver;

struct Fault {
  /// Replaces entries of the table that the suite calls through.
  using Planter = void (*)(cl_icd_dispatch& table);

  Fault(const char* name, const char* caught_by, Planter plant)
      : name(name), caught_by(caught_by), plant(plant) {}

  std::string name;       ///< As $UTEST_FAULT names it.
  std::string caught_by;  ///< A test that passes without the fault and fails with it.
  Planter plant;
};

std::vector<Fault>& all_faults();

struct RegisterFaults {
  RegisterFaults(std::initializer_list<Fault> faults) {
    all_faults().insert(all_faults().end(), faults);
  }
};

/// Makes an entry return `status` or a null pointer, without reaching the driver.
template <cl_int status, class Result, class... Parameters>
void bypass(Result(CL_API_CALL*& entry)(Parameters...)) {
  entry = [](Parameters...) -> Result {
    if constexpr (std::is_same_v<Result, cl_int>) {
      return status;
    } else {
      return Result();
    }
  };
}

}  // namespace utest::layer

#define UTEST_BYPASS(name, function, status, test) \
  Fault(name, test, [](cl_icd_dispatch& table) { bypass<status>(table.function); })

/// The function reports success and does nothing, so `test` must check its effect to notice.
#define UTEST_WITHOUT_EFFECT(function, test) \
  UTEST_BYPASS(#function "_without_effect", function, CL_SUCCESS, test)

/// For a function that is only a hint, and has no effect that a test may demand.
#define UTEST_ALWAYS_FAILS(function, test) \
  UTEST_BYPASS(#function "_always_fails", function, CL_INVALID_VALUE, test)
