#include "tools/layer/source_faults.hpp"

namespace utest::layer {
namespace {

const RegisterFaults faults{
    {"third_offset_is_lost", "language.work_item.3d_offset",
     [](cl_icd_dispatch& table) {
       add_prelude(table, "#define get_global_offset(d) ((d) == 2 ? 0 : get_global_offset(d))");
     }},
    {"swizzle_swaps_last_lanes", "language.vector.components.short",
     [](cl_icd_dispatch& table) { replace_in_source(table, ".sB0e7", ".sB07e"); }},
    {"vec_step_of_three_is_three", "language.type.size_of_short",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define vec_step(x) (sizeof(x) == 8 && vec_step(x) == 4 ? 3 : vec_step(x))");
     }},
    {"struct_argument_is_not_copied", "language.aggregate.call",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "PUT(spoil(twelve, x % 12));",
                         "PUT(spoil(twelve, x % 12)); twelve.words[x % 12] = 0;");
     }},
    {"folded_shift_is_not_masked", "language.folding.integer",
     [](cl_icd_dispatch& table) { replace_in_source(table, "SHIFT_LEFT(1u, 33)", "0"); }},
    {"funnel_shift_by_zero_mixes_operands", "language.idiom.rotate",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "y >> 1 >> (31 - count)", "y >> (32 - count)");
     }},
    {"overlapping_copy_becomes_move", "language.loop.copy",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "(uint i = 0; i < y % 40; ++i)", "(uint i = y % 40; i-- > 0;)");
     }},
    {"switch_does_not_fall_through", "language.control.dense_switch",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "path = ~path;", "path = ~path; break;");
     }},
    {"load_is_repeated_after_barrier", "language.barrier.loaded_value.global.overwritten",
     [](cl_icd_dispatch& table) { replace_in_source(table, "PUT(kept);", "PUT(load);"); }},
    {"branch_follows_first_item", "language.barrier.place.for.then_nested_if",
     [](cl_icd_dispatch& table) { replace_in_source(table, "if (me >= v / 2)", "if (v < 2)"); }},
    {"barrier_is_only_a_fence", "language.barrier.shape.3d",
     [](cl_icd_dispatch& table) { add_prelude(table, "#define barrier mem_fence"); }},
    {"static_variable_is_private", "language.program_scope.static_variables",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "static uint count;", "uint count = 0;");
     }},
    {"constant_tail_is_not_zero", "language.space.constant_data",
     [](cl_icd_dispatch& table) { replace_in_source(table, "{-16, -25}", "{-16, -25, 0, 1}"); }},
    {"gather_loses_last_element", "language.async_copy.ushort",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "source, count, stride", "source, count - (stride > 1), stride");
     }},
    {"write_to_constant_is_accepted", "language.rejected.write_to_constant",
     [](cl_icd_dispatch& table) { replace_in_source(table, "*c = i;", ";"); }},
};

}  // namespace
}  // namespace utest::layer
