// Every way to declare an argument. Each kernel writes a word for each of them.

typedef int count;
typedef int4 quad;
typedef global const uint *words;
struct pair {
  int a, b;
};
union either {
  int a[2];
  float b;
};
enum colour { darkest = INT_MIN, brightest = INT_MAX };

kernel void declare_data(global uint *out, char a_char, int an_int, float a_float, short8 a_vector,
                         int3 a_three_vector, count a_typedef, quad a_vector_typedef,
                         struct pair a_struct, union either a_union, enum colour an_enum,
                         global const uint *a_global, constant uint *a_constant,
                         words a_pointer_typedef, local uint *a_local) {
  *a_local = a_char;
  out[0] = *a_local;
  out[1] = an_int;
  out[2] = as_uint(a_float);
  out[3] = a_vector.s0;
  out[4] = a_three_vector.x;
  out[5] = a_typedef;
  out[6] = a_vector_typedef.x;
  out[7] = a_struct.a;
  out[8] = a_union.a[0];
  out[9] = an_enum;
  out[10] = a_global ? *a_global : 0;
  out[11] = a_constant ? *a_constant : 0;
  out[12] = a_pointer_typedef ? *a_pointer_typedef : 0;
}

#ifdef __IMAGE_SUPPORT__
kernel void declare_images(global uint *out, read_only image2d_t source,
                           write_only image2d_t target, sampler_t sampler) {
  out[0] = get_image_width(source);
  out[1] = get_image_width(target);
  out[2] = read_imageui(source, sampler, (int2)(-1, 0)).x;
}
#endif

#ifdef HAS_DEPTH_IMAGES
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
kernel void declare_depth_image(global uint *out, read_only image2d_depth_t source) {
  out[0] = get_image_width(source);
}
#endif

#ifdef HAS_PIPES
kernel void declare_pipe(global uint *out, read_only pipe int source) {
  out[0] = get_pipe_max_packets(source);
}
#endif

#ifdef HAS_DEVICE_QUEUES
kernel void declare_queue(global uint *out, queue_t queue) {
  out[0] = 1;
}
#endif
