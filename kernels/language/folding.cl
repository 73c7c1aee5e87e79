// Literals and constant expressions, which the compiler evaluates in place of the device.

// Cases

CASE(integer_literal, "An integer or character literal has the value and type that C99 gives it.") {
  PUT(0777 + 0xaBc + 0X10 + 10u + 10U);
  PUT(017);
  PUT(037777777777);
  PUT(-1 < 020000000000);
  PUT(-1 < 0x7FFFFFFF);
  PUT(-1 < 0x80000000);
  PUT(-1 < 1u);
  PUT(0xFFFFFFFF >> 31);
  PUT(sizeof(0xFFFFFFFF));
  PUT('a' + '\n' + '\0' + '\\' + '\'' + '\101' + '\x7F');
  PUT('\a' | '\b' << 4 | '\f' << 8 | '\r' << 12 | '\t' << 16 | '\v' << 20);
  EXPECT('\xFF', -1);
  EXPECT(sizeof('a'), 4);
  EXPECT(sizeof(1 < 2), 4);
  PUT(true + true + false);
}

CASE(wide_literal, "Literals and constant expressions of type long have 64 bits.",
     .needs = {needs::int64()}) {
  PUT(sizeof(1L) + 16 * sizeof(2147483648) + 256 * sizeof(0x100000000));
  PUT(-1 < 2147483648);
  PUT(-1L < 1u);
  PUT(-1 < 1UL);
  PUT64(18446744073709551615UL / 10);
  PUT64(-9223372036854775807L - 1);
  PUT64(0xFFFFFFFF + 1);
  PUT64(0xFFFFFFFFL + 1);
  PUT64(1L << 40);
  PUT64((ulong)-2);
  PUT64(x + 0x1FFFFFFFF);
  PUT64(x * 0xFFFFFFFF80000000);
  PUT64(((ulong)y << 32 | x) & 0x80000000);
  PUT64(SHIFT_LEFT(1UL, 65));
}

enum { seven = 7, minus_two = -2, folded_in_enum = -seven / 2 * 10 + seven % minus_two };

CASE(integer, "A constant expression has the value that it would have at run time.") {
  PUT(folded_in_enum);
  PUT(-7 % 3);
  PUT(7 / -2);
  PUT(-7 / 2u);
  PUT(-8 >> 1);
  PUT(0u - 1 + 3);
  PUT((uchar)200 + (uchar)100);
  PUT((uchar)300);
  PUT(~(uchar)1);
  PUT((short)0x7FFF * (short)-2);
  PUT((bool)256 + (bool)0.25f);
  PUT(1 ? -1 : 0u);
  PUT((3 & 6) + (3 | 4) * (5 ^ 1) - !7 + (2 && 4) + (0 || 8));
  PUT(SHIFT_LEFT(1u, 33));
  PUT(SHIFT_RIGHT(0x80000000, 63));
  PUT(SHIFT_RIGHT(-64, 34));
  const uint count = 35;
  PUT(SHIFT_LEFT(x, count));
  EXPECT((uchar)1 << 9, 512);
  uchar sized[(seven << 1) % 5 + sizeof(short)];
  PUT(sizeof sized);
  // One constant operand is enough for an identity to apply.
  PUT((x & 0) + (x | 0) + (y ^ y) + y * 1 + z / 1 + z % 1);
  PUT(x + 1 > x);
  PUT(x * 2 / 2);
  PUT((int)(x << 4) >> 4 == (int)x);
}

CASE(float, "Floating literals and exact constant expressions have their IEEE 754 values.",
     .needs = {ieee_floats()}) {
  PUT(as_uint(1.5f));
  PUT(as_uint(.5e1F));
  PUT(as_uint(625.E-4f));
  PUT(as_uint(0x1.fffffep127f));
  PUT(as_uint(0x.8p-125f));
  PUT(as_uint(-0.0f));
  PUT(as_uint(0.0f * -1.0f));
  PUT(as_uint(-0.0f + 0.0f));
  PUT(as_uint(1.5f * 2.5f - 0.25f));
  PUT(as_uint((float)16777217));
  PUT(as_uint((float)16777219));
  PUT(as_uint((float)0xFFFFFFFF));
  PUT((int)-2.75f);
  PUT((uint)3000000000.0f);
  PUT(0.0f == -0.0f);
  PUT(sizeof(1.0f + 1));
  EXPECT(NAN == NAN, 0);
  EXPECT(NAN != NAN, 1);
  EXPECT((bool)NAN, 1);
  EXPECT(as_uint(-INFINITY + 1.0f), 0xFF800000);
}

CASE(float_logic, "A floating constant counts as true unless it equals zero.", .dialect = c_1_2,
     .needs = {ieee_floats()}) {
  PUT(!0.25f);
  PUT(!-0.0f);
  PUT(0.25f && 0x1p40f);
  PUT(-0.0f || 0.0f);
  EXPECT(!NAN, 0);
  EXPECT(NAN && INFINITY, 1);
}

CASE(double, "Where the device has doubles, a floating literal without a suffix is one.",
     .needs = {needs::fp64(), needs::int64()}) {
  PUT(sizeof(1.0) + 16 * sizeof(1.0f + 1.0));
  PUT64(as_ulong(0x1.0000000000001p0));
  PUT64(as_ulong(0x1p-1074));
  PUT64(as_ulong(16777217.0 * 3));
  PUT64(as_ulong((double)0xFFFFFFFFFFFFFFFF));
  PUT64((long)-0x1.8p62);
  PUT(as_uint((float)0x1.000003p0));
  PUT64(as_ulong((x & 0xFFFF) + 0x1p40));
}

CASE(half, "A floating literal with the suffix h is a half.", .needs = {needs::fp16()}) {
  EXPECT(sizeof(1.0h), 2);
  EXPECT(as_ushort(1.5h), 0x3E00);
  EXPECT(as_ushort(-0.0h), 0x8000);
  EXPECT(as_ushort(0x1.ffcp15h), 0x7BFF);
  EXPECT(as_ushort((half)(1.5h * 2.0h)), 0x4200);
}

CASE(vector, "Operators on constant vectors follow the rules for vectors, not those for scalars.",
     .dialect = c_1_2) {
  EXPECT(((int2)(1, 5) < (int2)(2, 3)).x, -1);
  EXPECT(((float2)(1.0f, 5.0f) == 5.0f).y, -1);
  EXPECT((!(int2)(0, 3)).x, -1);
  EXPECT(((int2)(4, 0) && (int2)(2, 1)).x, -1);
  EXPECT(((int2)(1, -2) ? (int2)(10, 20) : (int2)(30, 40)).x, 30);
  EXPECT(((int2)(1, -2) ? (int2)(10, 20) : (int2)(30, 40)).y, 20);
  EXPECT(((uchar2)(200) + (uchar2)(100)).y, 44);
  EXPECT(((uchar2)(1) << (uchar2)(9)).x, 2);
  EXPECT(((short4)(-64) >> (short4)(18)).w, -16);
  EXPECT(((int3)(-7, 7, 9) / 2).x, -3);
  EXPECT(((int8)((int3)(1, 2, 3), 4, (int4)(5, 6, 7, 8))).hi.odd.y, 8);
#ifdef ON_DEVICE
  // These must build, but their values are the implementation's choice.
  volatile uint joined = as_uint((uchar4)(1, 2, 3, 4));
  volatile short high = as_short2(0x8001FFFE).y;
#endif
}

CASE(built_in, "A built-in function gives the same for constant arguments as for any others.") {
  EXPECT(rotate(0x80000001u, 33u), 3);
  EXPECT(clz(0u), 32);
  EXPECT(clz((uchar)1), 7);
  EXPECT(abs(INT_MIN), 0x80000000);
  EXPECT(abs_diff(INT_MIN, INT_MAX), UINT_MAX);
  EXPECT(add_sat((char)100, (char)100), 127);
  EXPECT(hadd(UINT_MAX, UINT_MAX), UINT_MAX);
  EXPECT(mul_hi(-2, 3), -1);
  EXPECT(upsample((short)-1, (ushort)2), 0xFFFF0002);
  EXPECT(select(1, 2, 1), 2);
  EXPECT(select((int2)(1), (int2)(2), (int2)(1)).x, 1);
  EXPECT(convert_uchar_sat(-3.0f), 0);
  EXPECT(convert_int_sat(0x1p40f), INT_MAX);
  EXPECT(convert_int_rte(2.5f), 2);
  EXPECT(convert_int_rtn(-0.5f), -1);
  EXPECT(as_uint(convert_float_rtp(16777217)), 0x4B800001);
  EXPECT(round(2.5f), 3);
  EXPECT(rint(2.5f), 2);
  EXPECT(fmod(7.0f, 4.0f), 3);
  EXPECT(ldexp(3.0f, 4), 48);
}
