// The smallest program whose build options show: VALUE is its result, or makes it fail to compile.
#ifndef VALUE
#define VALUE 7
#endif

kernel void report(global int *out) { out[0] = VALUE; }
