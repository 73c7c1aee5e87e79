// The sum of absolute differences of each 16x16 macroblock. A work-group of 16 takes one block:
// each item sums a column, and a tree in local memory adds the columns.

static int pixel_at(global const uchar *picture, int2 size, int2 position) {
  const int2 inside = clamp(position, (int2)(0), size - 1);
  return picture[inside.y * size.x + inside.x];
}

kernel void skip_check_local(global const uchar *src, global const uchar *ref,
                             global const short2 *mv, global ushort *residual, int width,
                             int height) {
  local uint sums[16];
  const int column = get_local_id(0);
  const int block = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  const int2 size = (int2)(width, height);
  const int2 shift = convert_int2(mv[block]) >> 2;  // From quarter pixels, rounding down.

  uint sum = 0;
  for (int row = 0; row < 16; ++row) {
    const int2 position = (int2)((int)get_global_id(0), 16 * (int)get_group_id(1) + row);
    sum += abs(pixel_at(src, size, position) - pixel_at(ref, size, position + shift));
  }
  sums[column] = sum;

  for (int distance = 8; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (column < distance) sums[column] += sums[column + distance];
  }
  if (column == 0) residual[block] = sums[0];
}
