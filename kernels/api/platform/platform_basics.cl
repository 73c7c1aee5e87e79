// The order of two launches shows in the result, since the steps do not commute.
kernel void triple_and_add(global uint *values, uint addend) {
  const size_t i = get_global_id(0);
  values[i] = 3 * values[i] + addend;
}
