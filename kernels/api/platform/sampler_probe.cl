// Reads the red channel of an image whose rows are all alike.
kernel void sample_row(read_only image2d_t image, sampler_t sampler, global const float *xs,
                       global float *reds) {
  const size_t i = get_global_id(0);
  reds[i] = read_imagef(image, sampler, (float2)(xs[i], 0.5f)).x;
}
