// Packets of the type PACKET, through pointers to each address space.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

typedef struct { uchar bytes[7]; } odd_struct;
typedef struct { int number; short2 pair; char4 letters; } mixed_struct;
typedef struct { uint words[256]; } largest_struct;

int put(write_only pipe PACKET to, const PACKET *packet) { return write_pipe(to, packet); }
// Without a qualifier, a pipe is read-only.
int take(pipe PACKET from, PACKET *packet) { return read_pipe(from, packet); }

kernel void send(write_only pipe PACKET to, global const PACKET *packets, global int *statuses) {
  local PACKET in_local;
  in_local = packets[1];
  PACKET in_private = packets[2];
  statuses[0] = write_pipe(to, &packets[0]);
  statuses[1] = write_pipe(to, &in_local);
  statuses[2] = write_pipe(to, &in_private);
  statuses[3] = put(to, &packets[3]);
}

// Moves all four packets to another pipe, through reservations.
kernel void relay(read_only pipe PACKET from, write_only pipe PACKET to, global int *statuses) {
  reserve_id_t source = reserve_read_pipe(from, 4);
  reserve_id_t target = reserve_write_pipe(to, 4);
  for (uint i = 0; i < 4; ++i) {
    PACKET packet;
    statuses[i] = is_valid_reserve_id(source) ? read_pipe(from, source, i, &packet) : -1;
    if (statuses[i] != 0) continue;
    statuses[i] = is_valid_reserve_id(target) ? write_pipe(to, target, i, &packet) : -1;
  }
  if (is_valid_reserve_id(source)) commit_read_pipe(from, source);
  if (is_valid_reserve_id(target)) commit_write_pipe(to, target);
}

kernel void receive(read_only pipe PACKET from, global PACKET *packets, global int *statuses) {
  local PACKET in_local;
  PACKET in_private;
  statuses[0] = read_pipe(from, &in_private);
  statuses[1] = take(from, &packets[1]);
  statuses[2] = read_pipe(from, &in_local);
  statuses[3] = read_pipe(from, &packets[3]);
  if (statuses[0] == 0) packets[0] = in_private;
  if (statuses[2] == 0) packets[2] = in_local;
}
