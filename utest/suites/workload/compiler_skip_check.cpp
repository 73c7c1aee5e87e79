// The skip check of an H.264 encoder: how far is each 16x16 macroblock of a picture from the place
// in another picture that its motion vector points to? Three kernels give the same answer.
#include "utest/workloads/skip_check.hpp"
#include "utest_helper.hpp"

namespace {

constexpr const char* rule = "Each residual is its macroblock's sum of absolute differences.";

/// The kernel is made, and buf[0] and buf[1] hold the two pictures.
void run_and_check(ref::Motion& motion) {
  if (!cl_check_group_size(16)) return;
  const std::vector<cl_ushort> expected = ref::skip_check(motion);
  std::vector<cl_ushort> unwritten(expected.size(), 0xCDCD);
  OCL_CREATE_BUFFER(buf[2], CL_MEM_COPY_HOST_PTR, expected.size() * sizeof(cl_short2),
                    motion.vectors.data());
  OCL_CREATE_BUFFER(buf[3], CL_MEM_COPY_HOST_PTR, expected.size() * sizeof(cl_ushort),
                    unwritten.data());
  for (int i = 0; i < 4; ++i)
    OCL_SET_ARG(i, sizeof(cl_mem), &buf[i]);

  globals[0] = motion.size.width;  // One work-group for each macroblock.
  globals[1] = motion.size.height / 16;
  locals[0] = 16;
  locals[1] = 1;
  OCL_NDRANGE(2);

  OCL_MAP_BUFFER(3);
  OCL_ASSERT_MATCHES(buf_data[3], expected, .width = globals[0] / 16);
  OCL_UNMAP_BUFFER(3);
}

void with_local_memory() {
  ref::Motion motion = ref::moving_block();
  OCL_CREATE_KERNEL("skip_check_local");
  OCL_CREATE_BUFFER(buf[0], CL_MEM_COPY_HOST_PTR, motion.source.size(), motion.source.data());
  OCL_CREATE_BUFFER(buf[1], CL_MEM_COPY_HOST_PTR, motion.reference.size(), motion.reference.data());
  OCL_SET_ARG(4, sizeof(int), &motion.size.width);
  OCL_SET_ARG(5, sizeof(int), &motion.size.height);
  run_and_check(motion);
}

void with_images(const char* file, const char* kernel_name) {
  if (!cl_check_image_format(utest::luma_format)) return;
  const std::string options = utest::subgroup_build_options(cl_current_test().capabilities());
  OCL_CALL(cl_kernel_init, file, kernel_name, SOURCE, options.c_str());

  ref::Motion motion = ref::moving_block();
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = motion.size.width;
  shape.image_height = motion.size.height;
  const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  OCL_CREATE_IMAGE(buf[0], flags, &utest::luma_format, &shape, motion.source.data());
  OCL_CREATE_IMAGE(buf[1], flags, &utest::luma_format, &shape, motion.reference.data());
  run_and_check(motion);
}

void with_subgroups() {
  if (!cl_check({utest::needs::subgroups()})) return;
  with_images("skip_check_subgroup.cl", "skip_check_subgroup");
}

void with_motion_estimation() {
  if (!cl_check(utest::skip_check_kernel("vme").needs)) return;
  with_images("skip_check_vme.cl", "skip_check_vme");
}

MAKE_UTEST_FROM_FUNCTION(with_local_memory, .name = "workload.compiler_skip_check.local",
                         .rule = rule)
MAKE_UTEST_FROM_FUNCTION(with_subgroups, .name = "workload.compiler_skip_check.subgroup",
                         .rule = rule)
MAKE_UTEST_FROM_FUNCTION(with_motion_estimation, .name = "workload.compiler_skip_check.vme",
                         .rule = rule)

}  // namespace
