// results[0] gets the status of the enqueue, and results[1] what the child writes.
kernel void enqueue_child(global int *results, int value) {
  results[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
    results[1] = value;
  });
}
