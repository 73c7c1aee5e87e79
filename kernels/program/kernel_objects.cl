// Each name begins another or differs from it only in case, so an inexact search shows.
int not_a_kernel(int x) { return x + 1; }

kernel void mark_twice(global int *out) { out[0] = not_a_kernel(1); }
kernel void mark(global int *out) { out[0] = 1; }
kernel void Mark(global int *out) { out[0] = 3; }

kernel void without_arguments(void) {}

typedef struct {
  int first;
  int middle[6];
  int last;
} Record;

kernel void combine(global int *out, constant int *table, local int *scratch, int number,
                    Record record) {
  scratch[0] = number;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = table[0];
  out[1] = scratch[0];
  out[2] = record.first;
  out[3] = record.last;
}

// Every byte of the array may be read by another work-item, so no compiler can do without it.
kernel void use_local_memory(global int *data, local int *first, local int *second) {
  local int declared[128];
  size_t me = get_local_id(0);
  for (size_t i = me; i < 128; i += get_local_size(0)) declared[i] = data[i];
  first[me] = data[me + 1];
  second[me] = data[me + 2];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  data[me] = declared[data[me] & 127] + first[0] + second[0];
}

kernel void group_size(global int *out) { out[get_global_id(0)] = get_local_size(0); }
