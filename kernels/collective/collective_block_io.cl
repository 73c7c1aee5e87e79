// The parts of the generated kernels, each of which moves a block of the width that is asked for.
// `starts` holds where the block of a work-item's sub-group begins: a byte, and a row in an image.
// Each work-group has a window of `window_words` in a buffer.

#define BEGIN_KERNEL(name, Memory) \
  kernel void name(uint width, global uint4 *places, global const int2 *starts, global uint *values, \
                   Memory memory, uint window_words, local uint4 *scratch) { \
    const size_t item = ITEM; \
    const int2 start = starts[item]; \
    places[item] = SUB_GROUP_PLACE;
#define END_KERNEL }

#define WINDOW (memory + get_group_id(0) * window_words)
#define COPY_WINDOW(to, from) \
  barrier(CLK_LOCAL_MEM_FENCE); \
  for (size_t word = ITEM_IN_GROUP; word < window_words; word += GROUP_SIZE) (to)[word] = (from)[word]; \
  barrier(CLK_LOCAL_MEM_FENCE);
#define FILL_SCRATCH COPY_WINDOW((local uint *)scratch, WINDOW)
#define SAVE_SCRATCH COPY_WINDOW(WINDOW, (local uint *)scratch)

#define AT_global(T) (global T *)((global uchar *)WINDOW + start.x)
#define AT_local(T) (local T *)((local uchar *)scratch + start.x)
#define AT_image(T) memory, start

#define READ(n, function, Vector, at) if (width == n) ((global Vector *)values)[item] = function(at);
#define WRITE(n, function, Vector, at) if (width == n) function(at, ((global Vector *)values)[item]);
