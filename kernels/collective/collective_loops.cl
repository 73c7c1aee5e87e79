// In each round, every work-item mixes into its value what it learns from others of its team.
// The members of a team run the same number of rounds. The host defines one ROUND for each kernel.

#define LOOP_KERNEL(name, place, Cells, ROUND) \
  kernel void name(global uint4 *places, global const uint *rounds, global const uint *partners, \
                   global uint *values, Cells cells, local uint *local_cells, uint cells_per_group) { \
    const int me = ITEM_IN_GROUP; \
    const int partner = partners[ITEM]; \
    const int group = get_group_id(0); \
    const size_t first_cell = group * cells_per_group; \
    uint value = values[ITEM]; \
    places[ITEM] = place; \
    for (uint left = rounds[ITEM]; left > 0; --left) { ROUND } \
    values[ITEM] = value; \
  }

#define EXCHANGE(row, wait) \
  (row)[me] = value; \
  wait; \
  value = 3 * value + (row)[partner]; \
  wait;
#define THROUGH_LOCAL(wait) EXCHANGE(local_cells, wait)
#define THROUGH_GLOBAL(wait) EXCHANGE(cells + first_cell, wait)

#define THROUGH_BOTH(wait) \
  local_cells[me] = value & 0xFFFF; \
  cells[first_cell + me] = value & 0xFFFF0000; \
  wait; \
  value = 3 * value + local_cells[partner] + cells[first_cell + partner]; \
  wait;

#define THROUGH_IMAGE(wait) \
  write_imageui(cells, (int2)(me, group), (uint4)(value)); \
  wait; \
  value = 3 * value + read_imageui(cells, (int2)(partner, group)).x; \
  wait;

// Calls in a row must not disturb each other, though they may share memory behind the scenes.
#define CALLS_IN_A_ROW(team) \
  const uint prefix = team##_scan_inclusive_add(value); \
  const uint most = team##_reduce_max(prefix); \
  const uint least = team##_reduce_min(value); \
  const uint before = team##_scan_exclusive_add(most ^ value); \
  value = prefix + 3 * most + 5 * least + 7 * before;
