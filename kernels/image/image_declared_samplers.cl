// Samplers that the program declares, in each place where it may. All samplers that a kernel uses
// with one image must agree on whether coordinates are normalised.

#define UNNORMALIZED_NEAREST (CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST)
#define UNNORMALIZED_LINEAR (CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_LINEAR)
#define NORMALIZED_NEAREST (CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST)
#define NORMALIZED_LINEAR (CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR)

// The values of `addressing`.
enum { NONE, CLAMP_TO_EDGE, CLAMP, REPEAT, MIRRORED_REPEAT };

#define READ_IF(mode, sampler) \
  if (addressing == mode) colors[i] = read_imagef(image, sampler, points[i].xy)

#define UNNORMALIZED_KERNEL(name, bits)                                              \
  const sampler_t name##_none = bits | CLK_ADDRESS_NONE;                             \
  constant sampler_t name##_edge = bits | CLK_ADDRESS_CLAMP_TO_EDGE;                 \
  kernel void name(read_only image2d_t image, int addressing, uint count,            \
                   global const float4 *points, global float4 *colors) {             \
    const sampler_t border = bits | CLK_ADDRESS_CLAMP;                               \
    const size_t i = get_global_id(0);                                               \
    if (i >= count) return;                                                          \
    READ_IF(NONE, name##_none);                                                      \
    READ_IF(CLAMP_TO_EDGE, name##_edge);                                             \
    READ_IF(CLAMP, border);                                                          \
  }

#define NORMALIZED_KERNEL(name, bits)                                                \
  const sampler_t name##_border = bits | CLK_ADDRESS_CLAMP;                          \
  constant sampler_t name##_repeat = bits | CLK_ADDRESS_REPEAT;                      \
  constant sampler_t name##_none = bits | CLK_ADDRESS_NONE;                          \
  kernel void name(read_only image2d_t image, int addressing, uint count,            \
                   global const float4 *points, global float4 *colors) {             \
    const sampler_t edge = bits | CLK_ADDRESS_CLAMP_TO_EDGE;                         \
    sampler_t mirror = bits | CLK_ADDRESS_MIRRORED_REPEAT;                           \
    const size_t i = get_global_id(0);                                               \
    if (i >= count) return;                                                          \
    READ_IF(NONE, name##_none);                                                      \
    READ_IF(CLAMP_TO_EDGE, edge);                                                    \
    READ_IF(CLAMP, name##_border);                                                   \
    READ_IF(REPEAT, name##_repeat);                                                  \
    READ_IF(MIRRORED_REPEAT, mirror);                                                \
  }

UNNORMALIZED_KERNEL(nearest_unnormalized, UNNORMALIZED_NEAREST)
UNNORMALIZED_KERNEL(linear_unnormalized, UNNORMALIZED_LINEAR)
NORMALIZED_KERNEL(nearest_normalized, NORMALIZED_NEAREST)
NORMALIZED_KERNEL(linear_normalized, NORMALIZED_LINEAR)
