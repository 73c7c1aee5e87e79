// Each work-item writes what the work-item functions tell it, into a record that it gets by a
// ticket, since its ids are what is in doubt. The host defines ATTRIBUTES and ASK_CONSTANTS.

#define FUNCTIONS 11
#define RECORD (3 + 6 * FUNCTIONS)

// As two words, for devices without long.
#define TELL(value) (*place++ = (uint2)((uint)(value), (uint)((size_t)(value) >> 16 >> 16)))

#if __OPENCL_C_VERSION__ >= 200
#define TELL_NEWER(value) TELL(value)
#else
#define TELL_NEWER(value) TELL(0)
#endif

#define ASK(dimension)                            \
  TELL(get_global_id(dimension));                 \
  TELL(get_global_size(dimension));               \
  TELL(get_global_offset(dimension));             \
  TELL(get_local_id(dimension));                  \
  TELL(get_local_size(dimension));                \
  TELL(get_group_id(dimension));                  \
  TELL(get_num_groups(dimension));                \
  TELL(get_work_dim());                           \
  TELL_NEWER(get_enqueued_local_size(dimension)); \
  TELL_NEWER(get_global_linear_id());             \
  TELL_NEWER(get_local_linear_id())

kernel ATTRIBUTES void ask_everything(global uint *count, global uint2 *records, uint capacity,
                                      global const uint *dimensions) {
  const uint ticket = atomic_inc(count);
  if (ticket >= capacity) return;
  global uint2 *place = records + ticket * RECORD;
  TELL(get_global_id(0));
  TELL(get_global_id(1));
  TELL(get_global_id(2));
  ASK_CONSTANTS
  for (uint i = 0; i < 3; ++i) {
    ASK(dimensions[i]);
  }
}
