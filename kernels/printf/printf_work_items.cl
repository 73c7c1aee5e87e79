kernel void print_launch(int launch, int ends_line) {
  printf("launch %d", launch);
  if (ends_line) printf("\n");
}

// Work-items take different paths to printf, and call it as often as their number says.
kernel void print_numbers(global const uint *numbers) {
  const uint id = get_global_id(1) * get_global_size(0) + get_global_id(0);
  const uint number = numbers[id];
  for (uint turn = 0; turn < number % 3; ++turn) {
    if (number & 4) {
      printf("%u\n", number + turn);
    } else {
      printf("%v2hlx:%c\n", (uint2)(number, turn), 'A' + (int)(id % 26));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 1) printf("%s\n", "after");
}
