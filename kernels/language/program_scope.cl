// Variables of many types at program scope, and kernels that read and write them.

typedef struct { uchar byte; uint words[3]; short3 vector; } Record;

global char small = -3;
uchar inferred = 200;
static global float real = 1.5f;
global uint3 vectors[2] = {(uint3)(1, 2, 3), (uint3)(4, 5, 6)};
global Record records[2] = {{1}, {.words[1] = 9}};
global uint tens[3] = {10, 20, 30};
global uint *global into_tens = &tens[1];
constant char *global text = "hi";

global uchar zero_byte;
global uint zero_words[1000];
static Record zero_record;
global uint *global zero_pointer;

kernel void read_initialised(global uint *out, uint one) {
  extern global uint defined_later;
  *out++ = small;
  *out++ = inferred;
  *out++ = as_uint(real);
  *out++ = vectors[one].z;
  *out++ = records[one].words[2];
  *out++ = records[one].words[one];
  *out++ = records[one].vector.z;
  *out++ = *into_tens;
  *out++ = text[one];
  *out++ = defined_later;
}

global uint defined_later = 1;

kernel void read_zeros(global uint *out, uint bits) {
  for (uint i = 0; i < 1000; ++i) bits |= zero_words[i];
  *out++ = bits;
  *out++ = zero_byte;
  *out++ = zero_record.words[2] | zero_record.vector.y;
  *out++ = zero_pointer != NULL;
}

kernel void write_all(global uint *out, uint value) {
  inferred = value;
  vectors[value & 1].zx = (uint2)(value + 1, 0);
  records[0].words[2] = value + 2;
  zero_record = records[0];
  zero_words[999] = value + 3;
  zero_pointer = &zero_words[999];
  into_tens = tens + 2 * (value & 1);
  *out = 0;
}

kernel void read_written(global uint *out, uint value) {
  *out++ = inferred;
  *out++ = vectors[value & 1].z;
  *out++ = zero_record.words[2];
  *out++ = *zero_pointer;
  *out++ = *into_tens;
}

uint next_call(void) {
  static global uint count = 100;
  return count++;
}

kernel void count_calls(global uint *out, uint step) {
  out[0] = next_call();
  out[1] = next_call();
  if (step != 0) {
    static uint count;
    out[2] = count += step;
  }
}

global uint slots[48];
global uint next_ticket;

kernel void exchange_slots(global uint *values, global uint *tickets) {
  const size_t id = get_global_id(0);
  const uint old = slots[id];
  slots[id] = values[id];
  values[id] = old;
  tickets[id] = atomic_inc(&next_ticket);
}
