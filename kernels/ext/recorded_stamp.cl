// Applied twice with different values, the order shows. So does the shape of the launch.
kernel void stamp(global const uchar *source, global uchar *target, uint value) {
  size_t cell = get_global_id(0) + 8 * get_global_id(1) + 64 * get_global_id(2);
  target[cell] = 3 * source[cell] + value + 16 * get_local_size(0) + 64 * get_local_size(2);
}

kernel void print_once(uint value) {
  if (get_group_id(0) + get_group_id(1) + get_group_id(2) == 0) printf("%u\n", value);
}
