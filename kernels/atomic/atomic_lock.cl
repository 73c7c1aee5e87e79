// Work-items try for a lock a few times, and count in plain memory whenever they get it. Each
// records the counts that it found, and UINT_MAX for a try that failed.
//
// OBSERVE sets `seen` if it took LOCK, and PUBLISH gives it back.

#include "atomic_litmus.h"

#define LOCK FLAG_AT(team)

kernel void NAME(volatile global ATOMIC *global_flags, global uint *global_messages,
                 global uint *counts, uint tries) {
  DECLARE_ZEROED_LOCAL_ARRAYS;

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
