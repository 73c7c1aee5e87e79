// Each work-item writes a number and then counts itself in. The last of a team to arrive adds all
// the numbers up, since each update of the counter carries on what the earlier ones released.
//
// PUBLISH increments COUNTER and sets `seen` to its old value.

#include "atomic_litmus.h"

#define COUNTER FLAG_AT(team)

kernel void NAME(volatile global ATOMIC *global_flags, global uint *global_messages,
                 global const uint *texts, global uint *sums) {
  DECLARE_ZEROED_LOCAL_ARRAYS;

  const uint seat = get_global_id(0);
  const uint team = ACROSS_GROUPS ? 0 : get_group_id(0);
  const uint team_size = ACROSS_GROUPS ? get_global_size(0) : get_local_size(0);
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
