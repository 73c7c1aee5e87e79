// The parts of the generated kernels, each of which makes the call that `overload` chooses.

#define BEGIN_KERNEL(name, place) \
  KERNEL void name(uint overload, global uint4 *places, global const uint *active, \
                   global const uint *indices, global const uint *values, \
                   global const uint *second_values, global uint *results) { \
    const size_t item = ITEM; \
    const uint index = indices[item]; \
    places[item] = place; \
    switch (overload) {
#define END_KERNEL }}

#define STORE_RESULT(In, Out, call) { \
    const In x = ((global const In *)values)[item]; \
    const In y = ((global const In *)second_values)[item]; \
    const In u = ((global const In *)second_values)[get_group_id(0)]; \
    ((global Out *)results)[item] = call; \
  }
#define ALL_CALL(number, In, Out, call) case number: STORE_RESULT(In, Out, call) break;
#define SOME_CALL(number, In, Out, call) case number: if (active[item]) STORE_RESULT(In, Out, call) break;

// The local ids of the work-item whose linear id is `index`.
#define INDEX_X (index % get_local_size(0))
#define INDEX_Y (index / get_local_size(0) % get_local_size(1))
#define INDEX_Z (index / get_local_size(0) / get_local_size(1))
