// The ways to use one end of a pipe: the reading end with -DREADING, or else the writing end.
#ifdef READING
#define END read_only pipe uint
#define MOVE read_pipe
#define RESERVE(scope) scope##reserve_read_pipe
#define COMMIT(scope) scope##commit_read_pipe
#else
#define END write_only pipe uint
#define MOVE write_pipe
#define RESERVE(scope) scope##reserve_write_pipe
#define COMMIT(scope) scope##commit_write_pipe
#endif

// Each work-item of the next kernels moves SHARE packets, and notes how it moved each.
#define SHARE 6
#define FIRST (SHARE * get_global_id(0))

typedef struct {
  uint owner;  // The work-item or group whose reservations are ordered.
  uint turn;   // Which of the owner's reservations.
  uint index;  // Within the reservation.
  int status;
} Move;

kernel void plain(END end, global uint *packets, global Move *moves) {
  for (uint turn = 0; turn < SHARE; ++turn)
    moves[FIRST + turn] = (Move){get_global_id(0), turn, 0, MOVE(end, &packets[FIRST + turn])};
}

kernel void work_item(END end, global uint *packets, global Move *moves) {
  for (uint turn = 0; turn < 2; ++turn) {
    reserve_id_t id = RESERVE()(end, 3);
    bool is_valid = is_valid_reserve_id(id);
    // An index may be used more than once, and in any order.
    uint scratch = 0;
    if (is_valid) MOVE(end, id, 1, &scratch);
    for (int index = 2; index >= 0; --index) {
      size_t slot = FIRST + 3 * turn + index;
      int status = is_valid ? MOVE(end, id, index, &packets[slot]) : -1;
      moves[slot] = (Move){get_global_id(0), turn, index, status};
    }
    if (is_valid) COMMIT()(end, id);
  }
}

// Barriers make the work-items of a group reserve from the last to the first.
kernel void by_barrier(END end, global uint *packets, global Move *moves) {
  for (uint turn = 0; turn < get_local_size(0); ++turn) {
    if (get_local_id(0) == get_local_size(0) - 1 - turn) {
      reserve_id_t id = RESERVE()(end, SHARE);
      bool is_valid = is_valid_reserve_id(id);
      for (uint index = 0; index < SHARE; ++index) {
        int status = is_valid ? MOVE(end, id, index, &packets[FIRST + index]) : -1;
        moves[FIRST + index] = (Move){get_group_id(0), turn, index, status};
      }
      if (is_valid) COMMIT()(end, id);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

#define TOGETHER(scope, owner, members, member)                                \
  for (uint turn = 0; turn < SHARE; ++turn) {                                  \
    reserve_id_t id = RESERVE(scope)(end, members);                            \
    bool is_valid = is_valid_reserve_id(id);                                   \
    uint index = (member + turn) % members;                                    \
    int status = is_valid ? MOVE(end, id, index, &packets[FIRST + turn]) : -1; \
    moves[FIRST + turn] = (Move){owner, turn, index, status};                  \
    if (is_valid) COMMIT(scope)(end, id);                                      \
  }

kernel void work_group(END end, global uint *packets, global Move *moves) {
  TOGETHER(work_group_, get_group_id(0), get_local_size(0), get_local_id(0))
}

#ifdef SUB_GROUPS
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void sub_group(END end, global uint *packets, global Move *moves) {
  uint owner = get_group_id(0) * get_local_size(0) + get_sub_group_id();
  TOGETHER(sub_group_, owner, get_sub_group_size(), get_sub_group_local_id())
}
#endif

// The rest run as one work-item.

kernel void in_order(END end, global uint *packets, uint count, global uint *moved) {
  uint done = 0;
  while (done < count && MOVE(end, &packets[done]) == 0) ++done;
  *moved = done;
}

kernel void measure(END end, global uint *sizes) {
  sizes[0] = get_pipe_max_packets(end);
  sizes[1] = get_pipe_num_packets(end);
}

kernel void try_reserving(END end, uint count, global uint *is_valid) {
  reserve_id_t id = RESERVE()(end, count);
  *is_valid = is_valid_reserve_id(id);
  if (is_valid_reserve_id(id)) COMMIT()(end, id);
}

#ifdef NULL_ID
kernel void null_id(global uint *is_valid) { *is_valid = is_valid_reserve_id(CLK_NULL_RESERVE_ID); }
#endif
