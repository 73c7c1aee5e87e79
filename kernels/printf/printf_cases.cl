// Runs one of the statements that the host puts into CASES. A program repeats this file for each
// of its kernels, with another NAME.

#ifndef ARGUMENT
#ifdef __clang__
// Some formats are legal but odd, such as those with a flag that must be ignored.
#pragma clang diagnostic ignored "-Wformat"
#endif

// Each argument has a slot that is large enough for any vector.
#define ARGUMENT(type, slot) (*(global const type *)(arguments + SLOT_SIZE * (first_slot + slot)))

void print_twice(int number) {
  printf("%d\n", number);
  printf("%d\n", 2 * number);
}
#endif

kernel void NAME(uint statement, global const uchar *arguments, uint first_slot, int seven,
                 global int *results) {
  local int scratch[1];
  if (statement == 0) printf("probe %d\n", seven);
  CASES
}
