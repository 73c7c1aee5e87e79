// The sum of absolute differences of each 16x16 macroblock. A work-group of 16 takes one block:
// each item sums a column, and sub-groups of whatever size add the columns.
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

constant sampler_t clamped =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static int pixel_at(read_only image2d_t picture, int2 position) {
  return convert_int_rte(255.0f * read_imagef(picture, clamped, position).x);
}

kernel void skip_check_subgroup(read_only image2d_t src, read_only image2d_t ref,
                                global const short2 *mv, global ushort *residual) {
  local uint totals[16];
  const int block = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  const int2 shift = convert_int2(mv[block]) >> 2;  // From quarter pixels, rounding down.

  uint sum = 0;
  for (int row = 0; row < 16; ++row) {
    const int2 position = (int2)((int)get_global_id(0), 16 * (int)get_group_id(1) + row);
    sum += abs(pixel_at(src, position) - pixel_at(ref, position + shift));
  }

  const uint total = sub_group_reduce_add(sum);
  if (get_sub_group_local_id() == 0) totals[get_sub_group_id()] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    uint all = 0;
    for (uint i = 0; i < get_num_sub_groups(); ++i) all += totals[i];
    residual[block] = all;
  }
}
