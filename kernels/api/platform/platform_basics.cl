// The order of two launches shows in the result, since the steps do not commute.
kernel void triple_and_add(global uint *values, uint addend) {
  const size_t i = get_global_id(0);
  values[i] = 3 * values[i] + addend;
}

// The bits of a global pointer, and whether the low byte of a number comes first.
kernel void describe_device(global uchar *facts) {
  const uint one = 1;
  facts[0] = 8 * sizeof(facts);
  facts[1] = *(const uchar *)&one;
}
