#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

kernel void report_shape(global uint *out) {
  uint size = get_max_sub_group_size();
  uint count = get_num_sub_groups();
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) != 0) return;
  out[0] = size;
  out[1] = count;
}
