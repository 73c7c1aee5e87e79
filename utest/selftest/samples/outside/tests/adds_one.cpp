#include "utest_helper.hpp"

static void adds_one() {
  cl_uint value = 41;
  OCL_CREATE_KERNEL("adds_one");
  OCL_CREATE_BUFFER(buf[0], CL_MEM_COPY_HOST_PTR, sizeof value, &value);
  OCL_CREATE_BUFFER(buf[1], 0, sizeof value, nullptr);
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  OCL_SET_ARG(1, sizeof(cl_mem), &buf[1]);
  globals[0] = 1;
  OCL_NDRANGE(1);
  OCL_MAP_BUFFER(1);
  OCL_ASSERT(*static_cast<cl_uint*>(buf_data[1]) == 42);
}
MAKE_UTEST_FROM_FUNCTION(adds_one);
