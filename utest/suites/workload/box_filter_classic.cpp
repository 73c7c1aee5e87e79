// The mean of each pixel's 3x3 neighbourhood, from one image to another.
#include "reference/box_filter.hpp"
#include "reference/noise.hpp"
#include "utest_helper.hpp"

static void box_filter_classic() {
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  if (!cl_check_image_format(format)) return;

  const ref::Size size{37, 23};
  const ref::Radii radii{1, 1};
  ref::Bytes picture = ref::noise(4 * size.pixels());
  ref::Bytes result(picture.size(), 0xCD);
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = globals[0] = size.width;
  shape.image_height = globals[1] = size.height;

  OCL_CREATE_KERNEL("box_filter");
  OCL_CREATE_IMAGE(buf[0], CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape,
                   picture.data());
  OCL_CREATE_IMAGE(buf[1], CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape,
                   result.data());
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  OCL_SET_ARG(1, sizeof(cl_mem), &buf[1]);
  OCL_SET_ARG(2, sizeof(int), &size.width);
  OCL_SET_ARG(3, sizeof(int), &size.height);
  OCL_SET_ARG(4, sizeof(int), &radii.x);
  OCL_SET_ARG(5, sizeof(int), &radii.y);
  OCL_NDRANGE(2);

  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {shape.image_width, shape.image_height, 1};
  OCL_READ_IMAGE(buf[1], origin, region, result.data());
  OCL_ASSERT_MATCHES(result.data(), ref::box_filter(picture, size, radii), .width = 37,
                     .channels = "RGBA");
}

MAKE_UTEST_FROM_FUNCTION(box_filter_classic, .name = "workload.box_filter.classic",
                         .rule = "read_imageui and write_imageui carry bytes unchanged.")
