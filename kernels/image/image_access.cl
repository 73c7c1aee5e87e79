// Reads, writes and queries one type of image, whose format is known only at run time.
//   IMAGE                 its type, such as image2d_t
//   COORDINATES           the components of a point that it takes: x, xy or xyzw
//   DIMENSIONS, IS_ARRAY, IS_BUFFER, IS_DEPTH, IS_WRITABLE
//   USES_HALF             colours are halves
//   IS_READ_WRITE         the image is read and written by one kernel
// Colours and points travel as the bits of their four components, each in a uint.

#if IS_DEPTH && defined(cl_khr_depth_images)
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif
#if DIMENSIONS == 3 && defined(cl_khr_3d_image_writes)
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

// The values of `kind`, which selects the function that suits the format.
#define KIND_FLOAT 0
#define KIND_INT 1

// `arguments` is in parentheses.
#if USES_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define READ(kind, arguments) convert_uint4(as_ushort4(read_imageh arguments))
#define WRITE(kind, image, point, bits) write_imageh(image, point, as_half4(convert_ushort4(bits)))
#elif IS_DEPTH
#define READ(kind, arguments) as_uint4((float4)(read_imagef arguments, 0.0f, 0.0f, 1.0f))
#define WRITE(kind, image, point, bits) write_imagef(image, point, as_float((bits).x))
#else
#define READ(kind, arguments)                            \
  (kind == KIND_FLOAT ? as_uint4(read_imagef arguments)  \
   : kind == KIND_INT ? as_uint4(read_imagei arguments) \
                      : read_imageui arguments)
#define WRITE(kind, image, point, bits)          \
  if (kind == KIND_FLOAT)                        \
    write_imagef(image, point, as_float4(bits)); \
  else if (kind == KIND_INT)                     \
    write_imagei(image, point, as_int4(bits));   \
  else                                           \
    write_imageui(image, point, bits)
#endif

#if IS_READ_WRITE

// Writes a texel between two reads of it.
kernel void exchange(read_write IMAGE image, int kind, uint count, global const int4 *points,
                     global const uint4 *colors, global uint4 *before, global uint4 *after) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  before[i] = READ(kind, (image, points[i].COORDINATES));
  WRITE(kind, image, points[i].COORDINATES, colors[i]);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  after[i] = READ(kind, (image, points[i].COORDINATES));
}

// Writes the texel of the next work-item in the group, and reads its own.
kernel void pass_on(read_write IMAGE image, int kind, global const int4 *points,
                    global const uint4 *colors, global uint4 *after) {
  const size_t i = get_global_id(0);
  const size_t next = i - get_local_id(0) + (get_local_id(0) + 1) % get_local_size(0);
  WRITE(kind, image, points[next].COORDINATES, colors[next]);
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  after[i] = READ(kind, (image, points[i].COORDINATES));
}

#else

kernel void fetch(read_only IMAGE image, int kind, uint count, global const int4 *points,
                  global uint4 *colors) {
  const size_t i = get_global_id(0);
  if (i < count) colors[i] = READ(kind, (image, points[i].COORDINATES));
}

#if !IS_BUFFER
kernel void sample(read_only IMAGE image, int kind, uint count, global const int4 *points,
                   global uint4 *colors, sampler_t sampler, int has_integer_points) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  if (has_integer_points) {
    colors[i] = READ(kind, (image, sampler, points[i].COORDINATES));
  } else {
    colors[i] = READ(kind, (image, sampler, as_float4(points[i]).COORDINATES));
  }
}
#endif

#if IS_WRITABLE
kernel void store(write_only IMAGE image, int kind, uint count, global const int4 *points,
                  global const uint4 *colors) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  WRITE(kind, image, points[i].COORDINATES, colors[i]);
}
#endif

#endif

// Queries

// The API's constants for those of OpenCL C, which need not have the same values.
int api_constant(int value, constant int *names, int count, int first_constant) {
  for (int i = 0; i < count; ++i) {
    if (names[i] == value) return first_constant + i;
  }
  return value;
}

#if __OPENCL_C_VERSION__ >= 200
#define NEWER_ORDERS CLK_DEPTH, -1, CLK_sRGB, CLK_sRGBx, CLK_sRGBA, CLK_sBGRA, CLK_ABGR
#else
#define NEWER_ORDERS
#endif

constant int orders[] = {CLK_R,    CLK_A,    CLK_RG,        CLK_RA,        CLK_RGB, CLK_RGBA,
                         CLK_BGRA, CLK_ARGB, CLK_INTENSITY, CLK_LUMINANCE, CLK_Rx,  CLK_RGx,
                         CLK_RGBx, NEWER_ORDERS};
constant int data_types[] = {
    CLK_SNORM_INT8,      CLK_SNORM_INT16,     CLK_UNORM_INT8,       CLK_UNORM_INT16,
    CLK_UNORM_SHORT_565, CLK_UNORM_SHORT_555, CLK_UNORM_INT_101010, CLK_SIGNED_INT8,
    CLK_SIGNED_INT16,    CLK_SIGNED_INT32,    CLK_UNSIGNED_INT8,    CLK_UNSIGNED_INT16,
    CLK_UNSIGNED_INT32,  CLK_HALF_FLOAT,      CLK_FLOAT};
#define API_CONSTANT(value, names, first) api_constant(value, names, sizeof names / sizeof(int), first)

// A query that the type lacks gives 0.
#if DIMENSIONS == 1
#define HEIGHT_DEPTH_DIM(image) 0, 0, (int4)0
#elif DIMENSIONS == 2
#define HEIGHT_DEPTH_DIM(image) get_image_height(image), 0, get_image_dim(image), (int2)0
#else
#define HEIGHT_DEPTH_DIM(image) get_image_height(image), get_image_depth(image), get_image_dim(image)
#endif
#if IS_ARRAY
#define ARRAY_SIZE(image) (int)get_image_array_size(image)
#else
#define ARRAY_SIZE(image) 0
#endif

#define DESCRIBE(access)                                                                    \
  kernel void describe_##access(access IMAGE image, global int *answers) {                  \
    vstore8((int8)(get_image_width(image), HEIGHT_DEPTH_DIM(image), ARRAY_SIZE(image)), 0,  \
            answers);                                                                       \
    answers[8] = API_CONSTANT(get_image_channel_order(image), orders, 0x10B0);              \
    answers[9] = API_CONSTANT(get_image_channel_data_type(image), data_types, 0x10D0);      \
  }

#if IS_READ_WRITE
DESCRIBE(read_write)
#else
DESCRIBE(read_only)
#if IS_WRITABLE
DESCRIBE(write_only)
#endif
#endif
