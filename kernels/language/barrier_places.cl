// A barrier in each place where it is legal, followed in each form by control flow that differs
// between work-items. Only the way to the barrier must be the same for all.

// Each barrier has cells of its own, so that none is needed before the next write.
#define OFFER(step) cells[(step) * MAX_MEMBERS + me] = x + (step)
#define RECEIVED(step) cells[(step) * MAX_MEMBERS + MIRROR]

// Who goes which way changes with the turn: all but the first, the first few, or any.
#define TAKES_BRANCH (turn < 2 ? me > 0 : turn < 4 ? me < v : (in[3] & 1) != 0)

#define DIVERGE(step)                                \
  if (FORM(then_nested_if)) {                        \
    if (takes_branch) {                              \
      data[8 * (step)] = RECEIVED(step);             \
      if (me >= v / 2) data[8 * (step) + 1] = 2;     \
    }                                                \
  } else if (FORM(then_switch)) {                    \
    switch (takes_branch ? RECEIVED(step) % 4 : 4) { \
      case 0: data[8 * (step)] = 1; break;           \
      case 1: data[8 * (step) + 1] = 2;              \
      case 2: data[8 * (step) + 2] += 3; break;      \
      case 4: data[8 * (step) + 3] = RECEIVED(step); \
    }                                                \
  } else {                                           \
    for (uint k = 0; k < RECEIVED(step) % 5; ++k) {  \
      if (!takes_branch && k == 2) break;            \
      data[8 * (step) + k] += k + 1;                 \
    }                                                \
  }

#define MEET(step) \
  OFFER(step);     \
  SYNC();          \
  DIVERGE(step)

#define PLACE_RULE "After a barrier that all reach, each work-item goes its own way."

// Cases

CASE(straight, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  MEET(0)
  MEET(1)
}

CASE(if, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  if (turn != 1) {
    MEET(0)
  }
}

CASE(if_else, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  if ((turn + get_group_id(0)) & 1) {
    MEET(0)
  } else {
    MEET(1)
  }
  PUT(y);
}

CASE(nested_if, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  if (turn != 3) {
    MEET(0)
    if (get_group_id(0) == 1) {
      MEET(1)
    }
  }
}

CASE(switch, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  switch ((turn + get_group_id(0)) % 4) {
    case 0:
      MEET(0)
    case 1:
      MEET(1)
      break;
    case 2:
      PUT(y);
  }
}

CASE(for, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  for (uint i = 0; i < (turn + get_group_id(0)) % 4; ++i) {
    MEET(i)
  }
}

CASE(loop_with_exits, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  uint i = 0;
  do {
    if (i == turn % 3) continue;
    MEET(i)
    if (i + get_group_id(0) == turn) break;
    PUT(i);
  } while (++i < 4);
}

CASE(nested_loop, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  for (uint i = 0; i < 1 + turn % 2; ++i) {
    for (uint j = i; j < (turn + get_group_id(0)) % 3; ++j) {
      MEET(2 * i + j)
    }
  }
}

CASE(after_return, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  if (turn == 1 + get_group_id(0)) return;
  MEET(0)
  if (takes_branch && (y & 1)) return;
  PUT(z);
}

CASE(goto, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  uint i = 0;
  if (turn == 1 + get_group_id(0)) goto done;
again:
  MEET(i)
  if (++i < turn % 4) goto again;
done:
  PUT(i);
}

void wait_for_all(void) { SYNC(); }
bool wait_if(bool wanted) {
  if (!wanted) return false;
  wait_for_all();
  return true;
}

CASE(call, PLACE_RULE) {
  const bool takes_branch = TAKES_BRANCH;
  OFFER(0);
  wait_for_all();
  DIVERGE(0)
  OFFER(1);
  if (wait_if(turn != 1 + get_group_id(0))) {
    DIVERGE(1)
  }
}
