#include "tools/layer/source_faults.hpp"

namespace utest::layer {
namespace {

void count_ignores_third_dimension(cl_icd_dispatch& table) {
  table.clGetKernelSubGroupInfo = [](cl_kernel kernel, cl_device_id device,
                                     cl_kernel_sub_group_info name, std::size_t input_size,
                                     auto... rest) {
    if (name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE && input_size == 3 * sizeof(std::size_t)) {
      input_size -= sizeof(std::size_t);
    }
    return driver.clGetKernelSubGroupInfo(kernel, device, name, input_size, rest...);
  };
}

const RegisterFaults faults{
    {"work_group_max_starts_at_zero", "collective.work_group_scan_exclusive_max.int",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define work_group_scan_exclusive_max(x) "
                   "max(work_group_scan_exclusive_max(x), (__typeof__(x))0)");
     }},
    {"work_group_broadcast_ignores_z", "collective.work_group_broadcast.3d.long",
     [](cl_icd_dispatch& table) { replace_in_source(table, "INDEX_Y, INDEX_Z", "INDEX_Y, 0"); }},
    {"partial_sub_group_loses_last_addend", "collective.sub_group_reduce_add.int",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define sub_group_reduce_add(x) sub_group_reduce_add("
                   "get_sub_group_size() < get_max_sub_group_size() && "
                   "get_sub_group_local_id() + 1 == get_sub_group_size() "
                   "? (__typeof__(x))0 : (x))");
     }},
    {"uniform_sum_assumes_full_sub_group", "collective.uniform_value.sub_group_reduce_add.uint",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "sub_group_reduce_add(u)", "u * get_max_sub_group_size()");
     }},
    {"sub_group_count_rounds_down", "collective.intel_reqd_sub_group_size.get_num_sub_groups",
     [](cl_icd_dispatch& table) {
       add_prelude(table, "#define get_num_sub_groups() (GROUP_SIZE / get_max_sub_group_size())");
     }},
    {"sub_group_count_query_ignores_z", "collective.get_kernel_sub_group_info",
     count_ignores_third_dimension},
    {"sub_group_barrier_leaves_stale_value", "collective.sub_group_barrier.local",
     [](cl_icd_dispatch& table) {
       // Members that run in lockstep need no barrier, so a late write is imitated.
       replace_in_source(table, "(row)[me] = value;",
                         "(row)[me] = me % 2 == 1 && left == 2 ? (row)[me] : value;");
     }},
    {"vote_reads_low_half_of_predicate", "collective.sub_group_non_uniform_any",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define sub_group_non_uniform_any(x) sub_group_non_uniform_any((x) & 0xFFFF)");
     }},
    {"ballot_counts_bits_beyond_sub_group", "collective.sub_group_ballot_bit_count",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define sub_group_ballot_bit_count(v) "
                   "(sub_group_ballot_bit_count(v) + ((v).w >> 31))");
     }},
    {"non_uniform_max_is_always_signed", "collective.sub_group_non_uniform_reduce_max.ulong",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define sub_group_non_uniform_reduce_max(x) "
                   "sub_group_non_uniform_reduce_max((long)(x))");
     }},
    {"first_member_counts_as_active", "collective.sub_group_elect",
     [](cl_icd_dispatch& table) {
       add_prelude(table, "#define sub_group_elect() (get_sub_group_local_id() == 0)");
     }},
    {"clusters_are_half_as_large", "collective.sub_group_clustered_reduce_add.int",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define sub_group_clustered_reduce_add(x, size) "
                   "sub_group_clustered_reduce_add(x, (size + 1) / 2)");
     }},
    {"rotation_stops_after_one_turn", "collective.sub_group_rotate.int",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define sub_group_rotate(x, delta) "
                   "sub_group_rotate(x, min(delta, (int)get_max_sub_group_size()))");
     }},
    {"shuffle_down_ignores_next", "collective.intel_sub_group_shuffle_down.long",
     [](cl_icd_dispatch& table) {
       replace_in_source(table, "shuffle_down(x, y,", "shuffle_down(x, x,");
     }},
    {"block_read_repeats_last_component", "collective.intel_sub_group_block_read_us.global",
     [](cl_icd_dispatch& table) {
       add_prelude(table,
                   "#define intel_sub_group_block_read_us8(...) "
                   "intel_sub_group_block_read_us8(__VA_ARGS__).s01234566");
     }},
};

}  // namespace
}  // namespace utest::layer
