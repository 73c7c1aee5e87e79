// Work-items try for a lock a few times, and count in plain memory whenever they get it. Each
// records the counts that it found, and UINT_MAX for a try that failed.
//
// The host defines NAME, ACROSS_GROUPS, and FLAG_AT and MESSAGE_AT, which choose the global or the
// local array. The protocol is OBSERVE, which sets `seen` if it took LOCK, and PUBLISH.

#define LOCK FLAG_AT(team)

kernel void NAME(volatile global ATOMIC *global_flags, global uint *global_messages,
                 global uint *counts, uint tries) {
  volatile local ATOMIC local_flags[MAX_GROUP_SIZE];
  local uint local_messages[MAX_GROUP_SIZE];
  const uint me = get_local_id(0);
  const uint group_size = get_local_size(0);
  INITIALIZE(local_flags + me);
  local_messages[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint team = ACROSS_GROUPS ? 0 : get_group_id(0);
  for (uint turn = 0; turn < tries; ++turn) {
    uint count = UINT_MAX;
    uint seen;
    OBSERVE;
    if (seen) {
      count = (*MESSAGE_AT(team))++;
      PUBLISH;
    }
    counts[get_global_id(0) * tries + turn] = count;
  }
}
