// The operands are 3, 5, 7, a NaN, -0 and the smallest normal number.
kernel void compute(global const float *in, global float *out) {
  float sum = 0;
  for (int i = 0; i < (int)in[0]; ++i) sum += in[i] * in[1] + in[2];
  out[0] = sum;
#ifdef __FAST_RELAXED_MATH__
  out[1] = __FAST_RELAXED_MATH__;
#else
  out[1] = -1;
#endif
  out[2] = in[3] != in[3] ? 1 : 0;
  out[3] = in[4] + 0.0f;
  out[4] = in[5] * 0.5f;
}

kernel void divide_and_root(global const float *in, global float *quotients,
                            global float *reciprocals, global float *roots) {
  size_t i = get_global_id(0);
  quotients[i] = in[2 * i] / in[2 * i + 1];
  reciprocals[i] = 1.0f / in[2 * i];
  roots[i] = sqrt(in[2 * i]);
}
