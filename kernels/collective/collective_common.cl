// The start of every program of the group.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#ifdef REQUIRED_SIZE
#define KERNEL __attribute__((intel_reqd_sub_group_size(REQUIRED_SIZE))) kernel
#else
#define KERNEL kernel
#endif

// Work-groups lie side by side in the first dimension.
#define ITEM \
  (get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2)))
#define ITEM_IN_GROUP \
  (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define GROUP_SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))

// A work-item's group, its team in that group, its id in that team, and the size of a full team.
#define WORK_GROUP_PLACE (uint4)((uint)get_group_id(0), UINT_MAX, (uint)ITEM_IN_GROUP, (uint)GROUP_SIZE)
#define SUB_GROUP_PLACE \
  (uint4)((uint)get_group_id(0), get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size())
