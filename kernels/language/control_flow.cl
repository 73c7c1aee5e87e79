// Branches and calls, which work-items of one group take in different ways.

// Depends on the order of the steps, so it records a path.
uint mix_in(uint path, uint step) { return path * 31 + step; }

// Cases

CASE(dense_switch, "A switch enters at the matching label, or the default, and falls through.") {
  uint path = y;
  switch (x % 11) {
    case 0: path += 3;
    case 1: path *= 5; break;
    default: path ^= z;
    case 2: path -= 7; break;
    case 4:
    case 5: path >>= 3; break;
    case 6: if (z & 1) break;
    case 7: path = ~path;
    case 8: data[0] = path;
  }
  PUT(path);
  // Switches that only choose a constant become tables, bit masks or arithmetic.
  int chosen = 99;
  switch ((int)(y % 9) - 4) {
    case -3: chosen = 17; break;
    case -2: chosen = -400000; break;
    case -1: chosen = 3; break;
    case 1: chosen = 77777; break;
    case 2: chosen = -1; break;
    case 3: chosen = 12; break;
  }
  PUT(chosen);
  switch (z & 7) {
    case 0: chosen = 10; break;
    case 1: chosen = 7; break;
    case 2: chosen = 4; break;
    case 3: chosen = 1; break;
    default: chosen = -2;
  }
  PUT(chosen);
  switch (in[3] & 63) {
    case 1: case 9: case 10: case 31: case 32: case 47: case 63: PUT(1); break;
    default: PUT(0);
  }
}

CASE(sparse_switch, "A switch compares its promoted operand with labels of any value.") {
  switch ((int)x) {
    case INT_MIN: PUT(1); break;
    case -32768: PUT(2); break;
    case -1: PUT(3); break;
    case 0: PUT(4); break;
    case 128: PUT(5); break;
    case 0x8000: PUT(6); break;
    case INT_MAX: PUT(7); break;
    default: PUT(8);
  }
  switch ((schar)y) {
    case -128: PUT(1); break;
    case -1: PUT(2); break;
    case 127: PUT(3); break;
  }
  switch (turn) {
    case 1: switch (z & 3) { case 1: PUT(11); break; case 2: PUT(12); }
    case 4: PUT(13); break;
    default: break;
  }
  for (uint i = 0; i < 4; ++i) {
    switch (in[4 + i] & 0x30000) {
      case 0x10000: continue;
      case 0x20000: break;
      case 0x30000: return;
    }
    PUT(i);
  }
}

CASE(wide_switch, "A switch on 64 bits compares both halves.", .needs = {needs::int64()}) {
  switch ((ulong)(x & 0x80000001) << 32 | (y & 3)) {
    case 0: PUT(1); break;
    case 1: PUT(2); break;
    case 0x100000000: PUT(3); break;
    case 0x100000001: PUT(4); break;
    case 0x8000000000000001: PUT(5); break;
    case 0x8000000100000002: PUT(6); break;
    default: PUT(7);
  }
}

// No jump enters a loop from the side, since irreducible control flow may be illegal.
CASE(goto, "A goto continues at its label: forward, backward, out of loops and into a branch.") {
  uint path = 0, rounds = x % 5;
again:
  path = mix_in(path, rounds);
  if (rounds-- != 0) goto again;
  for (uint i = 0; i < 4; ++i) {
    for (uint j = 0; j < 4; ++j) {
      const uint choice = in[4 + 4 * i + j] % 24;
      if (choice == 0) goto done;
      if (choice == 1) goto inside;
      if (choice < 5) goto next_row;
      path = mix_in(path, j);
    }
    path = mix_in(path, 10);
  next_row:;
  }
  if (y & 1) {
    path = mix_in(path, 20);
  inside:
    path = mix_in(path, 30);
  } else {
    path = mix_in(path, 40);
  }
done:
  PUT(path);
}

uint first_match(global const uint *values, uint key) {
  for (uint i = 0; i < 3; ++i) {
    for (uint j = 0; j <= i; ++j) {
      if ((values[3 * i + j] & 7) == key) return 10 * i + j;
    }
    if (values[i] % 5 == 0) return 100 + i;
  }
  return 999;
}

CASE(early_exit, "A work-item that leaves a loop, a function or the kernel leaves the others be.") {
  PUT(first_match(in + 4, x & 7));
  if (me == v) return;
  uint i = 0, path = 0;
  do {
    if (in[20 + i] % 3 == 0) continue;
    if (in[20 + i] % 7 == 0) break;
    if (in[20 + i] % 11 == 0) return;
    path = mix_in(path, i);
  } while (++i < 8);
  PUT(path);
  PUT(i);
  if (me < v && (y & 1)) return;
  data[0] = path;
}

uint note(uint *path, uint step, uint result) {
  *path = mix_in(*path, step);
  return result;
}

CASE(short_circuit, "&&, || and ?: evaluate only what they need, and a comma goes left to right.") {
  uint path = 0;
  PUT(note(&path, 1, x & 2) && note(&path, 2, y & 4));
  PUT(note(&path, 3, x & 8) || note(&path, 4, y & 1));
  PUT((note(&path, 5, z & 1) && note(&path, 6, z & 2)) || !note(&path, 7, z & 4));
  PUT(note(&path, 8, y & 2) ? note(&path, 9, x) : note(&path, 10, z));
  PUT((note(&path, 11, x), note(&path, 12, y)));
  PUT(sizeof(note(&path, 13, x)));
  PUT(path);
  // What is guarded would trap, or write what it must not.
  PUT(y != 0 && x / y > 2);
  global uint *maybe = x & 1 ? data : 0;
  PUT(maybe != 0 ? *maybe : 5);
  if (maybe && (y & 1)) maybe[1] = z;
}

CASE(merged_branches, "Branches that look alike, or that test the same thing, stay distinct.") {
  if (x & 1) data[0] = y + 1;
  else data[1] = y + 1;
  if (x & 2) data[2] = in[5];
  else data[2] = in[6];
  uint state = 0;
  if (x > y) state = 1;
  else if (x == y) state = 2;
  if (z & 1) x = y;
  if (state == 1) data[3] = x;
  if (x > y) data[4] = state;
  else if (state != 2) data[5] = state;
  uint same_for_all = u;
  if (me >= v) same_for_all += 3;
  if (turn & 1) same_for_all *= 5;
  PUT(same_for_all);
  PUT(table[same_for_all % ROW]);
}

schar narrow_result(int value) { return (schar)value; }
ushort narrow_sum(ushort a, schar b) { return (ushort)(a + b); }
bool is_set(bool value) { return value; }
uint many_arguments(schar a, uint b, float c, short d, uchar e, uint f, float g, int h, ushort i,
                    bool j, schar k, uint l) {
  b += (uint)(int)c;  // The caller's copy stays as it is.
  return mix_in(mix_in(mix_in(mix_in(a, b), d + e), f + (uint)g), h ^ i) + j + k * l;
}
uint defined_later(uint value);
uint outer_call(uint value) { return defined_later(value) ^ defined_later(value >> 3) << 1; }
uint defined_later(uint value) { return value & 1 ? mix_in(value, (uint)get_local_id(0)) : 4; }

CASE(call, "Arguments are converted and passed by value, and results have the declared type.") {
  PUT(narrow_result(x));
  PUT(narrow_sum(x, y));
  PUT(is_set(x & 0x100));
  PUT(many_arguments(x, y, (short)z, z, y, u, v, in[3], in[4], in[5] & 6, in[6], in[7]));
  PUT(y);
  PUT(outer_call(outer_call(z)));
}

static uint internal(uint value) { return value * 3; }
static inline uint inlined(uint value) { return value + 11; }
extern uint external(uint value);
uint external(uint value) { return internal(value) ^ 5; }

CASE(linkage, "Functions may be static, inline and extern.", .dialect = c_1_2) {
  PUT(external(inlined(x)) + internal(y));
}

kernel void innermost_kernel(global uint *target, constant uint *source, uint value) {
  *target += value + source[get_local_id(0)] + (uint)get_global_id(0);
}
kernel void inner_kernel(global uint *target, constant uint *source, local uint *cell, uint value) {
  *cell = value;
  if (value & 1) return;
  innermost_kernel(target + 1, source, value);
}

CASE(kernel_calls_kernel, "A kernel that another one calls is a regular function.") {
  inner_kernel(data, table, cells + me, x);
  PUT(cells[me]);
  if (y & 1) innermost_kernel(data + 2, table + 1, z);
}

uint write_both(global uint *a, global uint *b) {
  *a = 1;
  *b += 2;
  return *a;
}
void add_into(global uint *restrict sum, global const uint *restrict a,
              global const uint *restrict b, uint count) {
  for (uint i = 0; i < count; ++i) sum[i] += a[i] ^ b[i];
}
uint through_bytes(global uint *word, global uchar *byte) {
  *word = 0x11223344;
  *byte = 0xEE;
  return *word;
}

CASE(aliasing, "A write shows through every pointer to the object; restrict lasts for its call.") {
  PUT(write_both(data + (x & 1), data + (y & 1)));
  PUT(through_bytes(data + 2, (global uchar *)data + 6 + z % 8));
  global const uint *read_only_view = data + 4;
  PUT(*read_only_view);
  data[4 + (x & 1)] = y;
  PUT(*read_only_view);
  add_into(data + 16, data + 32, data + 32, x % 9);
  add_into(data + 32, data + 16, in, y % 9);
  uint a = x, b = y;
  uint *either = z & 1 ? &a : &b;
  uint **indirect = &either;
  **indirect += 9;
  *indirect = &a;
  *either ^= b;
  PUT(a);
  PUT(b);
}

CASE(volatile, "Volatile objects in every address space hold what was last written to them.") {
  volatile uint own = x;
  volatile uchar bytes[4] = {1, 2, 3, 4};
  volatile global uint *in_global = data;
  volatile local uint *in_local = cells + me;
  *in_local = y;
  for (uint i = 0; i < z % 4; ++i) {
    own = own + *in_global;
    *in_global = *in_local ^ i;
    *in_local = own;
    bytes[own & 3] = (uchar)own;
  }
  PUT(own);
  PUT(*in_local);
  PUT(bytes[x & 3]);
}
