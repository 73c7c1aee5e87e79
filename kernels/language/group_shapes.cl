// Kernels that share local memory in a group of any shape.

#define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))
#define POSITION(dimension) (get_global_id(dimension) - get_global_offset(dimension))

// Along each dimension in turn, a work-item mixes in the value of the next member of its group.
kernel void exchange_with_neighbours(global const uint *in, global uint *out, local uint *cells,
                                     uint dimensions) {
  const size_t item = LINEAR(POSITION, get_global_size);
  const size_t me = LINEAR(get_local_id, get_local_size);
  uint value = in[item];
  size_t stride = 1;
  for (uint d = 0; d < dimensions; ++d) {
    cells[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    const size_t row_start = me - get_local_id(d) * stride;
    value = 3 * value + cells[row_start + (get_local_id(d) + 1) % get_local_size(d) * stride];
    stride *= get_local_size(d);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[item] = value;
}

// Any wrong or misplaced word changes the sum.
kernel void sum_of_copy(global const uint *in, global uint *out, local uint *cells, uint count) {
  event_t event = async_work_group_copy(cells, in, count, 0);
  wait_group_events(1, &event);
  uint sum = 0;
  for (uint i = 0; i < count; ++i) sum = 3 * sum + cells[i];
  out[LINEAR(POSITION, get_global_size)] = sum;
}
