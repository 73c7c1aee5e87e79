// The classic API: Beignet's macros, with its names and meanings, on top of the typed harness.
// Their calls reach the driver unchanged, so buffers have no guards and no poison.
#pragma once

#include <sys/time.h>

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "utest.hpp"
#include "utest/classic.hpp"

// Set before each test. Whatever the last four still hold when it ends or throws is released.
enum { MAX_BUFFER_N = 16 };
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context ctx;
extern cl_command_queue queue;
extern size_t globals[3];
extern size_t locals[3];
extern cl_program program;
extern cl_kernel kernel;
extern cl_mem buf[MAX_BUFFER_N];
extern void* buf_data[MAX_BUFFER_N];

/// The error that tests allow to fast math; see select_ulpsize.
extern float ULPSIZE_FAST_MATH;

/// Set once a probe for sub-groups has succeeded.
using clGetKernelSubGroupInfoKHR_cb = decltype(clGetKernelSubGroupInfoKHR);
extern clGetKernelSubGroupInfoKHR_cb* utestclGetKernelSubGroupInfoKHR;

// Checks. A failed one ends the test.

// NOLINTBEGIN(bugprone-macro-parentheses): with them, the witness would not see the operands.
#define OCL_ASSERTM(EXPR, MESSAGE)                                                           \
  do {                                                                                       \
    ::utest::classic::Witness utest_witness;                                                 \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wparentheses\"");      \
    const bool utest_holds = static_cast<bool>(utest_witness << EXPR);                       \
    _Pragma("GCC diagnostic pop");                                                           \
    ::utest::classic::assert_true(utest_holds, utest_holds ? "" : (MESSAGE), utest_witness); \
  } while (0)
// NOLINTEND(bugprone-macro-parentheses)

#define OCL_ASSERT(EXPR) OCL_ASSERTM(EXPR, #EXPR)

/// Compares the memory at ACTUAL with a vector or array, and reports the first difference and
/// their number. Members of utest::Subject may follow. This one is not in Beignet.
#define OCL_ASSERT_MATCHES(ACTUAL, EXPECTED, ...) \
  ::utest::classic::assert_matches(ACTUAL, EXPECTED, {.name = #ACTUAL, __VA_ARGS__})

#define OCL_THROW_ERROR(FN, STATUS) ::utest::classic::fail_call(STATUS, #FN)

#define OCL_CALL(FN, ...) ::utest::classic::assert_call(FN(__VA_ARGS__), #FN)

/// For a call that returns an object, and its status through a last argument.
#define OCL_CALL2(FN, RESULT, ...)                     \
  do {                                                 \
    cl_int utest_status = ::utest::status_not_written; \
    (RESULT) = FN(__VA_ARGS__, &utest_status);         \
    ::utest::classic::assert_call(utest_status, #FN);  \
  } while (0)

// Kernels

enum { SOURCE = 0, LLVM = 1, BIN = 2 };

/// Sets `program` and `kernel` from a file under kernels/. `format` is SOURCE.
int cl_kernel_init(const char* file_name, const char* kernel_name, int format, const char* options);
/// Sets `program` to the compiled object of a file, and makes no kernel.
int cl_kernel_compile(const char* file_name, const char* kernel_name, const char* options);
/// Compiles a file without options, links it with `options`, and sets `program` and `kernel`.
int cl_kernel_link(const char* file_name, const char* kernel_name, const char* options);
void cl_kernel_destroy(bool destroy_program = true);

/// The runner opens and closes the device, so these only make and release the kernel.
int cl_test_init(const char* file_name, const char* kernel_name, int format);
void cl_test_destroy();

/// A path at which a kernel file, or a file embedded beside one, can be opened. Pass it to free().
char* cl_do_kiss_path(const char* file_name, cl_device_id unused);

#define OCL_DESTROY_KERNEL_KEEP_PROGRAM(KEEP_PROGRAM) cl_kernel_destroy(!(KEEP_PROGRAM))

#define OCL_CREATE_KERNEL_FROM_FILE(FILE_NAME, KERNEL_NAME) \
  OCL_CALL(cl_kernel_init, FILE_NAME ".cl", KERNEL_NAME, SOURCE, nullptr)

#define OCL_CREATE_KERNEL(NAME) OCL_CREATE_KERNEL_FROM_FILE(NAME, NAME)

#define OCL_SET_ARG(INDEX, SIZE, VALUE) OCL_CALL(clSetKernelArg, kernel, INDEX, SIZE, VALUE)

/// Enqueues `kernel` over `globals` and `locals`. If `locals` is left at 0, the driver chooses.
#define OCL_NDRANGE(DIMENSIONS)                                               \
  ::utest::classic::assert_call(::utest::classic::enqueue_kernel(DIMENSIONS), \
                                "clEnqueueNDRangeKernel")

#define OCL_FLUSH() OCL_CALL(clFlush, queue)
#define OCL_FINISH() OCL_CALL(clFinish, queue)

#define OCL_CREATE_USER_EVENT(EVENT) OCL_CALL2(clCreateUserEvent, EVENT, ctx)
#define OCL_SET_USER_EVENT_STATUS(EVENT, STATUS) OCL_CALL(clSetUserEventStatus, EVENT, STATUS)

// Memory

/// Unmaps and releases everything in `buf`.
void cl_buffer_destroy();

#define OCL_CREATE_BUFFER(BUFFER, FLAGS, SIZE, DATA) \
  OCL_CALL2(clCreateBuffer, BUFFER, ctx, FLAGS, SIZE, DATA)

#define OCL_CREATE_IMAGE(IMAGE, FLAGS, FORMAT, DESCRIPTION, DATA) \
  OCL_CALL2(clCreateImage, IMAGE, ctx, FLAGS, FORMAT, DESCRIPTION, DATA)

/// Its coordinates are not normalised.
#define OCL_CREATE_SAMPLER(SAMPLER, ADDRESS_MODE, FILTER_MODE) \
  OCL_CALL2(clCreateSampler, SAMPLER, ctx, CL_FALSE, ADDRESS_MODE, FILTER_MODE)

/// Maps the whole of `buf[INDEX]`, for reading and writing, to `buf_data[INDEX]`.
#define OCL_MAP_BUFFER(INDEX) ::utest::classic::map_buffer(INDEX)
#define OCL_UNMAP_BUFFER(INDEX) ::utest::classic::unmap(INDEX)

/// The same for an image.
#define OCL_MAP_BUFFER_GTT(INDEX) ::utest::classic::map_image(INDEX)
#define OCL_UNMAP_BUFFER_GTT(INDEX) ::utest::classic::unmap(INDEX)

#define OCL_READ_IMAGE(IMAGE, ORIGIN, REGION, DATA)                                           \
  OCL_CALL(clEnqueueReadImage, queue, IMAGE, CL_TRUE, ORIGIN, REGION, 0, 0, DATA, 0, nullptr, \
           nullptr)

#define OCL_WRITE_IMAGE(IMAGE, ORIGIN, REGION, DATA)                                           \
  OCL_CALL(clEnqueueWriteImage, queue, IMAGE, CL_TRUE, ORIGIN, REGION, 0, 0, DATA, 0, nullptr, \
           nullptr)

// Pictures. A pixel is 0xAABBGGRR, and rows are in the order of the file.

/// Reads a 24-bit BMP file from among the kernels. Pass the result to free().
int* cl_read_bmp(const char* file_name, int* width, int* height);
/// Attaches a BMP file to the test's result, which a run with --out saves.
void cl_write_bmp(const int* pixels, int width, int height, const char* file_name);
/// True if at most one pixel in 1,000 is more than 5% from its colour in the BMP file.
int cl_check_image(const int* pixels, int width, int height, const char* file_name);

#define OCL_CHECK_IMAGE(PIXELS, WIDTH, HEIGHT, FILE_NAME) \
  ::utest::classic::assert_image(PIXELS, WIDTH, HEIGHT, FILE_NAME)

// Numbers

struct FLOAT {
  unsigned int mantissa : 23;
  unsigned int exponent : 8;
  unsigned int sign : 1;
};

union SF {
  float f;
  unsigned int i;
  FLOAT spliter;
};

float as_float(uint32_t bits);
uint32_t as_uint(float value);

/// The distance between the floats that have the exponent of `value`.
float cl_FLT_ULP(float value);
/// Always 0, since integer results are exact.
int cl_INT_ULP(int value);
/// `strict`, unless the environment has OCL_STRICT_CONFORMANCE=0.
float select_ulpsize(float fast_math, float strict);

/// Both take and return bits. The second rounds to the nearest half, and ties to even.
uint32_t __half_to_float(uint16_t half, bool* is_infinite = nullptr,
                         bool* is_plus_infinity = nullptr);
uint16_t __float_to_half(uint32_t bits);

/// The milliseconds from `start` to `stop`, or -1 if `stop` comes first. `difference` may be null.
double time_subtract(timeval* stop, timeval* start, timeval* difference);

// Probes. A test that returns after one has failed is skipped, with the reason.

int cl_check_double();
int cl_check_half();
int cl_check_subgroups();  ///< cl_intel_subgroups, as in Beignet.
int cl_check_subgroups_short();
int cl_check_reqd_subgroup();
int cl_check_media_block_io();
int cl_check_motion_estimation();
int cl_check_device_side_avc_motion_estimation();
/// Where OpenCL C 2.0 is there, the kernels that follow are built in it unless they name a version.
int cl_check_ocl20(bool or_beignet = true);
int cl_check_beignet();

// These are not in Beignet.
int cl_check(const std::vector<utest::Requirement>& requirements);
int cl_check_group_size(size_t size);  ///< Of `kernel`, in the first dimension.
int cl_check_image_format(const cl_image_format& format);
/// The running test, for the parts of the typed API that the macros lack.
utest::Test& cl_current_test();
