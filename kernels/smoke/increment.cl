// The least that a device can be asked to run.
kernel void increment(global const uint *in, global uint *out) {
  const size_t i = get_global_id(0);
  out[i] = in[i] + 1;
}
