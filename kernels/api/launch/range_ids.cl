#ifdef REQUIRED_X
#define GROUP_SIZE __attribute__((reqd_work_group_size(REQUIRED_X, REQUIRED_Y, REQUIRED_Z)))
#else
#define GROUP_SIZE
#endif

#if __OPENCL_C_VERSION__ < 200
#define ENQUEUED_LOCAL_SIZE get_local_size
#else
#define ENQUEUED_LOCAL_SIZE get_enqueued_local_size
#endif

// In two steps, since size_t may have 32 bits.
#define HIGH_HALF(value) ((value) >> 16 >> 16)

// `visits` has a counter for each work-item, and one for those outside the range. `answers` has a
// plane of work-items for each question and dimension, and a last one for get_work_dim.
kernel GROUP_SIZE void record_ids(global uint *visits, global uint *answers, uint4 size) {
  const uint items = size.x * size.y * size.z;
  const uint x = get_global_id(0) - get_global_offset(0);
  const uint y = get_global_id(1) - get_global_offset(1);
  const uint z = get_global_id(2) - get_global_offset(2);
  const bool is_inside = x < size.x && y < size.y && z < size.z;
  const uint me = is_inside ? (z * size.y + y) * size.x + x : items;
  atomic_inc(&visits[me]);
  if (!is_inside) return;

#define ANSWER(plane, value) answers[(plane) * items + me] = (value)
#define ANSWER_ALL(d)                                 \
  ANSWER(0 + d, get_global_id(d));                    \
  ANSWER(3 + d, HIGH_HALF(get_global_id(d)));         \
  ANSWER(6 + d, get_global_offset(d));                \
  ANSWER(9 + d, HIGH_HALF(get_global_offset(d)));     \
  ANSWER(12 + d, get_global_size(d));                 \
  ANSWER(15 + d, get_local_id(d));                    \
  ANSWER(18 + d, get_group_id(d));                    \
  ANSWER(21 + d, get_num_groups(d));                  \
  ANSWER(24 + d, get_local_size(d));                  \
  ANSWER(27 + d, ENQUEUED_LOCAL_SIZE(d))
  ANSWER_ALL(0);
  ANSWER_ALL(1);
  ANSWER_ALL(2);
  ANSWER(30, get_work_dim());
}

// Harmless in any range.
kernel GROUP_SIZE void count_items(global uint *count, local uint *unused, uint step) {
  atomic_add(count, step);
}

// Counts the last work-item of each block of 2^shift.
kernel void count_block_ends(global uint *ends, uint blocks, uint shift) {
  const size_t next = get_global_id(0) + 1;
  if (next >> shift << shift != next) return;
  atomic_inc(&ends[min((uint)(next >> shift) - 1, blocks)]);
}
