// Work-items of a group that share memory: local memory, the kinds of barrier, and fences.

// Each set of flags once, and each barrier alone between a write and a read.
#define SHARE_WITH_SCOPE(scope)                                          \
  cells[me] = x;                                                         \
  work_group_barrier(CLK_LOCAL_MEM_FENCE, scope);                        \
  data[0] = cells[NEXT];                                                 \
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, scope);                       \
  cells[MAX_MEMBERS + me] = data[1] = group_data[MIRROR * ROW];          \
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, scope); \
  PUT(cells[MAX_MEMBERS + NEXT] + group_data[MIRROR * ROW + 1])

// Cases

CASE(local_variables, "A group's local variables and arguments are its own and do not overlap.") {
  LOCAL uchar bytes[MAX_MEMBERS + 1];
  LOCAL uint single;
  LOCAL short grid[3][MAX_MEMBERS];
  LOCAL uint large[2048];
  bytes[me] = (uchar)x;
  if (me == v - 1) single = y;
  for (uint row = 0; row < 3; ++row) grid[row][me] = (short)in[4 + row];
  for (uint i = me; i < 2048; i += members) large[i] = z + i;
  for (uint i = me; i < CELLS; i += members) cells[i] = y - i;
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(bytes[NEXT]);
  PUT(single);
  PUT(grid[x % 3][MIRROR]);
  PUT(large[y % 2048] + large[0] + large[2047]);
  PUT(cells[z % CELLS] + cells[0] + cells[CELLS - 1]);
}

CASE(neighbouring_bytes, "Work-items may write neighbouring bytes at the same time.") {
  LOCAL struct { uchar first, second; short third; } records[MAX_MEMBERS];
  ((global uchar *)group_data)[me] = (uchar)x;
  ((global ushort *)group_data)[MAX_MEMBERS + me] = (ushort)y;
  records[me].first = (uchar)x;
  records[NEXT].second = (uchar)y;
  records[MIRROR].third = (short)z;
  SYNC();
  PUT(records[me].first | records[me].second << 8);
  PUT(records[me].third);
  PUT(((global uchar *)group_data)[NEXT]);
}

CASE(one_writer, "What one work-item writes to a fixed place, all see after a barrier.") {
  LOCAL uint message;
  for (uint i = 0; i < 3; ++i) {
    if (me == (v + i) % members) {
      message = x;
      group_data[0] = y;
    }
    SYNC();
    PUT(message);
    PUT(group_data[0]);
    SYNC();
  }
}

CASE(tree_sum, "A reduction in local memory sees each step's sums in the next.") {
  cells[me] = x;
  for (uint distance = 64; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < distance && me + distance < members) cells[me] += cells[me + distance];
  }
  if (me == 0) PUT(cells[0]);
}

uint running_sum(local uint *sums, uint value, uint me, uint members) {
  sums[me] = value;
  for (uint distance = 1; distance < members; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint earlier = me >= distance ? sums[me - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += earlier;
  }
  return sums[me];
}

CASE(scan, "A function with barriers in a loop can be called more than once.") {
  const uint first = running_sum(cells, x, me, members);
  PUT(running_sum(cells, first ^ y, me, members));
  PUT(first);
}

CASE(until_sorted, "A loop with barriers may end on a condition that all read from local memory.") {
  LOCAL uint changes;
  cells[me] = in[4] % 8 + me;
  uint rounds = 0;
  while (true) {
    if (me == 0) changes = 0;
    for (uint phase = 0; phase < 2; ++phase) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (me % 2 == phase && me + 1 < members && cells[me] > cells[me + 1]) {
        const uint larger = cells[me];
        cells[me] = cells[me + 1];
        cells[me + 1] = larger;
        atomic_add(&changes, 1);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (changes == 0) break;
    barrier(CLK_LOCAL_MEM_FENCE);
    ++rounds;
  }
  PUT(cells[me]);
  PUT(rounds);
}

kernel void mirror_kernel(local uint *words, global uint *result, uint count) {
  words[get_local_id(0)] = *result;
  barrier(CLK_LOCAL_MEM_FENCE);
  *result = words[count - 1 - get_local_id(0)];
}

CASE(barrier_in_called_kernel, "A kernel with a barrier can be called with the caller's memory.") {
  LOCAL uint words[MAX_MEMBERS];
  mirror_kernel(words, data, members);
  mirror_kernel(cells, data + 1, members);
  PUT(words[me]);
}

CASE(barrier_flags, "A barrier shares the memory that its flags name.") {
  cells[me] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[0] = cells[NEXT];
  barrier(CLK_GLOBAL_MEM_FENCE);
  PUT(group_data[MIRROR * ROW]);
}

// Older texts speak of literal values. From 2.0 on, get_fence computes flags.
CASE(computed_flags, "A barrier's flags may be a value that is the same for the whole group.",
     .dialect = c_2_0, .has_own_program = true) {
  if (turn & 1) cells[me] = y;
  else data[1] = y;
  barrier(turn & 1 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
  PUT(turn & 1 ? cells[NEXT] : group_data[NEXT * ROW + 1]);
}

CASE(work_group_barrier, "work_group_barrier is a barrier, with or without a scope.",
     .dialect = c_2_0) {
  SHARE_WITH_SCOPE(memory_scope_work_group);
  cells[2 * MAX_MEMBERS + me] = y;
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  data[2] = cells[2 * MAX_MEMBERS + NEXT];
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  cells[3 * MAX_MEMBERS + me] = data[3] = group_data[MIRROR * ROW + 2];
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  PUT(cells[3 * MAX_MEMBERS + NEXT] + group_data[MIRROR * ROW + 3]);
  work_group_barrier(0);
}

CASE(device_scope_barrier, "A barrier with the scope of the device waits for the whole group.",
     .dialect = with_device_scope) {
  SHARE_WITH_SCOPE(memory_scope_device);
}

CASE(all_devices_scope_barrier, "A barrier with the widest scope waits for the whole group.",
     .dialect = with_all_devices_scope) {
  SHARE_WITH_SCOPE(memory_scope_all_svm_devices);
}

// What a fence means to other work-items could only be seen through a race.
CASE(fences, "A fence keeps a work-item's own loads and stores in order, and waits for no other.") {
  cells[me] = x;
  mem_fence(CLK_LOCAL_MEM_FENCE);
  data[0] = cells[me];
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  data[y & 1] = z;
  read_mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // The halves of the group meet different numbers of fences, however many run in step.
  const uint rounds = z % 2 + ((me < members / 2) == (turn & 1) ? 2 : 0);
  for (uint i = 0; i < rounds; ++i) {
    cells[me] += data[0];
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[0] ^= cells[me];
  }
  write_mem_fence(CLK_LOCAL_MEM_FENCE);
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  PUT(cells[me]);
}

CASE(required_size, "A kernel with a required group size sees that size and shares as others do.",
     .needs = {needs::work_group_size(12)},
     .attributes = "__attribute__((reqd_work_group_size(12, 1, 1)))", .required_members = 12) {
  LOCAL uint words[12];
  words[me] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(words[MIRROR]);
  PUT(members);
  PUT(me < 11);
  PUT(get_global_id(0));
  EXPECT(get_local_size(y % 3), y % 3 == 0 ? 12 : 1);
  EXPECT(get_num_groups(0), groups_per_launch);
}

CASE(hints, "Hints of a vector type and a group size change no result, even if they are wrong.",
     .attributes = "__attribute__((vec_type_hint(float4), work_group_size_hint(5, 2, 1)))") {
  cells[me] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(cells[MIRROR]);
  PUT(members);
  EXPECT(get_local_size(1), 1);
}
