void report_local_size(global int *out) {
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) != 0) return;
  for (int i = 0; i < 3; ++i) out[i] = get_local_size(i);
}

kernel void none(global int *out) { report_local_size(out); }

kernel __attribute__((reqd_work_group_size(4,3,2))) void required(global int *out) {
  report_local_size(out);
}

__attribute__((
    reqd_work_group_size(4,1,1)
)) kernel void required_row(global int *out) {
  report_local_size(out);
}

kernel __attribute__((work_group_size_hint(2,3,4))) void size_hint(global int *out) {
  report_local_size(out);
}

kernel __attribute__((vec_type_hint(uint4))) void type_hint(global int *out) {
  report_local_size(out);
}

kernel __attribute__((vec_type_hint(float))) __attribute__((work_group_size_hint(2,1,1)))
__attribute__((reqd_work_group_size(2,1,1))) void several(global int *out) {
  report_local_size(out);
}

kernel __attribute__((vec_type_hint(char16), reqd_work_group_size(1,2,1)))
void in_one_list(global int *out) {
  report_local_size(out);
}
