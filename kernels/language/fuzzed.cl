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
  out[me] += 2;
}

kernel void mad_sat_to_zero(global uint *out, uint zero) {
  uint me = get_local_id(0);
  out[me] = mad_sat(-1, as_int(me), 1);
}

kernel void mad_sat_of_long_constants(global uint *out, uint zero) {
  out[get_local_id(0)] = (uint)mad_sat(1549238271832227839L, 7L, 1L);
}

kernel void goto_past_last_barrier(global uint *out, uint zero) {
  uint me = get_local_id(0);
  uint id = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = 1;
  if (me != 2) goto end;  // The group has two work-items, so both jump.
  barrier(CLK_LOCAL_MEM_FENCE);
end:;
}

kernel void choice_after_optional_barrier(global uint *out, uint zero) {
  uint me = get_local_id(0);
  local uint cells[64];
  cells[me] = 0;
  uint value = 1;
  if (zero == 0) {
    barrier(CLK_LOCAL_MEM_FENCE);
    value = me ? 0 : cells[me];
  } else {
    if (me) return;
  }
  out[me] = value;
}

typedef struct { uint word; uchar byte; } Pair;

uint change_own_copy(Pair pair) {
  pair.byte = 1;
  return 0;
}

kernel void callee_changes_struct(global uint *out, uint zero) {
  Pair pair = {1, 5};
  change_own_copy(pair);
  out[get_local_id(0)] = pair.byte;
}

kernel void barrier_in_skipped_case(global uint *out, uint zero) {
  uint me = get_local_id(0);
  char value = 1;
  switch (zero + 2) {
    case 0:
      value = 0;
      break;
    case 1:
      barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[me] = value;
}

kernel void loop_before_optional_barrier(global uint *out, uint zero) {
  uint me = get_local_id(0);
  if (zero == 0) {
    for (uint i = 0; i < me; i += 2) {
      if (me & 1) continue;
      out[0] = 1;  // Of four work-items, only the third gets here.
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  } else {
    if (me) barrier(CLK_LOCAL_MEM_FENCE);
  }
}
