// One frame of noise through the Sobel filter, in one launch.
#include "reference/convolve.hpp"
#include "reference/noise.hpp"
#include "utest_helper.hpp"

static void convolve_classic() {
  const ref::Size size{37, 23};
  ref::Filter sobel = *ref::find_filter("sobel");
  ref::Bytes frame = ref::noise(4 * size.pixels());
  ref::Bytes unwritten(frame.size(), 0xCD);
  const int first_row = 0;

  OCL_CREATE_KERNEL("convolve");
  OCL_CREATE_BUFFER(buf[0], CL_MEM_COPY_HOST_PTR, frame.size(), frame.data());
  OCL_CREATE_BUFFER(buf[1], CL_MEM_COPY_HOST_PTR, unwritten.size(), unwritten.data());
  OCL_CREATE_BUFFER(buf[2], CL_MEM_COPY_HOST_PTR, 9 * sizeof(float), sobel.coefficients.data());
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  OCL_SET_ARG(1, sizeof(cl_mem), &buf[1]);
  OCL_SET_ARG(2, sizeof(cl_mem), &buf[2]);
  OCL_SET_ARG(3, sizeof(int), &sobel.size);
  OCL_SET_ARG(4, sizeof(int), &size.width);
  OCL_SET_ARG(5, sizeof(int), &size.height);
  OCL_SET_ARG(6, sizeof(int), &first_row);
  OCL_SET_ARG(7, sizeof(int), &size.height);
  globals[0] = size.pixels();
  OCL_NDRANGE(1);

  OCL_MAP_BUFFER(1);
  OCL_ASSERT_MATCHES(buf_data[1], ref::convolve(frame, size, sobel), .width = 37,
                     .channels = "RGBA");
  OCL_UNMAP_BUFFER(1);
}

MAKE_UTEST_FROM_FUNCTION(convolve_classic, .name = "workload.convolve.classic",
                         .rule = "Sums of small integers are exact in float, in any order.")
