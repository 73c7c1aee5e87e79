// Each work-item writes a number and then counts itself in. The last of a team to arrive adds all
// the numbers up, since each update of the counter carries on what the earlier ones released.
//
// The host defines NAME, ACROSS_GROUPS, and FLAG_AT and MESSAGE_AT, which choose the global or the
// local array. The protocol is PUBLISH, which sets `seen` to COUNTER's old value, and OBSERVE.

#define COUNTER FLAG_AT(team)

kernel void NAME(volatile global ATOMIC *global_flags, global uint *global_messages,
                 global const uint *texts, global uint *sums) {
  volatile local ATOMIC local_flags[MAX_GROUP_SIZE];
  local uint local_messages[MAX_GROUP_SIZE];
  const uint me = get_local_id(0);
  const uint group_size = get_local_size(0);
  INITIALIZE(local_flags + me);
  local_messages[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint seat = get_global_id(0);
  const uint team = ACROSS_GROUPS ? 0 : get_group_id(0);
  const uint team_size = ACROSS_GROUPS ? get_global_size(0) : group_size;
  uint seen;
  // The old number is zero. Reading it brings its neighbours into a cache.
  *MESSAGE_AT(seat) += texts[seat];
  PUBLISH;
  if (seen != team_size - 1) return;
  OBSERVE;
  uint sum = 0;
  for (uint member = 0; member < team_size; ++member)
    sum += *MESSAGE_AT(team * team_size + member);
  sums[team] = sum;
}
