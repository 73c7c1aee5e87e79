kernel void adds_one(global const uint *in, global uint *out) { out[0] = in[0] + 1; }
