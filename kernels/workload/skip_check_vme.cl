// The sum of absolute differences of each 16x16 macroblock, by Intel's motion estimation hardware.
// It interpolates fractions, so the vectors must be whole pixels that stay inside the picture.
#pragma OPENCL EXTENSION cl_intel_device_side_avc_motion_estimation : enable

__attribute__((intel_reqd_sub_group_size(16)))
kernel void skip_check_vme(read_only image2d_t src, read_only image2d_t ref,
                           global const short2 *mv, global ushort *residual) {
  const sampler_t sampler = CLK_AVC_ME_INITIALIZE_INTEL;
  const int block = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  const ushort2 origin = (ushort2)((ushort)(16 * get_group_id(0)), (ushort)(16 * get_group_id(1)));
  const ulong forward_and_backward = as_uint(mv[block]);  // The backward vector stays 0.
  const uchar bidirectional_weight = 0;                   // Unused with one reference.

  // All 16 items make each call, with equal arguments.
  intel_sub_group_avc_sic_payload_t payload = intel_sub_group_avc_sic_initialize(origin);
  payload = intel_sub_group_avc_sic_configure_skc(
      CLK_AVC_ME_SKIP_BLOCK_PARTITION_16x16_INTEL, CLK_AVC_ME_SKIP_BLOCK_16x16_FORWARD_ENABLE_INTEL,
      forward_and_backward, bidirectional_weight, CLK_AVC_ME_SAD_ADJUST_MODE_NONE_INTEL, payload);
  intel_sub_group_avc_sic_result_t result =
      intel_sub_group_avc_sic_evaluate_with_single_reference(src, ref, sampler, payload);
  const ushort distortion = intel_sub_group_avc_sic_get_inter_distortions(result);

  if (get_local_id(0) == 0) residual[block] = distortion;
}
