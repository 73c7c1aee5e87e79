// Atomic objects where they are declared, and next to other accesses. The host chooses a kernel by
// defining its name in capitals.

#define RELAXED memory_order_relaxed, memory_scope_work_group

#ifdef SIZES
kernel void sizes(global uint *sizes) {
  sizes[0] = sizeof(atomic_int);
  sizes[1] = sizeof(atomic_uint);
  sizes[2] = sizeof(atomic_float);
  sizes[3] = sizeof(atomic_flag);
}
#endif

#ifdef PROGRAM_SCOPE
global atomic_int initialized = ATOMIC_VAR_INIT(-42);
global atomic_float initialized_float = ATOMIC_VAR_INIT(2.5f);
global atomic_uint zero_by_default;
global atomic_flag flag = ATOMIC_FLAG_INIT;

kernel void program_scope(global int *found, int step) {
  found[0] = atomic_fetch_add_explicit(&initialized, step, RELAXED);
  found[1] = 2 * atomic_exchange_explicit(&initialized_float, (float)step, RELAXED);
  found[2] = atomic_fetch_xor_explicit(&zero_by_default, (uint)step, RELAXED);
  found[3] = atomic_flag_test_and_set_explicit(&flag, RELAXED);
}
#endif

#ifdef STRUCT_MEMBERS
typedef struct {
  uint before;
  atomic_uint count;
  float between;
  atomic_int extremes[2];
} Tally;

// Each group gathers its numbers in local memory, and then into its own tally in global memory.
kernel void struct_members(global Tally *tallies, global const int *numbers) {
  local Tally gathered;
  if (get_local_id(0) == 0) {
    atomic_init(&gathered.count, 0u);
    atomic_init(&gathered.extremes[0], INT_MAX);
    atomic_init(&gathered.extremes[1], INT_MIN);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int number = numbers[get_global_id(0)];
  if (number & 1) atomic_fetch_add_explicit(&gathered.count, 1u, RELAXED);
  atomic_fetch_min_explicit(&gathered.extremes[0], number, RELAXED);
  atomic_fetch_max_explicit(&gathered.extremes[1], number, RELAXED);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != get_local_size(0) - 1) return;

  global Tally *tally = tallies + get_group_id(0);
  atomic_store_explicit(&tally->count, atomic_load_explicit(&gathered.count, RELAXED), RELAXED);
  for (int i = 0; i < 2; ++i) {
    const int extreme = atomic_load_explicit(&gathered.extremes[i], RELAXED);
    atomic_store_explicit(&tally->extremes[i], extreme, RELAXED);
  }
}
#endif

#ifdef BETWEEN_PLAIN_ACCESSES
// `plain` and `shared` are the same address, which the compiler cannot know.
#define INTERLEAVE(plain, shared, found) \
  *(plain) = number;                     \
  (found)[0] = atomic_add(shared, 5);    \
  (found)[1] = *(plain);                 \
  *(plain) = ~number;                    \
  (found)[2] = atomic_or(shared, 0);     \
  *(plain) = 7;                          \
  atomic_xchg(shared, number);           \
  (found)[3] = *(plain)

kernel void between_plain_accesses(global uint *cells, global const uint *numbers,
                                   global uint *found, uint zero) {
  local uint local_cells[64];
  const uint id = get_global_id(0);
  const uint me = get_local_id(0);
  const uint number = numbers[id];
  INTERLEAVE(cells + id, cells + id + zero, found + 8 * id);
  INTERLEAVE(local_cells + me, local_cells + me + zero, found + 8 * id + 4);
}
#endif

#ifdef MIXED_WIDTHS
// A group's work-items add to both halves of one word, some at once and some to one half.
kernel void mixed_widths(volatile global ulong *words, uint turns) {
  volatile global ulong *word = words + get_group_id(0);
  for (uint turn = 0; turn < turns; ++turn) {
    const uint choice = (get_local_id(0) + turn) % 3;
    if (choice == 2) {
      atom_add(word, 0x100000001UL);
    } else {
      atomic_inc((volatile global uint *)word + choice);
    }
  }
}
#endif

#ifdef COHERENCE
// Each work-item counts and looks in turn.
kernel void coherence(volatile global atomic_uint *counter, global uint *found, uint turns) {
  global uint *mine = found + get_global_id(0) * turns * 3;
  for (uint turn = 0; turn < turns; ++turn) {
    *mine++ = atomic_fetch_add_explicit(counter, 1u, memory_order_relaxed, SCOPE) + 1;
    *mine++ = atomic_load_explicit(counter, memory_order_relaxed, SCOPE);
    *mine++ = atomic_load_explicit(counter, memory_order_relaxed, SCOPE);
  }
}
#endif

#ifdef NO_TEARING
// Every value that is stored has equal halves.
kernel void no_tearing(volatile global atomic_ulong *word, global ulong *found, uint turns) {
  for (uint turn = 0; turn < turns; ++turn) {
    const uint index = get_global_id(0) * turns + turn;
    atomic_store_explicit(word, upsample(index, index), memory_order_relaxed, SCOPE);
    found[index] = atomic_load_explicit(word, memory_order_relaxed, SCOPE);
  }
}
#endif
