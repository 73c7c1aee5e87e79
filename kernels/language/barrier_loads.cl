// A value that was loaded before a barrier, from memory that changes after it. A compiler that
// loads it again, in place of keeping it, gets the new value.

// `load` reads the array `memory`, of which each work-item writes one element.
#define KEEP(T, memory, load)             \
  memory[me] = (T)(in[3] & 63);           \
  SYNC();                                 \
  if (FORM(stored_back)) {                \
    const T kept = load;                  \
    SYNC();                               \
    memory[me] = kept;                    \
    SYNC();                               \
    PUT(memory[me]);                      \
  } else if (FORM(overwritten)) {         \
    const T kept = load;                  \
    SYNC();                               \
    memory[me] = (T)(64 + (y & 63));      \
    SYNC();                               \
    PUT(kept);                            \
    PUT(memory[MIRROR]);                  \
  } else {                                \
    T older = 0;                          \
    for (uint i = 0; i < turn % 6; ++i) { \
      const T kept = load;                \
      SYNC();                             \
      memory[me] = (T)(older + 1);        \
      SYNC();                             \
      PUT(kept);                          \
      older = kept;                       \
    }                                     \
  }

#define LOAD_RULE "A private variable keeps its value across a barrier, whatever its source does."

// Cases

CASE(local_variable, LOAD_RULE) {
  LOCAL int words[MAX_MEMBERS];
  KEEP(int, words, words[MIRROR])
}

CASE(local_argument, LOAD_RULE) {
  KEEP(uint, cells, cells[me])
}

CASE(global, LOAD_RULE) {
  KEEP(uint, group_data, group_data[MIRROR])
}

CASE(same_for_all, LOAD_RULE) {
  LOCAL uint words[MAX_MEMBERS];
  KEEP(uint, words, words[0] + words[v - 1])
}

uint load_in_call(local const uint *words, uint index) { return words[index] * 3 + 1; }

CASE(computed, LOAD_RULE) {
  KEEP(uint, cells, x & 1 ? load_in_call(cells, MIRROR) : cells[cells[me] % members])
}

CASE(narrow_and_float, LOAD_RULE) {
  LOCAL uchar bytes[MAX_MEMBERS];
  LOCAL float reals[MAX_MEMBERS];
  KEEP(uchar, bytes, bytes[MIRROR])
  KEEP(float, reals, reals[MIRROR])
}

CASE(long, LOAD_RULE, .needs = {needs::int64()}) {
  LOCAL ulong wide[MAX_MEMBERS];
  KEEP(ulong, wide, wide[MIRROR] * 0x100000001 >> 16 >> (x & 16))
}
