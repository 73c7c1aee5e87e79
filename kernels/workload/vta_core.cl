// An interpreter for the instruction set of the Versatile Tensor Accelerator, as one work-item.
// docs/workloads.md describes it. The host refuses invalid programs, so nothing is checked here.

#define LANES 16

enum Opcode { LOAD, STORE, GEMM, FINISH, ALU };
enum MemoryType { UOP, WGT, INP, ACC, OUT, ACC8 };
enum AluOp { ALU_MIN, ALU_MAX, ALU_ADD, ALU_SHR, ALU_MUL };

static uint field(ulong word, int lowest, int width) {
  return (uint)((word >> lowest) & ((1UL << width) - 1));
}

// LOAD and STORE

typedef struct {
  uint sram, dram, y_size, x_size, stride;
} Transfer;

static Transfer transfer_of(ulong word0, ulong word1) {
  const Transfer transfer = {field(word0, 10, 16), field(word0, 26, 32), field(word1, 0, 16),
                             field(word1, 16, 16), field(word1, 32, 16)};
  return transfer;
}

// Copies rows of elements of `size` values each. `width` is the distance of rows in the SRAM.
#define COPY_ROWS(to, from, transfer, width, size)                                             \
  for (uint y = 0; y < transfer.y_size; ++y) {                                                 \
    for (uint i = 0; i < transfer.x_size * (size); ++i) {                                      \
      to[(transfer.sram + y * (width)) * (size) + i] =                                         \
          from[(transfer.dram + y * transfer.stride) * (size) + i];                            \
    }                                                                                          \
  }

static void load_inputs(Transfer transfer, ulong word1, global const char *inputs, local char *inp) {
  const uint top = field(word1, 48, 4);
  const uint left = field(word1, 56, 4);
  const uint height = top + transfer.y_size + field(word1, 52, 4);
  const uint width = left + transfer.x_size + field(word1, 60, 4);
  for (uint i = 0; i < width * height * LANES; ++i) inp[transfer.sram * LANES + i] = 0;
  transfer.sram += top * width + left;
  COPY_ROWS(inp, inputs, transfer, width, LANES)
}

static void store(Transfer transfer, local const int *acc, global char *outputs) {
  for (uint y = 0; y < transfer.y_size; ++y) {
    for (uint i = 0; i < transfer.x_size * LANES; ++i) {
      const uchar low_byte = (uchar)acc[(transfer.sram + y * transfer.x_size) * LANES + i];
      outputs[(transfer.dram + y * transfer.stride) * LANES + i] = as_char(low_byte);
    }
  }
}

// GEMM and ALU

typedef struct {
  uint uop_begin, uop_end, iter_out, iter_in, dst_out, dst_in, src_out, src_in;
} Loops;

static Loops loops_of(ulong word0, ulong word1) {
  Loops loops = {field(word0, 8, 13), field(word0, 21, 14), field(word0, 35, 14),
                 field(word0, 49, 14), field(word1, 0, 11), field(word1, 11, 11),
                 field(word1, 22, 11), field(word1, 33, 11)};
  if (loops.uop_end <= loops.uop_begin) loops.iter_out = 0;
  return loops;
}

static void multiply_add(local int *sums, local const char *inputs, local const char *weights) {
  for (int j = 0; j < LANES; ++j) {
    int product = 0;
    for (int k = 0; k < LANES; ++k) product += inputs[k] * weights[j * LANES + k];
    sums[j] = as_int(as_uint(sums[j]) + as_uint(product));
  }
}

static void gemm(ulong word0, ulong word1, local const uint *uop, local const char *wgt,
                 local const char *inp, local int *acc) {
  const Loops loops = loops_of(word0, word1);
  const bool reset = field(word0, 7, 1);
  for (uint o = 0; o < loops.iter_out; ++o) {
    for (uint i = 0; i < loops.iter_in; ++i) {
      for (uint u = loops.uop_begin; u < loops.uop_end; ++u) {
        const uint d = field(uop[u], 0, 11) + o * loops.dst_out + i * loops.dst_in;
        const uint s = field(uop[u], 11, 11) + o * loops.src_out + i * loops.src_in;
        const uint w = field(uop[u], 22, 10) + o * field(word1, 44, 10) + i * field(word1, 54, 10);
        if (reset) {
          for (int j = 0; j < LANES; ++j) acc[d * LANES + j] = 0;
        } else {
          multiply_add(acc + d * LANES, inp + s * LANES, wgt + w * LANES * LANES);
        }
      }
    }
  }
}

// Signed overflow is undefined, so whatever may wrap is computed unsigned.
static int apply(uint op, int a, int b) {
  if (op == ALU_MIN) return min(a, b);
  if (op == ALU_MAX) return max(a, b);
  if (op == ALU_ADD) return as_int(as_uint(a) + as_uint(b));
  if (op == ALU_MUL) return as_int(as_uint(a) * as_uint(b));
  return b >= 0 ? a >> (b & 31) : as_int(as_uint(a) << (-as_uint(b) & 31));
}

static void alu(ulong word0, ulong word1, local const uint *uop, local int *acc) {
  const Loops loops = loops_of(word0, word1);
  // Oclgrind 21.10, which checks this kernel, misreads a switch that is narrowed to three bits.
  const volatile uint op = field(word1, 44, 3);
  const bool use_imm = field(word1, 47, 1);
  const int imm = as_short((ushort)field(word1, 48, 16));
  for (uint o = 0; o < loops.iter_out; ++o) {
    for (uint i = 0; i < loops.iter_in; ++i) {
      for (uint u = loops.uop_begin; u < loops.uop_end; ++u) {
        const uint d = field(uop[u], 0, 11) + o * loops.dst_out + i * loops.dst_in;
        const uint s = field(uop[u], 11, 11) + o * loops.src_out + i * loops.src_in;
        for (int j = 0; j < LANES; ++j) {
          acc[d * LANES + j] = apply(op, acc[d * LANES + j], use_imm ? imm : acc[s * LANES + j]);
        }
      }
    }
  }
}

// The six pointers are one buffer, so none of them is restrict.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void vta_core(uint insn_count, uint insn_offset, global const ulong *insns,
                     global const uint *uops, global const int *biases, global const char *inputs,
                     global const char *weights, global char *outputs) {
  local uint uop[256];
  local char wgt[16 * LANES * LANES];
  local char inp[128 * LANES];
  local int acc[128 * LANES];

  for (uint index = insn_offset; index < insn_offset + insn_count; ++index) {
    const ulong word0 = insns[2 * index];
    const ulong word1 = insns[2 * index + 1];
    const volatile uint opcode = field(word0, 0, 3);  // Volatile for the same reason as `op`.
    const volatile uint type = field(word0, 7, 3);
    const Transfer transfer = transfer_of(word0, word1);

    if (opcode == FINISH) {
      return;
    } else if (opcode == GEMM) {
      gemm(word0, word1, uop, wgt, inp, acc);
    } else if (opcode == ALU) {
      alu(word0, word1, uop, acc);
    } else if (opcode == STORE) {
      store(transfer, acc, outputs);
    } else if (type == INP) {
      load_inputs(transfer, word1, inputs, inp);
    } else if (type == UOP) {
      COPY_ROWS(uop, uops, transfer, transfer.x_size, 1)
    } else if (type == WGT) {
      COPY_ROWS(wgt, weights, transfer, transfer.x_size, LANES * LANES)
    } else if (type == ACC) {
      COPY_ROWS(acc, biases, transfer, transfer.x_size, LANES)
    } else {
      COPY_ROWS(acc, inputs, transfer, transfer.x_size, LANES)
    }
  }
}
