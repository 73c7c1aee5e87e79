// Kernels that use buffers byte by byte, so that any offset and host pointer is aligned for them.

// An offset comes in two parts, since it may need more than 32 bits and a device may lack long.
size_t join(uint2 offset) { return (size_t)offset.x * 65536 + offset.y; }

kernel void add_to_bytes(global const uchar *source, uint2 from, global uchar *target, uint2 to,
                         uint count, uint addend) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    target[join(to) + i] = (uchar)(source[join(from) + i] + addend);
}

kernel void add_to_constant_bytes(constant uchar *source, uint2 from, global uchar *target,
                                  uint2 to, uint count, uint addend) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    target[join(to) + i] = (uchar)(source[join(from) + i] + addend);
}

kernel void low_address_bits(global const uchar *buffer, global uint *bits) {
  *bits = (uint)(size_t)buffer;
}
