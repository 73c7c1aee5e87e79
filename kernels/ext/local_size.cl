kernel void report_local_size(global uint *sizes, local uint *scratch) {
  for (uint d = 0; d < get_work_dim(); ++d) {
    if (get_global_id(d) != get_global_offset(d)) return;
  }
  for (uint d = 0; d < 3; ++d) {
    scratch[d] = get_local_size(d);
    sizes[d] = scratch[d];
  }
}
