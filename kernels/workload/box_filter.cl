// The mean, rounded down, of the window's pixels that lie inside the picture.

// read_imageui is undefined with any other filter.
constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void box_filter(read_only image2d_t in, write_only image2d_t out, int width, int height,
                       int rx, int ry) {
  const int2 centre = (int2)((int)get_global_id(0), (int)get_global_id(1));
  const int2 first = max(centre - (int2)(rx, ry), (int2)(0));
  const int2 last = min(centre + (int2)(rx, ry), (int2)(width - 1, height - 1));

  uint4 sum = 0;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) sum += read_imageui(in, nearest, (int2)(x, y));
  }
  const uint count = (last.x - first.x + 1) * (last.y - first.y + 1);
  write_imageui(out, centre, sum / count);
}
