// Filters one band of rows of an RGBA frame, and writes it to the start of `out`.

// The weighted sum over filter rows first.y to last.y and filter columns first.x to last.x.
// `corner` is the index that the pixel under the filter's top left coefficient has, or would have.
static float4 weighted_sum(global const uchar4 *in, constant float *coef, int k, int width,
                           int corner, int2 first, int2 last) {
  float4 sum = 0.0f;
  for (int m = first.y; m <= last.y; ++m) {
    for (int n = first.x; n <= last.x; ++n) {
      sum += coef[m * k + n] * convert_float4(in[corner + m * width + n]);
    }
  }
  return sum;
}

kernel void convolve(global const uchar4 *in, global uchar4 *out, constant float *coef, int k,
                     int width, int height, int line_offset, int num_lines) {
  const int c = k / 2;
  // Striding lets the same kernel run as one work-item or as one for each pixel.
  for (uint i = get_global_id(0); i < (uint)(width * num_lines); i += get_global_size(0)) {
    const int x = i % (uint)width;
    const int y = i / (uint)width + line_offset;
    const int corner = (y - c) * width + x - c;

    float4 sum;
    if (k == 3 && x > 0 && y > 0 && x < width - 1 && y < height - 1) {
      // The usual case has constant bounds, which compilers unroll.
      sum = weighted_sum(in, coef, 3, width, corner, (int2)(0), (int2)(2));
    } else {
      // Pixels outside the frame count as 0. Those outside the band are read like any other.
      const int2 first = max((int2)(c - x, c - y), (int2)(0));
      const int2 last = min((int2)(c + width - 1 - x, c + height - 1 - y), (int2)(k - 1));
      sum = weighted_sum(in, coef, k, width, corner, first, last);
    }
    uchar4 pixel = convert_uchar4_sat(fabs(sum));
    pixel.w = in[y * width + x].w;
    out[i] = pixel;
  }
}
