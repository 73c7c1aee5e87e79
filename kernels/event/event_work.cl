// Any number of work-items copies all the words, so that a task does the same as an ND-range.
kernel void copy_words(global const uint *source, global uint *target, uint count) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    target[i] = source[i];
}

// The result changes with either input, and with the order of any two launches on one target.
kernel void combine(global const uint *first, global const uint *second, global uint *target) {
  const size_t i = get_global_id(0);
  target[i] = 3 * target[i] + 5 * first[i] + 7 * second[i] + 1;
}
