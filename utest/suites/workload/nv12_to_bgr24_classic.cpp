// One NV12 frame of noise becomes BGR. Its height is odd, so its last row has no chroma.
#include "reference/noise.hpp"
#include "reference/nv12.hpp"
#include "utest_helper.hpp"

static void nv12_to_bgr24_classic() {
  const ref::Size size{34, 17};
  const ref::Bytes frame = ref::noise(ref::nv12_frame_size(size));
  const ref::Bytes expected = ref::nv12_to_bgr24(frame, size);

  OCL_CREATE_KERNEL("nv12_to_bgr24");
  OCL_CREATE_BUFFER(buf[0], CL_MEM_READ_ONLY, frame.size(), nullptr);
  OCL_CREATE_BUFFER(buf[1], CL_MEM_WRITE_ONLY, expected.size(), nullptr);
  OCL_MAP_BUFFER(0);
  OCL_MAP_BUFFER(1);
  memcpy(buf_data[0], frame.data(), frame.size());
  memset(buf_data[1], 0xCD, expected.size());  // A byte that the kernel leaves out will show.
  OCL_UNMAP_BUFFER(0);
  OCL_UNMAP_BUFFER(1);

  OCL_SET_ARG(0, sizeof(int), &size.width);
  OCL_SET_ARG(1, sizeof(int), &size.height);
  OCL_SET_ARG(2, sizeof(cl_mem), &buf[0]);
  OCL_SET_ARG(3, sizeof(cl_mem), &buf[1]);
  globals[0] = size.width;
  globals[1] = size.height;
  OCL_NDRANGE(2);

  OCL_MAP_BUFFER(1);
  OCL_ASSERT_MATCHES(buf_data[1], expected, .width = 34, .channels = "BGR");
  OCL_UNMAP_BUFFER(1);
}

MAKE_UTEST_FROM_FUNCTION(nv12_to_bgr24_classic, .name = "workload.nv12_to_bgr24.classic",
                         .rule = "Fixed-point BT.601 is integer arithmetic, and so exact.")
