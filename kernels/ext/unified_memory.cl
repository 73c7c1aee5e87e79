kernel void mix_in(global uchar *target, global const uchar *first, constant uchar *second) {
  size_t i = get_global_id(0);
  target[i] += 3 * first[i] + 5 * second[i];
}

// `links` holds the addresses of a target and a source, which are not arguments.
typedef struct {
  global uchar *target;
  global const uchar *source;
} Links;

kernel void follow(global const void *links) {
  Links found = *(global const Links *)links;
  found.target[get_global_id(0)] += 3 * found.source[get_global_id(0)];
}

kernel void is_null(global const uchar *pointer, global int *answer) {
  *answer = pointer == 0;
}
