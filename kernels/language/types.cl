// Sizes and alignment of the built-in types, attributes that change them, and vector syntax that
// is the same for every element type.

#ifdef ON_DEVICE
// Through a volatile, so that the compiler cannot answer from what it assumes.
uint remainder_of(uintptr_t address, uint alignment) {
  volatile uintptr_t hidden = address;
  return hidden % alignment;
}
#endif

#define EXPECT_ALIGNED(variable, bytes) EXPECT(remainder_of((uintptr_t)&variable, bytes), 0)

// The single bytes give the compiler a chance to misplace what follows them.
#define MEASURE(T, lanes)                                                                \
  typedef struct { uchar byte; T value; } Padded_##T;                                    \
  uchar private_byte_##T;                                                                \
  T private_##T;                                                                         \
  LOCAL uchar local_byte_##T;                                                            \
  LOCAL T local_##T;                                                                     \
  PUT(sizeof(T));                                                                        \
  PUT(sizeof(Padded_##T));                                                               \
  EXPECT(vec_step(T) + 100 * vec_step(private_##T), 101 * lanes);                        \
  EXPECT(remainder_of((uintptr_t)&private_byte_##T + (uintptr_t)&local_byte_##T, 1), 0); \
  EXPECT_ALIGNED(private_##T, sizeof(T));                                                \
  EXPECT_ALIGNED(local_##T, sizeof(T))

#define MEASURE_ALL_WIDTHS(T) \
  MEASURE(T, 1);              \
  MEASURE(T##2, 2);           \
  MEASURE(T##3, 4);           \
  MEASURE(T##4, 4);           \
  MEASURE(T##8, 8);           \
  MEASURE(T##16, 16)

#define SIZE_RULE \
  "A type is as large as its lanes together, 3 counting as 4, and is aligned to its size."

// Cases

CASE(size_of_char, SIZE_RULE) {
  MEASURE_ALL_WIDTHS(char);
  MEASURE_ALL_WIDTHS(uchar);
}

CASE(size_of_short, SIZE_RULE) {
  MEASURE_ALL_WIDTHS(short);
  MEASURE_ALL_WIDTHS(ushort);
}

CASE(size_of_int_and_float, SIZE_RULE) {
  MEASURE_ALL_WIDTHS(int);
  MEASURE_ALL_WIDTHS(uint);
  MEASURE_ALL_WIDTHS(float);
}

CASE(size_of_long, SIZE_RULE, .needs = {needs::int64()}) {
  MEASURE_ALL_WIDTHS(long);
  MEASURE_ALL_WIDTHS(ulong);
}

CASE(size_of_half, SIZE_RULE, .needs = {needs::fp16()}) {
  MEASURE_ALL_WIDTHS(half);
}

CASE(size_of_double, SIZE_RULE, .needs = {needs::fp64()}) {
  MEASURE_ALL_WIDTHS(double);
}

CASE(other_scalars, "char is signed, bool holds 0 or 1, and intptr_t holds a pointer.") {
  EXPECT((char)x < 0, (x & 0x80) != 0);
  PUT(sizeof(unsigned char) + 10 * sizeof(unsigned short) + 100 * sizeof(unsigned int));
  PUT(sizeof(half));
  bool flags[3] = {(bool)(x & 0x100), (bool)(float)(y & 2), (bool)(z & 1 ? data : 0)};
  flags[x % 3] = z & 6;
  PUT(flags[0] + 2 * flags[1] + 4 * flags[2]);
  PUT((size_t)-1 > 0 && (uintptr_t)-1 > 0 && (ptrdiff_t)-1 < 0 && (intptr_t)-1 < 0);
  PUT(sizeof(sizeof(int)) == sizeof(size_t) && sizeof(data - data) == sizeof(ptrdiff_t));
  PUT(&data[x % 16] - &data[y % 16]);
  PUT(*(global const uint *)(global const void *)(uintptr_t)(global const void *)(in + z % 16));
  PUT(*(global const uint *)(global const void *)(intptr_t)(global const void *)(in + y % 16));
}

typedef struct { short parts[3]; } __attribute__((aligned(8))) AlignedStruct;
typedef struct { uchar byte; int pair[2] __attribute__((aligned(16))); uchar last; } AlignedField;
typedef int AlignedInt __attribute__((aligned(8)));
constant uchar aligned_constant[3] __attribute__((aligned(32))) = {1, 2, 3};

// A compiler may have a largest alignment, but that cannot be less than the size of an int16.
CASE(aligned, "The attribute aligned raises the alignment of a type, a field or a variable.") {
  LOCAL uchar local_byte;
  LOCAL uchar in_local[3] __attribute__((aligned(64)));
  uchar in_private[3] __attribute__((aligned(64)));
  AlignedStruct structs[2];
  AlignedField field;
  AlignedInt number;
  PUT(sizeof structs);
  PUT(sizeof field);
  PUT((uchar *)field.pair - &field.byte);
  EXPECT(remainder_of((uintptr_t)&local_byte, 1), 0);
  EXPECT_ALIGNED(in_local, 64);
  EXPECT_ALIGNED(in_private, 64);
  EXPECT_ALIGNED(aligned_constant, 32);
  EXPECT_ALIGNED(structs[1], 8);
  EXPECT_ALIGNED(field, 16);
  EXPECT_ALIGNED(number, 8);
}

typedef struct { uchar byte; uint word; } Loose;
typedef struct __attribute__((packed)) { uchar byte; uint word; short small; Loose loose; } Packed;
typedef struct { uchar byte; uint pair[2] __attribute__((packed)); ushort last; } PackedField;
enum __attribute__((packed)) Tiny { tiny_most = 200 };
enum __attribute__((packed)) Small { small_least = -200 };

CASE(packed, "The attribute packed removes padding, and the fields work at any address.") {
  LOCAL Packed in_local[MAX_MEMBERS];
  PUT(sizeof(Packed) + 100 * sizeof(PackedField));
  PUT(sizeof(enum Tiny) + 100 * sizeof(enum Small));
  global const Packed *source = (global const Packed *)in + 1 + x % 4;
  PUT(source->word);
  PUT(source->small);
  PUT(source->loose.word);
  PUT(((constant Packed *)table)[y % 8].word);
  PUT(((global const PackedField *)in)[2].pair[z & 1]);
  Packed own[2] = {source[0], source[1]};
  own[y & 1].word += z;
  in_local[me] = own[z & 1];
  in_local[me].small = (short)y;
  global Packed *target = (global Packed *)data + y % 4;
  target->word = in_local[me].word;
  target->small = in_local[me].small;
  target[1].loose.word = x;
}

CASE(endian, "Pointers with the attribute endian read the host's and the device's byte order.") {
  global const uint *by_host ATTRIBUTE(endian(host)) = (global const uint *)(uintptr_t)in;
  constant uint *by_device ATTRIBUTE(endian(device)) = table;
  PUT(by_host[x % 8]);
  PUT(by_device[y % 8]);
}

CASE(scalar_to_vector, "A scalar is converted to the element type and widened; true becomes -1.") {
#ifdef ON_DEVICE
  const bool flag = x & 1;
  const float4 assigned = (short)x;
  int8 changed = (int8)(y >> 2);
  changed += (uchar)z;
#endif
  EXPECT(((uchar4)true).w, 0xFF);
  EXPECT(((int2)flag).y, x & 1 ? -1 : 0);
  EXPECT(((short16)false).sf, 0);
  EXPECT(((int3)((short)x * 0.25f)).z, (short)x / 4);
  EXPECT(((uchar8)x).s7, x & 0xFF);
  EXPECT(as_uint(((float2)(uchar)y).y), as_uint((uchar)y));
  EXPECT((int)assigned.w, (short)x);
  EXPECT(changed.s6, (y >> 2) + (uchar)z);
  EXPECT(vec_step(changed++) + changed.s0, 8 + (y >> 2) + (uchar)z);
  EXPECT(vec_step(changed.s012) + 10 * vec_step(changed.lo.hi) + 100 * vec_step(changed.s5), 124);
  EXPECT(sizeof(changed.s012) + 100 * sizeof(changed.s012.hi), 816);
}

CASE(rgba, "r, g, b and a name the components x, y, z and w.", .dialect = c_3_0) {
#ifdef ON_DEVICE
  uint4 colour = (uint4)(x, y, z, u);
  const uchar3 narrow = convert_uchar3(colour.bgr);
  const float2 pair = convert_float2(narrow.rg);
#endif
  EXPECT(colour.r, x);
  EXPECT(colour.a, u);
  EXPECT(colour.abgr.y, z);
  EXPECT(colour.ggbb.lo.g, y);
  EXPECT(narrow.b, x & 0xFF);
  EXPECT(pair.g, y & 0xFF);
#ifdef ON_DEVICE
  colour.ar = colour.gb;
#endif
  EXPECT(colour.x, z);
  EXPECT(colour.w, y);
}
