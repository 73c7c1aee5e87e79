// Private state of every kind that lives across barriers. A CPU's compiler must save it for each
// work-item, and must not take it for something that the group has in common.

// Cases

CASE(argument, "Each work-item has its own copy of a kernel's arguments, also across barriers.") {
  const uint original = u;
  u += me;
  if (x & 1) v = y;
  cells += me;
  table += me;
  *cells = u;
  SYNC();
  PUT(u);
  PUT(v);
  u = *cells + *table;
  SYNC();
  PUT(u - original);
}

CASE(branch_result, "A value that depends on a work-item's path keeps doing so after a barrier.") {
  uint chosen = 1, count = 0;
  bool flag = false;
  if (me >= v) chosen = u;
  while (count < 9 && in[count] % 4 != 0) ++count;
  if (x & 1) {
    data[0] = 0;
    flag = true;
  }
  const size_t id = get_global_id(0) * 3 + get_local_id(0);
  SYNC();
  PUT(chosen);
  PUT(count);
  if (flag) chosen = 7;
  SYNC();
  PUT(chosen + flag);
  PUT(id);
}

CASE(loop_variable, "Variables of a loop with a barrier advance once a turn for each work-item.") {
  uint shared_looking = u, own = me, a = x, b = y, i = 0;
  for (uint stepped = me; i < turn % 6; ++i, stepped += members) {
    shared_looking = shared_looking * 3 + 1;
    SYNC();
    if (in[4 + i] & 1) ++own;
    const uint old = a;
    a = b;
    b = old + stepped;
  }
  PUT(shared_looking);
  PUT(own);
  PUT(a);
  PUT(i);
  // All make the same number of turns, though each counts from elsewhere.
  for (i = me; i < 3 * members; i += members) {
    SYNC();
    PUT(i);
  }
}

void bump(uint *place) { *place += 5; }

CASE(array, "Private arrays, and pointers into them, stay with their work-item across barriers.") {
  uint words[5] = {x, y, z};
  uchar bytes[3] = {1, 2, 3};
  uint single = u;
  uint *place = x & 1 ? &words[y % 5] : &single;
  const uint before = words[z % 5];
  bytes[x % 3] = (uchar)me;
  SYNC();
  bump(place);
  words[z % 5] ^= u;
  SYNC();
  PUT(before);
  PUT(*place);
  PUT(single);
  PUT(words[y % 5]);
  PUT(bytes[y % 3]);
}

typedef struct { uchar byte; uint words[3]; short small; } Record;

CASE(struct, "A struct that was copied before a barrier stays as it was when its source changes.") {
  LOCAL Record records[MAX_MEMBERS];
  const Record own = {(uchar)x, {y, z, me}, (short)u};
  records[me] = own;
  SYNC();
  const Record kept = records[MIRROR];
  SYNC();
  records[me] = kept;
  SYNC();
  PUT(kept.byte + kept.small);
  PUT(kept.words[x % 3]);
  PUT(records[me].words[2]);
  PUT(records[MIRROR].words[y % 3] - own.words[y % 3]);
}

CASE(vector, "Vectors keep every lane across a barrier when their source changes.") {
  global const uint *theirs = group_in + MIRROR * ROW;
#ifdef ON_DEVICE
  local uint16 wide[MAX_MEMBERS];
  local uchar3 narrow[MAX_MEMBERS];
  wide[me] = *(global const uint16 *)in;
  narrow[me] = (uchar3)((uchar)x, (uchar)y, (uchar)z);
  SYNC();
  const uint16 kept = wide[MIRROR];
  uchar3 threes[2] = {narrow[MIRROR], narrow[me]};
  const float4 reals = convert_float4(kept.s0123 & 0xFFu);
  SYNC();
  wide[me] = kept.sfedcba9876543210;
  narrow[me] = 0;
  SYNC();
#endif
  EXPECT(kept.s0, theirs[0]);
  EXPECT(kept.sf, theirs[15]);
  EXPECT(wide[me].s6, theirs[9]);
  EXPECT(threes[x & 1].z, (x & 1 ? z : theirs[2]) & 0xFF);
  EXPECT(reals.w, theirs[3] & 0xFF);
}

CASE(double, "A double keeps every bit across a barrier when its source changes.",
     .needs = {needs::fp64(), needs::int64()}) {
  LOCAL double reals[MAX_MEMBERS];
  reals[me] = x * 0x1p20 + (y & 0xFFFFF);
  SYNC();
  const double kept = reals[MIRROR];
  SYNC();
  reals[me] = -kept;
  SYNC();
  PUT64(as_ulong(kept));
  PUT64(as_ulong(reals[MIRROR]));
}

CASE(side_effect, "What had an effect before a barrier is not done again after it.") {
  cells[me] = x;
  const uint old = atomic_add(&cells[me], y);
  const uint counted = data[0]++;
  volatile uint own = z;
  const uint seen = own;
  const bool was_odd = (data[1] & 1) != 0;
  local uint *pointer = cells + data[2] % members;
  SYNC();
  own = 0;
  data[1] += 1;
  data[2] = u;
  SYNC();
  PUT(old);
  PUT(counted);
  PUT(seen);
  PUT(was_odd);
  PUT(*pointer);
}
