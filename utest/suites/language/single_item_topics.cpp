// The topics whose work-items keep to themselves. Each file is compiled here as its own model.
#include "utest/suites/language/as_host_code.hpp"

namespace utest::language {
namespace {

/// An embedded device may round toward zero, and lack infinities and NaNs.
Requirement ieee_floats() {
  return {"floats that round to nearest and have infinities", [](const Capabilities& device) {
            constexpr cl_device_fp_config wanted = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
            return (device.float_config & wanted) == wanted;
          }};
}

namespace idiom {
const Topic topic{.name = "idiom", .file = "language/idioms.cl"};
#include "kernels/language/idioms.cl"
}  // namespace idiom

namespace control {
const Topic topic{.name = "control", .file = "language/control_flow.cl"};
#include "kernels/language/control_flow.cl"
}  // namespace control

namespace loop {
const Topic topic{.name = "loop", .file = "language/loops.cl"};
#include "kernels/language/loops.cl"
}  // namespace loop

namespace folding {
const Topic topic{.name = "folding", .file = "language/folding.cl"};
#include "kernels/language/folding.cl"
}  // namespace folding

namespace type {
const Topic topic{.name = "type", .file = "language/types.cl"};
#include "kernels/language/types.cl"
}  // namespace type

namespace aggregate {
const Topic topic{.name = "aggregate", .file = "language/aggregates.cl"};
#include "kernels/language/aggregates.cl"
}  // namespace aggregate

namespace space {
const Topic topic{.name = "space", .file = "language/address_spaces.cl"};
#include "kernels/language/address_spaces.cl"
}  // namespace space

namespace block {
const Topic topic{.name = "block", .file = "language/blocks.cl"};
#include "kernels/language/blocks.cl"
}  // namespace block

}  // namespace
}  // namespace utest::language
