// What the kernels that pass plain data between work-items have in common. A program repeats such
// a kernel for each protocol and setting, and the host defines these macros for each copy:
//
//   NAME               the kernel's name
//   ACROSS_GROUPS      whether work-items of different groups synchronize
//   ATOMIC             the type of a flag, which INITIALIZE(p) sets to zero
//   FLAG_AT(index)     a pointer into `global_flags` or `local_flags`
//   MESSAGE_AT(index)  a pointer into `global_messages` or `local_messages`
//   PUBLISH, OBSERVE   the releasing and the acquiring step of the protocol

// The global arrays are arguments, and start as zeros too.
#define DECLARE_ZEROED_LOCAL_ARRAYS                  \
  volatile local ATOMIC local_flags[MAX_GROUP_SIZE]; \
  local uint local_messages[MAX_GROUP_SIZE];         \
  INITIALIZE(local_flags + get_local_id(0));         \
  local_messages[get_local_id(0)] = 0;               \
  barrier(CLK_LOCAL_MEM_FENCE)
