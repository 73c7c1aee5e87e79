KERNEL void report_queries(global uint4 *places, global uint *sizes, global uint *counts,
                           global uint *enqueued_counts) {
  places[ITEM] = SUB_GROUP_PLACE;
  sizes[ITEM] = get_sub_group_size();
  counts[ITEM] = get_num_sub_groups();
#if __OPENCL_C_VERSION__ >= 200
  enqueued_counts[ITEM] = get_enqueued_num_sub_groups();
#endif
}
