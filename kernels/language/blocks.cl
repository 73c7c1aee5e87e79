// Blocks that are called, not enqueued. C++ has no such syntax, so each result has its own model.

// Cases

CASE(call, "A block takes arguments and returns a result, whose type may be inferred.",
     .dialect = with_blocks) {
#ifdef ON_DEVICE
  typedef uint (^Binary)(uint, uint);
  const Binary difference = ^(uint a, uint b) { return a - b; };
  short (^narrow)(uint) = ^short(uint value) { return value & 0x7FFF; };
  uint4 (^backwards)(uint4) = ^(uint4 value) { return value.wzyx; };
  uint (^first_odd)(void) = ^{
    for (uint i = 0; i < 4; ++i) {
      if (in[i] & 1) return i;
    }
    return 9u;
  };
#endif
  EXPECT(difference(x, difference(y, z)), x - (y - z));
  EXPECT(narrow(x), x & 0x7FFF);
  EXPECT(backwards((uint4)(x, y, z, u)).y, z);
  EXPECT(first_odd(), x & 1 ? 0 : y & 1 ? 1 : z & 1 ? 2 : in[3] & 1 ? 3 : 9);
  EXPECT(^(uint value) { return value + (uint)get_local_id(0); }(y), y + me);
}

CASE(capture, "A block copies the variables that it uses when its literal is evaluated.",
     .dialect = with_blocks) {
#ifdef ON_DEVICE
  uchar byte = x;
  uint8 wide = (uint8)(y);
  struct { short small; uint words[2]; } record = {-3, {z, u}};
  uint (^sum)(uint) = ^(uint i) { return byte + wide.s7 + record.small + record.words[i]; };
  byte = 0;
  wide = 0;
  record.words[0] = record.words[1] = 0;
#endif
  EXPECT(sum(me & 1), (x & 0xFF) + y - 3 + (me & 1 ? u : z));
  for (uint i = 0; i < x % 4; ++i) {
#ifdef ON_DEVICE
    uint (^of_this_turn)(void) = ^{ return in[i] + i; };
#endif
    EXPECT(of_this_turn(), in[i] + i);
  }
}

CASE(capture_pointer, "A block writes through the pointers that it captured.",
     .dialect = with_blocks) {
#ifdef ON_DEVICE
  uint own = 0;
  uint *to_own = &own;
  void (^spread)(uint) = ^(uint value) {
    *to_own = value;
    cells[me] = value + 1;
    data[1] = value + table[2];
  };
  spread(x);
#else
  data[1] = x + table[2];
#endif
  EXPECT(own, x);
  EXPECT(cells[me], x + 1);
}

CASE(nested, "What an inner block captures, the block around it captures too.",
     .dialect = with_blocks) {
#ifdef ON_DEVICE
  uint changed = x;
  uint (^outer)(uint) = ^(uint a) {
    uint (^inner)(uint) = ^(uint b) { return changed + 3 * a + 5 * b; };
    return inner(y) ^ inner(z);
  };
  changed = 0;
#endif
  EXPECT(outer(u), (x + 3 * u + 5 * y) ^ (x + 3 * u + 5 * z));
}

#ifdef ON_DEVICE
uint (^triple)(uint) = ^(uint value) { return 3 * value; };
#endif

CASE(program_scope, "A block at program scope can be called by kernels and by other blocks.",
     .dialect = with_blocks) {
  EXPECT(triple(x), 3 * x);
  EXPECT(^{ return triple(y) + z; }(), 3 * y + z);
}
