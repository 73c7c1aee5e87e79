kernel void add_sources(global uint *out, global const uint *a, constant uint *b, uint c) {
  const size_t me = get_global_id(0);
  out[me] = a[me] + 3 * b[me] + c;
}

kernel void read_unless_null(global uint *out, global const uint *a, constant uint *b) {
  out[0] = a ? *a : 0;
  out[1] = b ? *b : 0;
}

kernel void write_through_both(global uint *a, global uint *b) {
  a[0] = 1;
  b[0] += 10;
  a[1] = a[0];
  b[2] = a == b;
}

void mark(local uchar *area, uint size, uint label) {
  for (uint i = get_local_id(0); i < size; i += get_local_size(0)) area[i] = label + 7 * i;
}

// Each work-item reads what others wrote.
uint damage(local const uchar *area, uint size, uint label) {
  uint wrong = 0;
  for (uint i = get_local_size(0) - 1 - get_local_id(0); i < size; i += get_local_size(0))
    wrong += area[i] != (uchar)(label + 7 * i);
  return wrong;
}

// `masks` are the alignments less one. As arguments, they keep the compiler from folding the check.
kernel void use_local_areas(global uint *out, uint4 sizes, uint4 masks, local uchar *a,
                            local uint16 *b, local ushort *c, local uint4 *d) {
  local uchar own[13];
  const uint label = 5 * get_group_id(0);
  mark(own, sizeof own, label);
  mark(a, sizes.x, label + 1);
  mark((local uchar *)b, sizes.y, label + 2);
  mark((local uchar *)c, sizes.z, label + 3);
  mark((local uchar *)d, sizes.w, label + 4);
  barrier(CLK_LOCAL_MEM_FENCE);
  out += 8 * get_global_id(0);
  out[0] = damage(own, sizeof own, label);
  out[1] = damage(a, sizes.x, label + 1);
  out[2] = damage((local uchar *)b, sizes.y, label + 2);
  out[3] = damage((local uchar *)c, sizes.z, label + 3);
  out[4] = damage((local uchar *)d, sizes.w, label + 4);
  out[5] = (uintptr_t)b & masks.y;
  out[6] = (uintptr_t)c & masks.z;
  out[7] = (uintptr_t)d & masks.w;
}

kernel void fill_local_area(global uint *out, local uchar *area, uint size) {
  mark(area, size, get_group_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = damage(area, size, get_group_id(0));
}

kernel void gather_constants(global uint *out, global const uint *places, constant uint *values) {
  out[get_global_id(0)] = values[places[get_global_id(0)]];
}

#ifdef __IMAGE_SUPPORT__
// At x = -1 the addressing mode decides between the first pixel and a border of zeros.
kernel void sample_outside(global uint *out, read_only image2d_t a, sampler_t s, int x,
                           read_only image2d_t b, sampler_t t, write_only image2d_t target) {
  out[0] = read_imageui(a, s, (int2)(x, 0)).x;
  out[1] = read_imageui(a, t, (int2)(x, 0)).x;
  out[2] = read_imageui(b, s, (int2)(x, 0)).x;
  out[3] = read_imageui(b, t, (int2)(x, 0)).x;
  write_imageui(target, (int2)(0, 0), read_imageui(b, (int2)(0, 0)));
}
#endif
