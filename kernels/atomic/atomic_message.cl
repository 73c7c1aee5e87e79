// Pairs of work-items each write a message, raise a flag and look once at the partner's flag. Who
// sees it raised must also see the message. Nobody waits for long, so no order of execution hangs.
//
// The protocol uses the flags MINE and THEIRS, or the pair's one flag OURS, and sets `seen`.

#include "atomic_litmus.h"

#define MINE FLAG_AT(seat)
#define THEIRS FLAG_AT(seat ^ 1)
#define OURS FLAG_AT(seat & ~1u)

kernel void NAME(volatile global ATOMIC *counters, volatile global ATOMIC *global_flags,
                 global uint *global_messages, global const uint *texts, global uint *seats,
                 global uint *sightings, global uint *received, uint patience) {
  DECLARE_ZEROED_LOCAL_ARRAYS;
  const uint me = get_local_id(0);
  const uint group_size = get_local_size(0);

  // A team's members pair up in the order of their arrival, so partners tend to run together.
  // They have the same local id in different groups, or lie half a group apart.
  const uint team_size = ACROSS_GROUPS ? get_num_groups(0) : 2;
  const uint team = ACROSS_GROUPS ? me : get_group_id(0) * group_size / 2 + me % (group_size / 2);
  const uint ticket = RELAXED_INCREMENT(counters + team) % team_size;
  const uint seat = team * team_size + ticket;

  // The old message is zero. Reading it brings its neighbour, the partner's, into a cache.
  const uint text = texts[seat] + *MESSAGE_AT(seat);
  for (uint turn = 0; turn < patience; ++turn) {
    if (RELAXED_LOAD(counters + team) > (ticket | 1)) break;
  }

  uint seen;
  *MESSAGE_AT(seat) = text;
  PUBLISH;
  OBSERVE;
  received[get_global_id(0)] = seen ? *MESSAGE_AT(seat ^ 1) : 0;
  sightings[get_global_id(0)] = seen;
  seats[get_global_id(0)] = seat;
}
