// The address spaces, and the variables that outlive a work-item. A device may count each constant
// variable against its 8 constant arguments, so the file has few.

// Cases

#ifdef ON_DEVICE
void add_one_of_each(__private uint *a, __global const uint *b, __local uint *c,
                     __constant uint *d) {
  *a += *b + *c + *d;
}
#endif

CASE(named, "A pointer to a named space can be chosen, compared and cast at run time.") {
  LOCAL uint first[MAX_MEMBERS];
  LOCAL uint second[MAX_MEMBERS];
  first[me] = second[me] = cells[me] = 0;
  local uint *chosen = x % 3 == 0 ? first : x % 3 == 1 ? second : cells;
  chosen[me] = y;
  PUT(first[me] + 2 * second[me] + 3 * cells[me]);
  PUT(chosen == first);
  PUT(((local uchar *)(local void *)(chosen + me))[z & 3]);
  global const uint *source = y & 1 ? in : data;
  PUT(source[z % 8]);
  // Local and constant memory may well start at address 0.
  local uint *no_local = z & 1 ? chosen : 0;
  constant uint *no_constant = z & 2 ? table : 0;
  PUT(!no_local + 2 * (no_constant == 0));
#ifdef ON_DEVICE
  private uint sum = x;
  add_one_of_each(&sum, in + 1, chosen + me, table);
#endif
  EXPECT(sum, x + 2 * y + table[0]);
}

typedef struct { schar small; uint words[3]; float real; ushort rest[2]; } Entry;
constant Entry entries[3] = {{-1, {2, 3, 4}, 0.5f, {5, 6}}, {7, {0x80000000}}, {-128, {0}, -8.0f}};
constant short squares[2][4] = {{0, 1, 4, 9}, {-16, -25}};

CASE(constant_data, "Constant variables hold their initialisers, and zero where those end.") {
  constant uchar in_kernel[5] = {200, 3, 255, 0, 17};
  constant Entry *entry = &entries[x % 3];
  PUT(entry->small);
  PUT(entry->words[y % 3]);
  PUT(as_uint(entry->real));
  PUT(entry->rest[z & 1]);
  const Entry copy = entries[turn % 3];
  PUT(copy.words[z % 3] + copy.rest[1]);
  PUT(squares[x & 1][y & 3] + squares[1][1]);
  PUT(in_kernel[z % 5]);
  constant uchar *either = x & 1 ? in_kernel : (constant uchar *)table;
  PUT(either[y % 5]);
}

#ifdef ON_DEVICE
constant struct { uchar byte; int3 threes[2]; float4 same; uchar8 parts; } vectors = {
    1, {(int3)(2, 3, 4), (int3)(5, 6, 7)}, (float4)(8.0f),
    (uchar8)((uchar3)(1, 2, 3), (uchar)4, (uchar4)(5))};
#endif

CASE(constant_vectors, "Vector literals initialise constant variables.") {
  EXPECT(vectors.threes[x & 1].z, 4 + 3 * (x & 1));
  EXPECT(vectors.same.w, 8);
  EXPECT(vectors.parts.s3, 4);
  EXPECT(((constant uchar *)&vectors.parts)[y & 7], (y & 7) < 4 ? (y & 7) + 1 : 5);
}

constant uint primes[] = {2, 3, 5, 7, 11};
constant uint *constant places[] = {&primes[3], primes, primes + 1};

CASE(constant_pointers, "The address of a constant variable can initialise another one.",
     .has_own_program = true) {
  PUT(places[x % 3][y & 1]);
  PUT(places[z % 3] - primes);
}

uint length_of(constant char *text) {
  uint length = 0;
  while (text[length] != 0) ++length;
  return length;
}

CASE(string, "A string literal is a constant array of its characters and a zero.") {
  constant char *text = x & 1 ? "two " "parts" : "\t\"\\\x41\101\0hidden";
  PUT(length_of(text));
  PUT(text[y % 10]);
  PUT("0123456789abcdef"[z & 15]);
  PUT(sizeof "four" + 10 * sizeof "");
  char own[8] = "abc";
  own[y & 3] = 'z';
  PUT(own[z & 7]);
}

CASE(function_name, "__func__ holds the name of its function.", .dialect = c_1_2) {
  EXPECT(sizeof __func__, sizeof "space_function_name");
  EXPECT(__func__[x % 20], "space_function_name"[x % 20]);
}

#ifdef ON_DEVICE
uint cube_of(uint index) {
  static constant uint cubes[] = {0, 1, 8, 27};
  return cubes[index];
}
#endif

CASE(static_constant, "A function may have static constant variables.", .dialect = c_2_0) {
  EXPECT(cube_of(x & 3), (x & 3) * (x & 3) * (x & 3));
}

uint exchange(uint *place, uint value) {
  const uint old = *place;
  *place = value;
  return old;
}
typedef struct { uchar byte; short small; uint word; } Mixed;
void copy_mixed(Mixed *to, const Mixed *from) { *to = *from; }

CASE(generic_access, "A generic pointer reaches the space that it was given, known or not.",
     .dialect = with_generic_space) {
  LOCAL Mixed shared_mixed[MAX_MEMBERS];
  uint own = 1;
  cells[me] = 2;
  PUT(exchange(&own, x) + exchange(cells + me, y) + exchange(data, z));
  uint *places[] = {&own, cells + me, data};
  PUT(exchange(places[x % 3], u));
  uint *walker = places[turn % 3];
  for (uint i = 0; i < y % 4; ++i) {
    *walker += i + 1;
    walker = places[in[4 + i] % 3];
  }
  ((uchar *)walker)[z & 3] = 0x5A;
  PUT(own);
  PUT(cells[me]);
  Mixed own_mixed = {1, -2, 3};
  shared_mixed[me] = own_mixed;
  Mixed *target = z & 1 ? &own_mixed : (Mixed *)&shared_mixed[me];
  copy_mixed(target, (global const Mixed *)in + 2);
  PUT(own_mixed.small + own_mixed.word);
  PUT(shared_mixed[me].small + shared_mixed[me].word);
}

CASE(generic_cast, "A pointer that is cast to the generic space and back is the same pointer.",
     .dialect = with_generic_space) {
  uint own[4] = {x, y, z, u};
  cells[me] = y;
  uint *places[] = {own + (y & 3), cells + me, data + (y & 3)};
  uint *place = places[x % 3];
  if (x % 3 == 0) EXPECT(*(private uint *)place, own[y & 3]);
  if (x % 3 == 1) PUT((local uint *)place - cells);
  if (x % 3 == 2) PUT(*(global uint *)place);
  if (x % 3 == 2) PUT(place >= data + 2);
  if (x % 3 == 1) PUT(place == cells + me);
  PUT(*(uint *)(void *)(uintptr_t)(void *)place);
  // A null pointer stays null in each direction.
  local uint *maybe_local = z & 1 ? cells : 0;
  global uint *maybe_global = z & 2 ? data : 0;
  uint *from_local = maybe_local;
  uint *from_global = maybe_global;
  PUT(from_local == 0);
  PUT(from_global == 0);
  PUT((local uint *)from_local == 0);
}

CASE(to_own_space, "to_global, to_local and to_private give a pointer in the space that it has.",
     .dialect = with_generic_space) {
  uint own = y;
  cells[me] = z;
  uint *places[] = {data, cells + me, &own};
  uint *place = places[x % 3];
  const uint *read_only_place = place;
  if (x % 3 == 0) EXPECT(to_global(place) == data && *to_global(read_only_place) == *data, true);
  if (x % 3 == 1) EXPECT(to_local(place) == cells + me && *to_local(read_only_place) == z, true);
  if (x % 3 == 2) EXPECT(to_private(place) == &own && *to_private(read_only_place) == y, true);
  EXPECT(to_global(places[0]) == data, true);
  EXPECT(to_local(places[1]) == cells + me, true);
  EXPECT(*to_private(places[2]), y);
}

CASE(get_fence, "get_fence gives valid flags, with which a barrier shares what the pointer wrote.",
     .dialect = with_generic_space) {
  uint own = 0;
  uint *shared = turn & 1 ? (uint *)cells : (uint *)group_data;
  shared[me] = x;
#ifdef ON_DEVICE
  const uint valid = CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE;
  barrier(get_fence(shared));
#else
  barrier(0);
#endif
  PUT(shared[MIRROR]);
  EXPECT((get_fence(shared) | get_fence((const uint *)&own)) & ~valid, 0);
}
