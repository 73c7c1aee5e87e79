#include "tools/layer/source_faults.hpp"

namespace utest::layer {
namespace {

const RegisterFaults faults{
    {"atomic_inc_returns_new_value", "atomic.atomic_inc.uint",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "old = atomic_inc(LOCAL(objects[call]))",
                         "old = atomic_inc(LOCAL(objects[call])) + 1");
     }},
    {"atom_add_drops_upper_half_of_operand", "atomic.atom_add.ulong",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "atom_add(GLOBAL(objects[call]), (VALUE)",
                         "atom_add(GLOBAL(objects[call]), (VALUE)(uint)");
     }},
    {"atomic_min_is_always_signed", "atomic.atomic_min.uint",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "atomic_min(GLOBAL(objects[call]), (VALUE)",
                         "atomic_min((volatile global int *)GLOBAL(objects[call]), (int)");
     }},
    {"merged_additions_return_one_value", "atomic.atomic_add.int",
     [](cl_icd_dispatch& table) {
       // The total is right, but one work-item gets the old value of its neighbour.
       const std::string call = "atomic_add(LOCAL(objects[first]), (VALUE)operands[first])";
       replace_in_source(table, "old = " + call,
                         "old = " + call + " - (me == 5 ? operands[first] : 0)");
     }},
    {"successful_comparison_changes_expected", "atomic.atomic_compare_exchange_strong.float",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "old = *IN_PRIVATE;",
                         "old = stored ? (VALUE)operands[call] : *IN_PRIVATE;");
     }},
    {"weak_comparison_never_stores", "atomic.atomic_compare_exchange_weak.int",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "stored = atomic_compare_exchange_weak",
                         "stored = false && atomic_compare_exchange_weak");
     }},
    {"atomic_flag_clear_sets_flag", "atomic.atomic_flag_clear",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "atomic_flag_clear(LOCAL", "atomic_flag_test_and_set(LOCAL");
     }},
    {"message_lags_behind_flag", "atomic.message.release_acquire",
     [](cl_icd_dispatch& table) {
       // A reordering shows only by chance, so a store that never arrives is imitated.
       replace_in_source(table, "*MESSAGE_AT(seat) = text;",
                         "if (!ACROSS_GROUPS || me != 7) *MESSAGE_AT(seat) = text;");
     }},
    {"lock_holder_reads_stale_count", "atomic.lock.flag",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "count = (*MESSAGE_AT(team))++;",
                         "count = *MESSAGE_AT(team); if (count != 0) ++*MESSAGE_AT(team);");
     }},
    {"lock_is_never_given_back", "atomic.lock.comparison",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "atomic_store_explicit(LOCK, 0u", "atomic_store_explicit(LOCK, 1u");
     }},
    {"last_arrival_misses_first_number", "atomic.last_arrival.fences",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "uint member = 0", "uint member = 1");
     }},
    {"plain_store_is_forwarded_past_atomic", "atomic.object.between_plain_accesses",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "(found)[1] = *(plain);", "(found)[1] = number;");
     }},
    {"atomic_var_init_gives_zero", "atomic.object.program_scope",
     [](cl_icd_dispatch& table) { replace_in_source(table, "INIT(2.5f)", "INIT(0.0f)"); }},
    {"float_atomic_add_flushes_subnormals", "ext.float_atomics.atomic_fetch_add.double",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "(VALUE)operands[call]",
                         "(fabs(operands[call]) < DBL_MIN ? 0 : operands[call])");
     }},
};

}  // namespace
}  // namespace utest::layer
