// One type of image: IMAGE is its type, LANES picks its coordinates, and PIXEL, READ and WRITE
// belong to its format. `scale` normalizes each coordinate but that of a layer.
#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable

constant sampler_t nearest = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE |
                             CLK_FILTER_NEAREST;

int4 position(void) { return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); }

size_t place(void) {
  size_t row = get_global_id(1) + get_global_size(1) * get_global_id(2);
  return get_global_id(0) + get_global_size(0) * row;
}

// A negative `level` stands for the function that has none.
kernel void read_level(read_only IMAGE image, global PIXEL *pixels, global int *levels,
                       float4 centre, float4 scale, float level) {
  float4 at = (convert_float4(position()) + centre) * scale;
  pixels[place()] = level < 0 ? READ(image, nearest, at.LANES)
                              : READ(image, nearest, at.LANES, level);
  if (place() == 0) *levels = get_image_num_mip_levels(image);
}

#ifdef WRITE
#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

kernel void write_level(write_only IMAGE image, global const PIXEL *pixels, int level) {
  if (level < 0) {
    WRITE(image, position().LANES, pixels[place()]);
  } else {
    WRITE(image, position().LANES, level, pixels[place()]);
  }
}
#endif
