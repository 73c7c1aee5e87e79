// Fixed-point BT.601, limited range. One work-item a pixel.
kernel void nv12_to_bgr24(int width, int height, global const uchar *nv12, global uchar *bgr) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;

  const int luma = nv12[y * width + x];
  int3 colour = luma;
  // The last row of an odd height has no chroma, and fetching some would read past the input.
  if (y / 2 < height / 2) {
    global const uchar *chroma = nv12 + width * height + y / 2 * width + (x & ~1);
    const int c = luma - 16;
    const int d = chroma[0] - 128;
    const int e = chroma[1] - 128;
    colour = (298 * c + (int3)(516 * d, -100 * d - 208 * e, 409 * e) + 128) >> 8;
  }
  vstore3(convert_uchar3_sat(colour), y * width + x, bgr);
}
