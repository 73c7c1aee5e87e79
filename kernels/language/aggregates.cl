// Structs, unions, enums and arrays. Padding has no defined content, so a struct that has any is
// never copied whole into `data`.

typedef struct { schar a; uint b; short c; } Padded;
typedef struct { uchar bytes[3]; } Three;
typedef struct { ushort tag; Padded inner[2]; Three three; float real; } Nested;

Padded make_padded(uint seed) {
  Padded made = {(schar)seed, seed * 3, (short)(seed >> 9)};
  return made;
}

#define PUT_PADDED(padded) \
  PUT((padded).a);         \
  PUT((padded).b);         \
  PUT((padded).c)

#define OFFSET(object, member) ((uchar *)&(object).member - (uchar *)&(object))

// Cases

typedef struct { uchar a; short3 b; uchar c; float4 d; uchar2 e; int16 f; uchar g; } WithVectors;
typedef union { uchar bytes[5]; uint word; } OddUnion;

CASE(layout, "Members lie in order, each aligned as its type, and a size includes the padding.") {
  Nested nested;
  WithVectors vectors;
  Three grid[2][5];
  PUT(sizeof(Padded) + 100 * sizeof(Three));
  PUT(sizeof nested);
  PUT(OFFSET(nested, inner[1].c));
  PUT(OFFSET(nested, three));
  PUT(OFFSET(nested, real));
  PUT(sizeof vectors);
  PUT(OFFSET(vectors, b));
  PUT(OFFSET(vectors, c));
  PUT(OFFSET(vectors, d));
  PUT(OFFSET(vectors, e));
  PUT(OFFSET(vectors, f));
  PUT(OFFSET(vectors, g));
  PUT(sizeof(OddUnion));
  PUT(sizeof grid + 100 * sizeof grid[0]);
  PUT((uchar *)&grid[x & 1][y % 5] - (uchar *)grid);
  PUT_PADDED(((global const Nested *)in)[1 + x % 4].inner[y & 1]);
  PUT_PADDED(((constant Nested *)table)[z % 4].inner[x & 1]);
  PUT(((global const WithVectors *)in)[x & 1].g);
  EXPECT(((global const WithVectors *)in)[1].f.sb, in[48 + 16 + 11]);
  global Nested *target = (global Nested *)data + y % 4;
  target->inner[z & 1].a = (schar)x;
  target->three.bytes[x % 3] = (uchar)z;
}

typedef struct { uint words[21]; } Large;

CASE(copy, "Assignment copies every member of a struct, between any two address spaces.") {
  LOCAL Nested in_local[MAX_MEMBERS][2];
  Nested own = ((global const Nested *)in)[1 + x % 4];
  in_local[me][0] = own;
  in_local[me][1] = ((constant Nested *)table)[y % 4];
  own.inner[0] = own.inner[z & 1];
  in_local[me][0].inner[1] = in_local[me][x & 1].inner[0];
  const Nested chosen = y & 1 ? own : in_local[me][z >> 1 & 1];
  own.tag = 0;
  PUT(chosen.tag);
  PUT_PADDED(chosen.inner[0]);
  PUT_PADDED(chosen.inner[1]);
  global Three *threes = (global Three *)data;
  threes[x % 4] = threes[4 + y % 4] = chosen.three;
  threes[8 + z % 4] = in_local[me][1].three;
  global Large *large = (global Large *)data + 1;
  const Large saved = large[0];
  large[0] = large[x & 1];
  large[1] = saved;
  large[2] = *(constant Large *)table;
}

typedef struct { float a, b; } TwoFloats;
typedef struct { uchar only; } OneByte;
typedef struct { uint words[12]; } Twelve;
TwoFloats swap_floats(TwoFloats pair) {
  const TwoFloats swapped = {pair.b, pair.a};
  return swapped;
}
OneByte next_byte(OneByte byte) {
  ++byte.only;
  return byte;
}
Three rotate_three(Three three) {
  const Three rotated = {{three.bytes[1], three.bytes[2], three.bytes[0]}};
  return rotated;
}
Padded pick(Padded first, Padded second, uint which) {
  if (which & 1) return first;
  second.b += first.c;
  return second;
}
// The result may be built where the argument lies only if nothing can tell.
Twelve reversed(const Twelve *source) {
  Twelve result;
  for (uint i = 0; i < 12; ++i) result.words[i] = source->words[11 - i];
  return result;
}
uint spoil(Twelve copy, uint index) {
  copy.words[index] = 0;
  return copy.words[0] + copy.words[11];
}

CASE(call, "Structs of every size are passed and returned by value.") {
  const TwoFloats pair = {(float)(x & 0xFF), (float)(y & 0xFF)};
  const OneByte byte = {(uchar)z};
  PUT(swap_floats(pair).a + 256 * swap_floats(pair).b);
  PUT(next_byte(next_byte(byte)).only);
  *(global Three *)data = rotate_three(*(global const Three *)in);
  Padded padded = make_padded(x);
  padded = pick(make_padded(y), padded, z);
  PUT_PADDED(padded);
  Twelve twelve = *(global const Twelve *)in;
  twelve = reversed(&twelve);
  PUT(spoil(twelve, x % 12));
  *(global Twelve *)(data + 4) = twelve;
}

#ifdef ON_DEVICE
typedef struct { uchar tag; float3 position; short2 pairs[2]; uint8 wide; } Particle;
Particle moved(Particle particle, uint which) {
  particle.position.zx += (float2)(1.0f, 2.0f);
  particle.pairs[which].y = -5;
  particle.wide.odd = particle.wide.even;
  return particle;
}
#endif

CASE(vector_members, "Vectors within structs are initialised, copied and swizzled as others are.") {
#ifdef ON_DEVICE
  local Particle in_local[MAX_MEMBERS];
  const Particle first = {7, (float3)(x & 255, 2.0f, y & 255), {(short2)(1, 2)}, vload8(0, in)};
  in_local[me] = moved(first, z & 1);
  const Particle second = in_local[me];
#endif
  EXPECT(second.tag, 7);
  EXPECT(second.position.x, (x & 255) + 2);
  EXPECT(second.position.z, (y & 255) + 1);
  EXPECT(second.pairs[0].y, z & 1 ? 2 : -5);
  EXPECT(second.pairs[1].x, 0);
  EXPECT(second.wide.s7, in[6]);
  EXPECT(first.wide.s7, in[7]);
}

CASE(initialiser, "What an initialiser leaves out is zero, each time that it is reached.") {
  for (uint i = 0; i < 2; ++i) {
    Nested partial = {(ushort)x, {{1, y}}};
    uint mostly_zero[24] = {z, 5};
    uint unsized[] = {3, 1, 4, 1, 5, 9, 2};
    PUT(partial.tag);
    PUT_PADDED(partial.inner[in[4] & 1]);
    PUT(partial.three.bytes[x % 3] + as_uint(partial.real));
    PUT(mostly_zero[y % 24]);
    PUT(unsized[z % 7] + sizeof unsized);
    partial.inner[in[4] & 1] = make_padded(u);
    mostly_zero[y % 24] = u;
    unsized[z % 7] = u;
  }
}

CASE(designator, "Designators and compound literals set what they name, and zero the rest.") {
#ifdef ON_DEVICE
  const Nested named = {.real = 2.0f, .inner[1] = {.c = -3, .b = x}, .inner[0].a = 4, y};
  const uint sparse[] = {[5] = x, y, [1] = z};
  const Padded flat[2] = {1, x, 2, 3, y};
  const union { uchar byte; uint word; } second = {.word = z};
  private uint *literal = (private uint[3]){x, y};
  literal[z % 3] += 1;
#endif
  EXPECT(named.tag, 0);
  EXPECT(named.inner[z & 1].b, z & 1 ? x : y);
  EXPECT(named.inner[z & 1].c, z & 1 ? -3 : 0);
  EXPECT(named.real, 2);
  EXPECT(sizeof sparse, 28);
  EXPECT(sparse[me % 7], me % 7 == 5 ? x : me % 7 == 6 ? y : me % 7 == 1 ? z : 0);
  EXPECT(flat[1].b + flat[1].c, y);
  EXPECT(second.word, z);
  EXPECT(literal[1] + 2 * literal[2], y + z % 3);
  EXPECT(((Padded){.b = y}).b, y);
}

typedef union { uint word; float real; short halves[2]; uchar bytes[4]; Three three; } Pun;
typedef union { Padded padded; uint words[3]; } Overlay;
Overlay pass_on(Overlay overlay) { return overlay; }

CASE(union, "A union's members share their bytes, and a copy has them all.") {
  LOCAL Pun in_local[MAX_MEMBERS];
  Pun own = {x};
  own.bytes[y & 3] = (uchar)z;
  PUT(own.word);
  PUT(own.halves[z & 1]);
  own.real = (float)(short)y;
  PUT(own.word);
  in_local[me] = own;
  in_local[me].halves[x & 1] = (short)z;
  PUT(in_local[me].three.bytes[y % 3]);
  global Pun *in_global = (global Pun *)data;
  in_global[0] = in_local[me];
  in_global[1].word = x;
  in_global[1].halves[1] = (short)y;
  PUT(in_global[1].word);
  PUT(((constant Pun *)table)[z % 8].halves[1]);
  // These words lie where the other member has padding.
  Overlay overlay;
  for (uint i = 0; i < 3; ++i) overlay.words[i] = in[4 + i];
  const Overlay copy = pass_on(overlay);
  PUT(copy.words[0]);
  PUT(copy.words[2]);
  PUT(copy.padded.c);
#ifdef ON_DEVICE
  union { uint4 vector; ushort8 narrow; uint words[4]; } lanes = {(uint4)(x, y, z, u)};
  lanes.words[me & 3] = in[me & 3];
#endif
  EXPECT(lanes.narrow.s3, y >> 16);
  EXPECT(lanes.vector.w, (me & 3) == 3 ? in[3] : u);
}

typedef enum { lowest = INT_MIN, below = -2, next, zero, gap = 70000, after, alias = next } Mark;

CASE(enum, "Enumerators count on from the last one, and an enum holds any of them in any space.") {
  LOCAL Mark in_local[MAX_MEMBERS];
  const Mark marks[] = {lowest, below, next, zero, gap, after, alias};
  in_local[me] = marks[x % 7];
  PUT(in_local[me]);
  PUT(marks[y % 7] < zero);
  switch (in_local[me]) {
    case lowest: PUT(1); break;
    case alias: PUT(2); break;
    case after: PUT(3); break;
    default: PUT(4);
  }
}

typedef struct Link {
  struct Link *next;
  global const uint *in_global;
  local uint *in_local;
  constant uint *in_constant;
} Link;
uint corner(global const uint rows[][4], uint row) { return rows[row][3]; }

CASE(pointers, "Structs and arrays hold pointers to any space, and arrays decay to pointers.") {
  Link links[3];
  for (uint i = 0; i < 3; ++i) {
    cells[4 * me + i] = in[8 + i];
    const Link link = {&links[in[i] % 3], in + i, cells + 4 * me + i, table + i};
    links[i] = link;
  }
  const Link *walker = links;
  for (uint i = 0; i < z % 4; ++i) walker = walker->next;
  PUT(walker - links);
  PUT(*walker->in_global);
  PUT(*walker->in_local);
  PUT(walker->in_constant[1]);
  PUT(corner((global const uint(*)[4])in, y % 5));
  global const uint *middle = in + 32;
  PUT(middle[(schar)x / 4]);
  PUT((x % 8)[middle]);
}
