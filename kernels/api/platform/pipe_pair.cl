// One work-item runs each kernel, so the packets have an order. `done` gets 1 for each packet
// that moved and 0 for each that did not.
kernel void produce(write_only pipe uint out, global const uint *packets, global uint *done,
                    uint count) {
  for (uint i = 0; i < count; ++i) {
    const uint packet = packets[i];
    done[i] = write_pipe(out, &packet) == 0;
  }
}

kernel void consume(read_only pipe uint in, global uint *packets, global uint *done, uint count) {
  for (uint i = 0; i < count; ++i) {
    uint packet;
    done[i] = read_pipe(in, &packet) == 0;
    packets[i] = done[i] ? packet : 0;
  }
}
