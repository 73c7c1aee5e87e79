// Copies that a work-group makes together. Each turn takes another width of the case's type.

#define TILE 512  // In words.

// Local memory has a declared type, so each type needs its own tiles.
#define TILE_OF(T)                               \
  union {                                        \
    uint words[TILE];                            \
    T of_##T[4 * TILE / sizeof(T)];              \
    T##2 of_##T##2 [4 * TILE / sizeof(T##2)];    \
    T##3 of_##T##3 [4 * TILE / sizeof(T##3)];    \
    T##4 of_##T##4 [4 * TILE / sizeof(T##4)];    \
    T##8 of_##T##8 [4 * TILE / sizeof(T##8)];    \
    T##16 of_##T##16 [4 * TILE / sizeof(T##16)]; \
  }

// Copies start at the second element and never reach the last, so both ends have a neighbour that
// must stay. The first group copies as many as fit, with a short stride, and the second any number
// with a long one.
#define START_COPIES(T)                                                                   \
  {                                                                                       \
    const uint most = 4 * TILE / sizeof(T) - 2;                                           \
    const uint count = get_group_id(0) == 0 ? most : 1 + u % most;                        \
    const uint stride = get_group_id(0) == 0 ? (turn == 5 ? 1 : 2 + v % 3) : 5 + v % 9;   \
    global const T *source = (global const T *)group_in + 1;                              \
    global T *target = (global T *)(group_data + 2 * TILE) + 1;                           \
    global T *spread = (global T *)(group_data + 3 * TILE) + 1;                           \
    prefetch(source, (size_t)count);                                                      \
    events[0] = async_work_group_copy(tiles[0].of_##T + 1, source, count, 0);             \
    events[1] = SCATTER(spread, tiles[2].of_##T + 1, count, stride, 0);                   \
    events[2] = GATHER(tiles[1].of_##T + 1, source, count, stride, 0);                    \
    events[3] = async_work_group_copy(target, tiles[2].of_##T + 1, count, 0);             \
  }

#define START_COPIES_BY_TURN(T)       \
  switch (turn % 5) {                 \
    case 0: START_COPIES(T) break;    \
    case 1: START_COPIES(T##2) break; \
    case 2: START_COPIES(T##4) break; \
    case 3: START_COPIES(T##8) break; \
    default: START_COPIES(T##16)      \
  }

#define COPY(T, start_copies)                                                         \
  LOCAL TILE_OF(T) tiles[3];                                                          \
  event_t events[4];                                                                  \
  for (uint i = me; i < TILE; i += members)                                           \
    tiles[0].words[i] = tiles[1].words[i] = tiles[2].words[i] = (u + i) * 0x9E3779B1; \
  barrier(CLK_LOCAL_MEM_FENCE);                                                       \
  start_copies                                                                        \
  wait_group_events(4, events);                                                       \
  barrier(CLK_LOCAL_MEM_FENCE);                                                       \
  for (uint i = me; i < TILE; i += members) {                                         \
    group_data[i] = tiles[0].words[i];                                                \
    group_data[TILE + i] = tiles[1].words[i];                                         \
  }

#define COPY_WIDTHS(T) COPY(T, START_COPIES_BY_TURN(T))
#define COPY_RULE                                                                             \
  "Plain and strided copies move their elements and no others. Turns 0 to 4 take the widths " \
  "1, 2, 4, 8 and 16."

// Width 3 has a rule of its own, so it has its own cases.
#define COPY_THREES(T) COPY(T, START_COPIES(T##3))
#define THREES_RULE "Plain and strided copies of 3-component vectors move all four components."

// Cases

CASE(char, COPY_RULE) {
  COPY_WIDTHS(char)
}

CASE(char3, THREES_RULE) {
  COPY_THREES(char)
}

CASE(uchar, COPY_RULE) {
  COPY_WIDTHS(uchar)
}

CASE(uchar3, THREES_RULE) {
  COPY_THREES(uchar)
}

CASE(short, COPY_RULE) {
  COPY_WIDTHS(short)
}

CASE(short3, THREES_RULE) {
  COPY_THREES(short)
}

CASE(ushort, COPY_RULE) {
  COPY_WIDTHS(ushort)
}

CASE(ushort3, THREES_RULE) {
  COPY_THREES(ushort)
}

CASE(int, COPY_RULE) {
  COPY_WIDTHS(int)
}

CASE(int3, THREES_RULE) {
  COPY_THREES(int)
}

CASE(uint, COPY_RULE) {
  COPY_WIDTHS(uint)
}

CASE(uint3, THREES_RULE) {
  COPY_THREES(uint)
}

CASE(long, COPY_RULE, .needs = {needs::int64()}) {
  COPY_WIDTHS(long)
}

CASE(long3, THREES_RULE, .needs = {needs::int64()}) {
  COPY_THREES(long)
}

CASE(ulong, COPY_RULE, .needs = {needs::int64()}) {
  COPY_WIDTHS(ulong)
}

CASE(ulong3, THREES_RULE, .needs = {needs::int64()}) {
  COPY_THREES(ulong)
}

CASE(half, COPY_RULE, .needs = {needs::fp16()}) {
  COPY_WIDTHS(half)
}

CASE(half3, THREES_RULE, .needs = {needs::fp16()}) {
  COPY_THREES(half)
}

CASE(float, COPY_RULE) {
  COPY_WIDTHS(float)
}

CASE(float3, THREES_RULE) {
  COPY_THREES(float)
}

CASE(double, COPY_RULE, .needs = {needs::fp64()}) {
  COPY_WIDTHS(double)
}

CASE(double3, THREES_RULE, .needs = {needs::fp64()}) {
  COPY_THREES(double)
}

CASE(shared_event, "A wait for an event that several copies share completes them all.") {
  event_t event = async_work_group_copy(cells, group_in, v, 0);
  async_work_group_copy(cells + MAX_MEMBERS, group_in + ROW, members, event);
  event = GATHER(cells + 2 * MAX_MEMBERS, group_in + 5, members, ROW, event);
  event = async_work_group_copy(cells + 3 * MAX_MEMBERS, group_in, 0, event);
  wait_group_events(1, &event);
  PUT(cells[me % v]);
  PUT(cells[MAX_MEMBERS + MIRROR]);
  PUT(cells[2 * MAX_MEMBERS + MIRROR]);
}

CASE(double_buffer, "Copies may be under way while a loop works on the tile before them.") {
  event_t arriving = async_work_group_copy(cells, group_in, members, 0);
  for (uint i = 0; i < turn % 6; ++i) {
    local uint *current = cells + i % 2 * MAX_MEMBERS;
    local uint *other = cells + (i + 1) % 2 * MAX_MEMBERS;
    local uint *sums = cells + 2 * MAX_MEMBERS;
    wait_group_events(1, &arriving);
    arriving = async_work_group_copy(other, group_in + (i + 1) * ROW, members, 0);
    sums[me] = current[me] + current[MIRROR] * 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t leaving = async_work_group_copy(group_data + i * ROW, sums, members, 0);
    wait_group_events(1, &leaving);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  wait_group_events(1, &arriving);
}

CASE(in_branch, "A copy may stand in a branch that the whole group takes.") {
  if ((turn + get_group_id(0)) & 1) {
    event_t event = async_work_group_copy(cells, group_in + 3, members, 0);
    wait_group_events(1, &event);
    if (x & 1) data[0] = cells[MIRROR];
  }
  PUT(y);
}

CASE(prefetch, "A work-item may prefetch by itself, and that changes no value.",
     .has_own_program = true) {
  data[1] = x;
  if (y & 1) prefetch(data, 1 + z % 16);
  prefetch((global const uchar *)in + x % 64, y % 64);
  data[2] += data[1];
  PUT(in[z % 16]);
}
