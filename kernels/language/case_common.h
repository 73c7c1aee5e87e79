// What is the same for the cases of the language group and for their models.
#ifndef UTEST_CASE_COMMON_H
#define UTEST_CASE_COMMON_H

// More work-items than a GPU runs in step, and no multiple of its width or of a CPU's.
#define MAX_MEMBERS 72
// Words of operands, and of data, for each work-item.
#define ROW 128
// Words in the kernel's local argument.
#define CELLS (4 * MAX_MEMBERS)

// The local ids of two other members of the group.
#define MIRROR (members - 1 - me)
#define NEXT ((me + 1) % members)

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#endif
