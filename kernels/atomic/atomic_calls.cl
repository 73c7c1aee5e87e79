// Makes the calls that the host has planned, in one of the forms that it puts into CASES.
// The host also defines ATOMIC, the objects' type; VALUE, their values' type; STORED, a type of the
// same representation for arguments; MAX_GROUP_SIZE and OBJECTS_PER_GROUP.

#define GLOBAL(index) (global_objects + (index))
#define LOCAL(index) (local_objects + (index) % OBJECTS_PER_GROUP)
// A compiler cannot tell which memory this is.
#define GENERIC(index) \
  (in_local ? (volatile ATOMIC *)LOCAL(index) : (volatile ATOMIC *)GLOBAL(index))

// Places for the expected value of a comparison.
#define IN_PRIVATE (&private_expected)
#define IN_LOCAL (local_expected + me)
#define IN_GLOBAL ((global VALUE *)olds + call)
#define IN_GENERIC \
  (me % 3 == 0 ? (VALUE *)IN_PRIVATE : me % 3 == 1 ? (VALUE *)IN_LOCAL : (VALUE *)IN_GLOBAL)

kernel void make_calls(volatile global ATOMIC *global_objects, global const uint *objects,
                       global const uchar *is_made, global const STORED *operands,
                       global const STORED *comparands, global STORED *olds,
                       global uchar *verdicts, uint form, uint rounds, uint in_local) {
  volatile local ATOMIC local_objects[OBJECTS_PER_GROUP];
  local VALUE local_expected[MAX_GROUP_SIZE];
  const uint me = get_local_id(0);
  const uint group_size = get_local_size(0);

  // Objects are copied as bytes, so that no test depends on a second atomic function.
  const uint copied_bytes = in_local ? sizeof local_objects : 0;
  global uchar *block = (global uchar *)GLOBAL(get_group_id(0) * OBJECTS_PER_GROUP);
  volatile local uchar *local_bytes = (volatile local uchar *)local_objects;
  for (uint i = me; i < copied_bytes; i += group_size)
    local_bytes[i] = block[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint turn = 0; turn < rounds; ++turn) {
    // What is indexed by `first` is visibly the same for the whole work-group.
    const uint first = (get_group_id(0) * rounds + turn) * group_size;
    const uint call = first + me;
    if (!is_made[call]) continue;

    const VALUE comparand = comparands[call];
    VALUE private_expected;
    VALUE old = 0;
    bool stored = false;
    CASES
    olds[call] = old;
    verdicts[call] = stored;
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < copied_bytes; i += group_size)
    block[i] = local_bytes[i];
}
