#include "tools/layer/fault.hpp"

namespace utest::layer {
namespace {

const RegisterFaults faults{
    {"launch_loses_last_item", "smoke.launch",
     [](cl_icd_dispatch& table) {
       table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel,
                                         cl_uint dimensions, const std::size_t* offset,
                                         const std::size_t* global, auto... rest) {
         std::vector<std::size_t> fewer(global, global + dimensions);
         if (fewer[0] > 1) --fewer[0];
         return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, fewer.data(),
                                              rest...);
       };
     }},
};

}  // namespace
}  // namespace utest::layer
