#include "tools/layer/fault.hpp"

namespace utest::layer {

cl_icd_dispatch driver{};

std::vector<Fault>& all_faults() {
  static std::vector<Fault> faults;
  return faults;
}

}  // namespace utest::layer
