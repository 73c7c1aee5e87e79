// Kernels that enqueue others. -DWITH_<kernel> chooses one, so that each builds or fails alone.
// Every call's result goes through CHECK, which counts those that fail.
#define PARAMETERS global uint *cells, global uint *failures, uint value
#define CHECK(call) if ((call) != CLK_SUCCESS) atomic_inc(failures)
#define QUEUE get_default_queue()
#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define WAIT_KERNEL CLK_ENQUEUE_FLAGS_WAIT_KERNEL
#define ONE ndrange_1D(1)

// The result shows the order of the steps.
void append(global uint *cell, uint digit) { *cell = *cell * 10 + digit; }

// Gives a command that should wait for this one the time to overtake it.
void dawdle(volatile global uint *cell) {
  for (int i = 0; i < 20000; ++i) *cell += 1;
  *cell = 0;
}

#ifdef WITH_from_each_work_item
kernel void from_each_work_item(PARAMETERS) {
  uint parent = get_global_id(0);
  CHECK(enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(parent % 4 + 1), ^{
    atomic_add(&cells[4 * parent + get_global_id(0)], value + parent);
  }));
}
#endif

#ifdef WITH_captures
typedef struct { uchar small; uint large; ushort list[3]; } Record;

kernel void captures(PARAMETERS) {
  for (uint round = 0; round < 2; ++round) {
    uchar byte = value + round;
    uint4 vector = value + (uint4)(1, 2, 3, 4);
    short half_word = -(short)(value % 1000);
    Record record = {7, value + round, {8, 9, 10}};
    float real = value % 1000;
    global uint *out = cells + 8 * round;
    CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, ^{
      out[0] = byte;
      out[1] = vector.x;
      out[2] = vector.w;
      out[3] = half_word;
      out[4] = record.small;
      out[5] = record.large;
      out[6] = record.list[2];
      out[7] = real;
    }));
  }
}
#endif

#ifdef WITH_wait_kernel
kernel void wait_kernel(PARAMETERS) {
  uint me = get_global_id(0);
  if (me == 0) {
    CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(get_global_size(0)), ^{
      cells[get_global_id(0)] *= 3;
    }));
  }
  dawdle(&cells[me]);
  cells[me] = value + me;
}
#endif

#ifdef WITH_wait_work_group
kernel void wait_work_group(PARAMETERS) {
  uint me = get_global_id(0);
  if (get_local_id(0) == 0) {
    CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(get_local_size(0)), ^{
      cells[me + get_global_id(0)] *= 3;
    }));
  }
  dawdle(&cells[me]);
  cells[me] = value + me;
}
#endif

#ifdef WITH_local_memory
// Two groups of four each reverse their numbers through two areas.
kernel void local_memory(PARAMETERS) {
  void (^reverse)(local void *, local void *) = ^(local void *first, local void *second) {
    local uint *numbers = first;
    local uint4 *vectors = second;
    uint me = get_local_id(0);
    numbers[me] = value + get_global_id(0);
    vectors[me] = (uint4)(1000 * get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[get_global_id(0)] = numbers[3 - me] + vectors[3 - me].x + vectors[3 - me].w;
  };
  uint size = 4 * sizeof(uint) * get_global_size(0);
  CHECK(enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(8, 4), reverse, size, 4 * size));
}
#endif

#ifdef WITH_event_chain
kernel void event_chain(PARAMETERS) {
  clk_event_t last;
  CHECK(enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &last, ^{
    dawdle(&cells[1]);
    append(cells, 1);
  }));
  for (uint digit = 2; digit <= 8 && *failures == 0; ++digit) {
    clk_event_t before = last;
    CHECK(enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &before, &last, ^{ append(cells, digit); }));
    release_event(before);
  }
  if (*failures == 0) release_event(last);
}
#endif

#if defined(WITH_wait_list) || defined(WITH_wait_list_under_way) || defined(WITH_marker)
// Enqueues a quick and then a slow child, which write cells 1 and 2. The quick one's event is both
// before and after the other's, so that `pair` and `pair + 1` list the two in either order.
bool enqueue_pair(global uint *cells, global uint *failures, kernel_enqueue_flags_t start,
                  clk_event_t *pair) {
  CHECK(enqueue_kernel(QUEUE, start, ONE, 0, NULL, &pair[0], ^{ cells[1] = 1; }));
  if (*failures != 0) return false;
  CHECK(enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &pair[0], &pair[1], ^{
    dawdle(&cells[2]);
    cells[2] = 2;
  }));
  pair[2] = pair[0];
  return *failures == 0;
}
#endif

#if defined(WITH_wait_list) || defined(WITH_wait_list_under_way)
void sum_after_pair(global uint *cells, global uint *failures, kernel_enqueue_flags_t start) {
  clk_event_t pair[3];
  if (!enqueue_pair(cells, failures, start, pair)) return;
  for (uint i = 0; i < 2; ++i) {
    CHECK(enqueue_kernel(QUEUE, NO_WAIT, ONE, 2, &pair[i], NULL, ^{
      cells[3 * i] = cells[1] + cells[2];
    }));
  }
  release_event(pair[0]);
  release_event(pair[1]);
}

kernel void wait_list(PARAMETERS) { sum_after_pair(cells, failures, WAIT_KERNEL); }
kernel void wait_list_under_way(PARAMETERS) { sum_after_pair(cells, failures, NO_WAIT); }
#endif

#ifdef WITH_marker
kernel void marker(PARAMETERS) {
  clk_event_t pair[3], both;
  if (!enqueue_pair(cells, failures, WAIT_KERNEL, pair)) return;
  for (uint i = 0; i < 2; ++i) {
    CHECK(enqueue_marker(QUEUE, 2, &pair[i], &both));
    if (*failures != 0) return;
    CHECK(enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &both, NULL, ^{
      cells[3 * i] = cells[1] + cells[2];
    }));
    release_event(both);
  }
  release_event(pair[0]);
  release_event(pair[1]);
}
#endif

#ifdef WITH_user_event
// The child that is enqueued first waits for a user event, which the last one sets.
kernel void user_event(PARAMETERS) {
  clk_event_t gate = create_user_event();
  clk_event_t slow;
  cells[1] = is_valid_event(gate);
  if (!is_valid_event(gate)) return;
  retain_event(gate);
  CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, 1, &gate, NULL, ^{ append(cells, 2); }));
  CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, 0, NULL, &slow, ^{
    dawdle(&cells[2]);
    append(cells, 1);
  }));
  if (*failures == 0) {
    CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, 1, &slow, NULL, ^{
      set_user_event_status(gate, CL_COMPLETE);
      release_event(gate);
    }));
    release_event(slow);
  }
  if (*failures != 0) set_user_event_status(gate, CL_COMPLETE);
  release_event(gate);
}
#endif

#ifdef WITH_null_event
kernel void null_event(PARAMETERS) { cells[0] = is_valid_event(CLK_NULL_EVENT) ? 1 : 2; }
#endif

#ifdef WITH_grandchild
// The first child is not complete until its own child is.
kernel void grandchild(PARAMETERS) {
  clk_event_t family;
  CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, 0, NULL, &family, ^{
    append(cells, 1);
    CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, ^{
      dawdle(&cells[1]);
      append(cells, 2);
    }));
  }));
  if (*failures != 0) return;
  CHECK(enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &family, NULL, ^{ append(cells, 3); }));
  release_event(family);
}
#endif

#ifdef WITH_generations
void count_down(global uint *cells, global uint *failures, uint digit) {
  append(cells, digit);
  if (digit == 1) return;
  CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, ^{
    count_down(cells, failures, digit - 1);
  }));
}

kernel void generations(PARAMETERS) { count_down(cells, failures, 5); }
#endif

#ifdef WITH_queue_argument
kernel void queue_argument(PARAMETERS, queue_t queue) {
  CHECK(enqueue_kernel(queue, NO_WAIT, ONE, ^{ cells[0] = value; }));
}
#endif

#ifdef WITH_ranges
// Each work-item has a row of 16 cells.
void describe(global uint *cells) {
  global uint *row = cells + 16 * get_global_linear_id();
  *row++ += get_work_dim();
  for (uint d = 0; d < 3; ++d) {
    *row++ = get_global_id(d);
    *row++ = get_global_size(d);
    *row++ = get_global_offset(d);
    *row++ = get_local_size(d);
    *row++ = get_local_id(d);
  }
}

// `value` is ten times the dimensions, plus how many of the lists the range is given.
kernel void ranges(PARAMETERS, uint4 offsets, uint4 globals, uint4 locals) {
  const size_t offset[3] = {offsets.x, offsets.y, offsets.z};
  const size_t all[3] = {globals.x, globals.y, globals.z};
  const size_t group[3] = {locals.x, locals.y, locals.z};
  ndrange_t range;
  switch (value) {
    case 11: range = ndrange_1D(all[0]); break;
    case 12: range = ndrange_1D(all[0], group[0]); break;
    case 13: range = ndrange_1D(offset[0], all[0], group[0]); break;
    case 21: range = ndrange_2D(all); break;
    case 22: range = ndrange_2D(all, group); break;
    case 23: range = ndrange_2D(offset, all, group); break;
    case 31: range = ndrange_3D(all); break;
    case 32: range = ndrange_3D(all, group); break;
    default: range = ndrange_3D(offset, all, group); break;
  }
  CHECK(enqueue_kernel(QUEUE, NO_WAIT, range, ^{ describe(cells); }));
}
#endif

#ifdef WITH_group_size
// `value` is the most work-items that the first dimension may have.
kernel void group_size(PARAMETERS) {
  void (^count)(void) = ^{ atomic_inc(&cells[0]); };
  uint largest = get_kernel_work_group_size(count);
  cells[1] = largest;
  cells[2] = get_kernel_preferred_work_group_size_multiple(count);
  size_t size = min(largest, value);
  if (size > 0) CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(size, size), count));
}
#endif

#ifdef WITH_sub_groups
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void sub_groups(PARAMETERS) {
  void (^report)(void) = ^{
    if (get_global_id(0) != 0) return;
    cells[0] = get_num_sub_groups();
    cells[1] = get_max_sub_group_size();
  };
  size_t size = min(get_kernel_work_group_size(report), value);
  ndrange_t range = ndrange_1D(2 * size, size);
  cells[2] = get_kernel_sub_group_count_for_ndrange(range, report);
  cells[3] = get_kernel_max_sub_group_size_for_ndrange(range, report);
  CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, range, report));
}
#endif

#ifdef WITH_profiling
kernel void profiling(PARAMETERS, global ulong *times) {
  clk_event_t child;
  CHECK(enqueue_kernel(QUEUE, WAIT_KERNEL, ONE, 0, NULL, &child, ^{
    dawdle(cells);
  }));
  if (*failures != 0) return;
  capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, times);
  release_event(child);
}
#endif

#ifdef WITH_no_default_queue
// The language defines no comparison of queues, so only their use can tell an invalid one.
kernel void no_default_queue(PARAMETERS) {
  int status = enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ cells[1] = 1; });
  cells[0] = status == CLK_ENQUEUE_FAILURE;
  cells[2] = status;
}
#endif

#ifdef WITH_mistake
// CALL must fail, after SETUP. `value` is 0, which the compiler does not know.
kernel void mistake(PARAMETERS) {
  void (^child)(void) = ^{ cells[1] = 1; };
  void (^local_child)(local void *) = ^(local void *unused) { cells[1] = 1; };
  clk_event_t done = create_user_event();
  clk_event_t result;
  const clk_event_t *no_list = value == 0 ? NULL : &done;
  set_user_event_status(done, CL_COMPLETE);
  SETUP;
  int status = CALL;
  cells[0] = status == CLK_ENQUEUE_FAILURE;
  cells[2] = status;
  release_event(done);
}
#endif
