// Each kernel writes its arguments to `out`, lane after lane.

#define ECHO(T)                                                                              \
  kernel void echo_##T(global T *out, T first, T##2 v2, T##3 v3, T##16 v16, T middle, T##4 v4, \
                       T##8 v8, T last) {                                                    \
    out[0] = first;                                                                          \
    vstore2(v2, 0, out + 1);                                                                 \
    vstore3(v3, 0, out + 3);                                                                 \
    vstore16(v16, 0, out + 6);                                                               \
    out[22] = middle;                                                                        \
    vstore4(v4, 0, out + 23);                                                                \
    vstore8(v8, 0, out + 27);                                                                \
    out[35] = last;                                                                          \
  }

ECHO(char)
ECHO(uchar)
ECHO(short)
ECHO(ushort)
ECHO(int)
ECHO(uint)
ECHO(float)

#ifdef HAS_LONG
ECHO(long)
ECHO(ulong)
#endif

#ifdef HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
ECHO(double)
#endif

#ifdef HAS_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
ECHO(half)
#endif

kernel void widen(char a, uchar b, short c, ushort d, float e, char f, global int *out) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = d;
  out[4] = as_int(e);
  out[5] = f;
}

typedef short count;
typedef count same_count;
typedef int3 position;
typedef global int *results;
// The values need all the bits of an int.
enum colour { darkest = INT_MIN, brightest = INT_MAX };
typedef enum { lowest = INT_MIN, highest = INT_MAX } height;

kernel void echo_named_types(results out, same_count n, position p, enum colour c, height h,
                             const unsigned char u) {
  out[0] = n;
  vstore3(p, 0, out + 1);
  out[4] = c;
  out[5] = h;
  out[6] = u;
}

typedef struct {
  uint words[8];
} block;

kernel void change_own_copy(global uint *out, block b, uint n) {
  const uint me = get_global_id(0);
  b.words[me % 8] += me;
  n += me;
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (uint i = 0; i < 8; ++i) out[9 * me + i] = b.words[i];
  out[9 * me + 8] = n;
}
