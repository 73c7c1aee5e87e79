// The topics whose work-items cooperate. Each file is compiled here as its own model.
#include "utest/suites/language/as_host_code.hpp"

namespace utest::language {
namespace {

namespace barrier_place {
const Topic topic{.name = "barrier.place",
                  .file = "language/barrier_places.cl",
                  .forms = {"then_nested_if", "then_switch", "then_loop"}};
#include "kernels/language/barrier_places.cl"
}  // namespace barrier_place

namespace barrier_load {
const Topic topic{.name = "barrier.loaded_value",
                  .file = "language/barrier_loads.cl",
                  .forms = {"stored_back", "overwritten", "in_loop"}};
#include "kernels/language/barrier_loads.cl"
}  // namespace barrier_load

namespace barrier_state {
const Topic topic{.name = "barrier.private_state", .file = "language/barrier_state.cl"};
#include "kernels/language/barrier_state.cl"
}  // namespace barrier_state

namespace work_group {
const Topic topic{.name = "work_group", .file = "language/sharing.cl"};
#include "kernels/language/sharing.cl"
}  // namespace work_group

namespace async_copy {
const Topic topic{.name = "async_copy", .file = "language/async_copies.cl"};
#include "kernels/language/async_copies.cl"
}  // namespace async_copy

}  // namespace
}  // namespace utest::language
