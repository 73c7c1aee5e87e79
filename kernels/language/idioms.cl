// Everyday expressions that compilers recognise and replace, with near misses that they must not.

#define JOIN(high, low) ((ulong)(high) << 32 | (low))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

// Cases

CASE(rotate, "Shifts that together rotate or funnel their operands give what each shift gives.") {
  const uint count = z & 31;
  const uchar byte = (uchar)x;
  const ushort word = (ushort)x;
  PUT(x << 8 | x >> 24);
  PUT(x >> 1 | x << 31);
  PUT((x << 13) + (x >> 19));
  PUT(x << 7 ^ x >> 25);
  PUT(x << 8 | x >> 23);
  PUT(x << 8 | (uint)((int)x >> 24));
  PUT(x << count | x >> (-count & 31));
  PUT(x >> count | x << (-count & 31));
  PUT(count == 0 ? x : x << count | x >> (32 - count));
  PUT(SHIFT_LEFT(x, z) | SHIFT_RIGHT(x, 32 - z));
  PUT(SHIFT_LEFT(x, u) ^ SHIFT_RIGHT(x, 32 - u));
  PUT((uchar)(byte << 3 | byte >> 5));
  PUT((uchar)(byte << (z & 7) | byte >> (-z & 7)));
  PUT((ushort)(word << 11 | word >> 5));
  PUT((ushort)(word >> (z & 15) | (uint)word << (-z & 15)));
  PUT(x << 5 | y >> 27);
  PUT(count == 0 ? x : x << count | y >> (32 - count));
  PUT(count == 0 ? y : y >> count | x << (32 - count));
  PUT(x << count | y >> 1 >> (31 - count));
  PUT(SHIFT_LEFT(x, z) | SHIFT_RIGHT(y, 32 - z));
  EXPECT(((uint4)(z, y, x, u) << 8 | (uint4)(z, y, x, u) >> 24).z, x << 8 | x >> 24);
}

CASE(byte_order, "Shifts and masks that reorder bytes or bits give what each of them gives.") {
  PUT(x << 24 | (x & 0xFF00) << 8 | (x >> 8 & 0xFF00) | x >> 24);
  PUT(y << 24 | (y & 0xFF00) << 8 | (y >> 8 & 0xFF00));
  PUT((ushort)((ushort)z << 8 | (ushort)z >> 8));
  PUT((short)((z & 0xFF) << 8 | (z >> 8 & 0xFF)));
  PUT((x & 0x00FF00FF) << 8 | (x >> 8 & 0x00FF00FF));
  uint bits = (y & 0x55555555) << 1 | (y >> 1 & 0x55555555);
  bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
  bits = (bits & 0x0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F);
  bits = (bits & 0x00FF00FF) << 8 | (bits >> 8 & 0x00FF00FF);
  PUT(bits << 16 | bits >> 16);
  global const uchar *bytes = (global const uchar *)in + z % 13;
  PUT(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint)bytes[3] << 24);
  PUT(bytes[7] | bytes[6] << 8 | bytes[5] << 16 | (uint)bytes[4] << 24);
  global uchar *target = (global uchar *)data + y % 7;
  target[0] = (uchar)(x >> 24);
  target[1] = (uchar)(x >> 16);
  target[2] = (uchar)(x >> 8);
  target[3] = (uchar)x;
}

CASE(bit_count, "Loops and masks that count bits give their counts, also for zero.") {
  uint ones = 0, length = 0, leading = 0, trailing = 0;
  for (uint rest = x; rest != 0; rest &= rest - 1) ++ones;
  for (uint rest = y; rest != 0; rest >>= 1) ++length;
  while (leading < 32 && (z << leading & 0x80000000) == 0) ++leading;
  while (trailing < 32 && (x >> trailing & 1) == 0) ++trailing;
  PUT(ones);
  PUT(length);
  PUT(leading);
  PUT(trailing);
  uint sums = y - (y >> 1 & 0x55555555);
  sums = (sums & 0x33333333) + (sums >> 2 & 0x33333333);
  PUT(((sums + (sums >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
  uint parity = z ^ z >> 16;
  parity ^= parity >> 8;
  parity ^= parity >> 4;
  PUT(0x6996 >> (parity & 15) & 1);
  PUT(x != 0 && (x & (x - 1)) == 0);
  PUT((x & (x - 1)) == 0);
}

CASE(bit_field, "Shifts and masks that extract, insert or select bits give what each gives.") {
  const uint width = y & 31, start = z & 31;
  PUT(x >> 7 & 0x1FF);
  PUT(x >> 28 & 0xFF);
  PUT(x >> start & ((1u << width) - 1));
  PUT(x & 0xFFFFFFFF >> width);
  PUT((int)(x << 9) >> 20);
  PUT((int)(x << start) >> width);
  PUT(((x & 0xFFF) ^ 0x800) - 0x800);
  PUT((schar)(x >> 8));
  PUT((ushort)(schar)x);
  PUT((x & ~0xFF0u) | (y << 4 & 0xFF0));
  PUT((x & z) | (y & ~z));
  PUT(((x ^ y) & z) ^ y);
  PUT((x & y) | (x & z) | (y & z));
  PUT(x & -x);
  PUT(x ^ (x - 1));
  PUT((x & ~(1u << start)) | (y & 1) << start);
  PUT((x & 0xFFFF) | y << 16);
  PUT((x & 8) != 0 ? 64 : 0);
  PUT((x + 15) & ~15u);
}

#define EXTREMES_OF(T)                      \
  PUT(LESSER((T)x, (T)y));                  \
  PUT((T)x >= (T)y ? (T)x : (T)y);          \
  PUT(GREATER((T)3, LESSER((T)z, (T)100))); \
  PUT(GREATER(LESSER((T)x, (T)y), LESSER(GREATER((T)x, (T)y), (T)z)))

CASE(min_max_abs, "Conditions that choose an extreme, a magnitude or a sign keep their types.") {
  const int a = (int)x, b = (int)y;
  EXTREMES_OF(schar);
  EXTREMES_OF(uchar);
  EXTREMES_OF(short);
  EXTREMES_OF(ushort);
  EXTREMES_OF(int);
  EXTREMES_OF(uint);
  PUT(a < b ? y : x);
  PUT(a < 5 ? a : 4);
  PUT(a < 5 ? a : 6);
  PUT(a < 0 ? -x : x);
  PUT(a > 0 ? -x : x);
  PUT((x ^ (uint)(a >> 31)) - (uint)(a >> 31));
  PUT((schar)((schar)x < 0 ? -(schar)x : (schar)x));
  PUT(x > y ? x - y : y - x);
  PUT(a > b ? x - y : y - x);
  PUT((a > b) - (a < b));
  PUT(x < y ? -1 : x != y);
  PUT(a >= -2 && a <= 128);
  PUT(x == 0 || x == 1 || x == 0xFFFFFFFF);
  PUT((a < 0) != (b < 0));
}

CASE(saturate, "Arithmetic that is clamped or checked for overflow by hand keeps its values.") {
  const uint sum = x + y;
  PUT(sum < x ? UINT_MAX : sum);
  PUT(x > ~z ? UINT_MAX : x + z);
  PUT(x > y ? x - y : 0);
  PUT(GREATER(x, z) - z);
  PUT((int)((sum ^ x) & (sum ^ y)) < 0 ? (x >> 31) + INT_MAX : sum);
  PUT(LESSER((uchar)x + (uchar)y, 255));
  PUT(GREATER((ushort)x - (ushort)y, 0));
  PUT((schar)GREATER(LESSER((schar)x + (schar)y, 127), -128));
  PUT((short)GREATER(LESSER((short)x - (short)y, 32767), -32768));
  PUT((schar)GREATER(LESSER((schar)x - (schar)z, 127), -127));
  PUT((uchar)GREATER(LESSER((int)z, 255), 0));
  PUT(z + (sum < x));
  PUT(z - (x < y));
  PUT(x != 0 && x * y / x != y);
  PUT(y != 0 && x > UINT_MAX / y);
  PUT(((uchar)x + (uchar)y + 1) >> 1);
  PUT((x & y) + ((x ^ y) >> 1));
  PUT((short)x * (short)y >> 16);
  PUT(((short)x * (short)y + 0x4000) >> 15);
  PUT((x & 0xFFFFFF) * (y & 0xFFFFFF) + z);
  PUT((schar)x * (uchar)y + (schar)(x >> 8) * (uchar)(y >> 8) +
      (schar)(x >> 16) * (uchar)(y >> 16) + (schar)(x >> 24) * (uchar)(y >> 24));
}

CASE(wide, "Idioms on 64 bits carry between the halves.", .needs = {needs::int64()}) {
  const ulong a = JOIN(x, y), b = JOIN(z, x);
  const long sum = (long)(int)x + (int)y;
  PUT64((ulong)x * y + z);
  PUT64((long)(int)x * (int)y);
  PUT64((long)(int)x * y);
  PUT((ulong)x * z >> 32);
  PUT((long)(int)x * (int)z >> 32);
  PUT((ulong)y * z > UINT_MAX);
  PUT(((ulong)x + y + 1) >> 1);
  PUT(GREATER(LESSER(sum, INT_MAX), INT_MIN));
  PUT(sum != (int)sum);
  PUT(a >> (z & 31));
  PUT64(a << 32 | a >> 32);
  PUT64(a << 13 | a >> 51);
  PUT64(a << (z & 63) | a >> (-z & 63));
  PUT64(a << 40 | b >> 24);
  PUT64(a + b < a ? ULONG_MAX : a + b);
  PUT64(LESSER((long)a, (long)b));
  PUT64((long)a < 0 ? -a : a);
  PUT64((long)(a << 20) >> 27);
  ulong swapped = (a & 0x00FF00FF00FF00FF) << 8 | (a >> 8 & 0x00FF00FF00FF00FF);
  swapped = (swapped & 0x0000FFFF0000FFFF) << 16 | (swapped >> 16 & 0x0000FFFF0000FFFF);
  PUT64(swapped << 32 | swapped >> 32);
  uint ones = 0;
  for (ulong rest = b; rest != 0; rest &= rest - 1) ++ones;
  PUT(ones);
}

// Division is wrong first at a multiple of the divisor, or just below one.
#define DIVIDE(T, divisor)  \
  PUT((T)x / (T)(divisor)); \
  PUT((T)y % (T)(divisor)); \
  PUT((T)(z - z % (uint)(divisor) - (y & 1)) / (T)(divisor))

CASE(divide_by_constant, "Division by a constant truncates toward zero, for every dividend.") {
  DIVIDE(uint, 3);
  DIVIDE(uint, 7);
  DIVIDE(uint, 14);
  DIVIDE(uint, 641);
  DIVIDE(uint, 0x80000001);
  DIVIDE(int, 2);
  DIVIDE(int, 7);
  DIVIDE(int, -5);
  DIVIDE(int, -16);
  DIVIDE(int, 1000);
  DIVIDE(int, INT_MIN);
  DIVIDE(uchar, 7);
  DIVIDE(schar, -3);
  DIVIDE(ushort, 255);
  DIVIDE(short, 10);
  PUT(x % 6 == 0);
  PUT((int)x % 10 == 0);
  PUT((int)x % 2 == 1);
  PUT(((int)y % 8 + 8) % 8);
  PUT(x / (1u << (y & 31)));
  PUT(x / v * 3 + x % v);
  PUT(x * 255 + y * 17 - z * 0xFFFF0001);
}

#define DIVIDE_WIDE(T, divisor)        \
  PUT64((T)JOIN(x, y) / (T)(divisor)); \
  PUT64((T)JOIN(z, x) % (T)(divisor))

CASE(divide_wide_by_constant, "Division of 64 bits by a constant truncates toward zero.",
     .needs = {needs::int64()}) {
  DIVIDE_WIDE(ulong, 7);
  DIVIDE_WIDE(ulong, 10);
  DIVIDE_WIDE(ulong, 0xFFFFFFFF);
  DIVIDE_WIDE(ulong, 0x100000001);
  DIVIDE_WIDE(long, 3);
  DIVIDE_WIDE(long, -1000000007);
  DIVIDE_WIDE(long, 0x100000000);
  PUT64((long)(int)x / (long)(int)(y >> 1 | 1));
}

float special_float(uint choice) {
  union { uint bits; float value; } special;
  const uint magnitudes[] = {0, 0x3F800000, 0x7F800000, 0x7FC00000};
  special.bits = magnitudes[choice >> 1 & 3] | choice << 31;
  return special.value;
}

CASE(floating, "Without relaxed options, no rewriting may lose a NaN, a signed zero or a rounding.",
     .needs = {ieee_floats()}) {
  const float a = special_float(in[3]), b = special_float(in[4]);
#define BITS(value) ((value) != (value) ? 1 : as_uint(value))
  PUT(BITS(a < b ? a : b));
  PUT(BITS(a >= b ? a : b));
  PUT(BITS(a < 0.0f ? -a : a));
  PUT(BITS(a > 0.0f ? a : 0.0f));
  PUT(BITS(a + 0.0f));
  PUT(BITS(0.0f - a));
  PUT(BITS(a * 0.0f));
  PUT(BITS(a - a));
  PUT(BITS(-(a - b)));
  PUT(!(a < b));
  PUT(a < b || a > b);
  const float large = (float)(x & 0xFFFF) + 0x1p26f;
  PUT(as_uint(large - 0x1p26f));
  PUT((int)(float)(int)(y >> 2));
}
