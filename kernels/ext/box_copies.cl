// Counted in elements, but for `element` itself. An area is that of a plane.
typedef struct {
  uint element, width, lines, planes;
  uint source_offset, source_line, source_area;
  uint target_offset, target_line, target_area;
} Box;

#define COPY_2D(target, source, offset, event)                                                  \
  async_work_group_copy_2D2D(target, box.target_offset + offset, source, box.source_offset,     \
                             box.element, box.width, box.lines, box.source_line,                \
                             box.target_line, event)
#define COPY_3D(target, source, offset, event)                                                  \
  async_work_group_copy_3D3D(target, box.target_offset + offset, source, box.source_offset,     \
                             box.element, box.width, box.lines, box.planes, box.source_line,    \
                             box.source_area, box.target_line, box.target_area, event)

// Each group has `size` bytes of both buffers, and keeps a copy of `staged` in local memory. The
// box goes to two places, `again` elements apart, under one event.
#define KERNEL(name, COPY, target, source)                                                      \
  kernel void name(global uchar *outer, global uchar *staged, local uchar *inner, uint size,    \
                   Box box, uint again) {                                                       \
    outer += size * get_group_id(0);                                                            \
    staged += size * get_group_id(0);                                                           \
    for (uint i = get_local_id(0); i < size; i += get_local_size(0)) inner[i] = staged[i];      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    event_t event = COPY(target, source, 0, 0);                                                 \
    COPY(target, source, again, event);                                                         \
    wait_group_events(1, &event);                                                               \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    for (uint i = get_local_id(0); i < size; i += get_local_size(0)) staged[i] = inner[i];      \
  }

KERNEL(to_local_2d, COPY_2D, inner, outer)
KERNEL(to_local_3d, COPY_3D, inner, outer)
KERNEL(to_global_2d, COPY_2D, outer, inner)
KERNEL(to_global_3d, COPY_3D, outer, inner)
