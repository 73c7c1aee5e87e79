// The sizes that the cases of the language group and their models agree on.
#ifndef UTEST_CASE_SIZES_H
#define UTEST_CASE_SIZES_H

// More work-items than a GPU runs in step, and no multiple of its width or of a CPU's.
#define MAX_MEMBERS 72
// Words of operands, and of data, for each work-item.
#define ROW 128
// Words in the kernel's local argument.
#define CELLS (4 * MAX_MEMBERS)

#endif
