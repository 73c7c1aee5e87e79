// Kernels that the fuzzer reduced from its failures. Each runs as one work-group, and `out` starts
// as zeros.

kernel void load_then_overwrite(global uint *out, uint zero) {
  uint me = get_local_id(0);
  local uint cells[64];
  cells[me] = 0;
  uint before = cells[me];
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[me] = 1;
  out[me] = before;
}

kernel void update_after_optional_barrier(global uint *out, uint zero) {
  uint me = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
            get_local_id(0);
  if (zero) barrier(CLK_LOCAL_MEM_FENCE);
  out[me] += 1;
}

kernel void choice_of_converted_vector(global uint *out, uint zero) {
  uint me = get_local_id(0);
  float8 chosen = me ? (float8)(1.0f) : (float8)convert_char_sat(1u);
  out[me] = (uint)chosen.s4;
}

char choose_char(char first, char second) {
  uint me = get_local_id(0);
  if (me) return (char)mad_sat(0, as_int(me), 0) ? second : first;
  return 1;
}

kernel void choice_of_chars_in_call(global uint *out, uint zero) {
  uint me = get_local_id(0);
  switch (0) {
    default:
      if (choose_char(6, (char)me)) break;
      out[0] = 1;
  }
}

kernel void mad_sat_to_zero(global uint *out, uint zero) {
  uint me = get_local_id(0);
  out[me] = mad_sat(-1, as_int(me), 1);
}

kernel void mad_sat_of_long_constants(global uint *out, uint zero) {
  out[get_local_id(0)] = (uint)mad_sat(1549238271832227839L, 7L, 1L);
}
