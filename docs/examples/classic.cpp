#include "utest_helper.hpp"

static void rotate_by_33() {
  cl_uint count = 33;
  const cl_uint value = 0x80000001;
  OCL_CREATE_KERNEL_FROM_FILE("rotate", "rotate_by");
  OCL_CREATE_BUFFER(buf[0], CL_MEM_COPY_HOST_PTR, sizeof count, &count);
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  OCL_SET_ARG(1, sizeof(cl_mem), &buf[0]);
  OCL_SET_ARG(2, sizeof value, &value);
  globals[0] = 1;
  locals[0] = 1;
  OCL_NDRANGE(1);
  OCL_MAP_BUFFER(0);
  OCL_ASSERT(*static_cast<cl_uint*>(buf_data[0]) == 3);
  OCL_UNMAP_BUFFER(0);
}

MAKE_UTEST_FROM_FUNCTION(rotate_by_33)
