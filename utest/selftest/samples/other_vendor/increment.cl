// The other vendor's kernel.
kernel void increment(global const uint *in, global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)] + 1;
}
