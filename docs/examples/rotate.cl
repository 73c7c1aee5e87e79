kernel void rotate_by(global const uint *counts, global uint *results, uint value) {
  results[get_global_id(0)] = rotate(value, counts[get_global_id(0)]);
}
