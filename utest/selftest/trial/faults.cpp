// A fault for each verdict of utest_mutate.
#include "tools/layer/blocks.hpp"

namespace utest::layer {
namespace {

const FaultSet faults(
    "trial",
    {
        {"smoke.caught_call", "a read gives the buffer's bytes",
         AFTER(clEnqueueReadBuffer, blocking_read, spoil(ptr, 0))},
        {"smoke.caught_overload", "each work-item has its own id",
         overload("size_t get_global_id(uint d)", "if (r == 1) r = 0;")},
        {"smoke.caught_rewrite", "each work-item has its own id",
         rewrite(R"(get_global_id\((.)\))", R"((get_global_id(\1) / 2))")},
        {"smoke.harmless", "none",
         BEFORE(clEnqueueNDRangeKernel, true, driver.clFlush(command_queue))},
        {"smoke.harmless_overload", "none", overload("size_t get_global_id(uint d)", "")},
        {"smoke.unreached", "acosh(1) is 0", overload("float acosh(float x)", "r += 1;")},
        {"smoke.broken_prelude", "none", overload("size_t get_global_id(uint d)", "r = ;")},
        {"memory.mends_a_call", "a wait list has a count",
         BEFORE(clEnqueueReadBuffer, num_events_in_wait_list == 0 && event_wait_list != nullptr,
                event_wait_list = nullptr)},
        {"smoke.absent", "none", BEFORE(clFinish, true, skip()), "cl_utest_no_such_extension"},
    });

}  // namespace
}  // namespace utest::layer
