#ifndef BUILT_IN_VALUE
#define BUILT_IN_VALUE 0
#endif

kernel void store(global uint *out, uint value) {
  *out = value + BUILT_IN_VALUE;
}

// The order of steps matters to the result.
kernel void advance(global uint *state, uint addend) {
  state[get_global_id(0)] = 3 * state[get_global_id(0)] + addend;
}

kernel void count(global uint *counter) {
  atomic_inc(counter);
}
