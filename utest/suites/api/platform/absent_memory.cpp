// Devices without shared virtual memory, pipes or some use of images.
#include "utest/host_bytes.hpp"
#include "utest/suites/api/platform/absent.hpp"

namespace utest::platform {
namespace {

// Shared virtual memory

/// Stands in for an allocation. It is static in case a driver accepts a command and runs it late.
alignas(128) std::uint8_t memory[256];

void svm_free(Test& t) {
  const HostBytes bytes(64, poison_patterns[0]);
  clSVMFree(t.context()(), bytes.data());
  bytes.expect_equal(t, Bytes(64, poison_patterns[0]), {"the memory given to clSVMFree"});
}

void svm_enqueue_free(Test& t) {
  void* pointer = memory;
  const auto keep = [](cl_command_queue, cl_uint, void**, void*) {};
  EXPECT_UNSUPPORTED(t, clEnqueueSVMFree, t.queue()(), 1, &pointer, keep, nullptr, 0, nullptr,
                     nullptr);
}

const RegisterAbsence svm_tests{
    "svm",
    features::svm,
    "Without shared virtual memory, clSVMAlloc returns NULL, clSVMFree does nothing, no buffer "
    "uses it, and its other calls return CL_INVALID_OPERATION.",
    {{"alloc",
      [](Test& t) {
        t.expect(clSVMAlloc(t.context()(), CL_MEM_READ_WRITE, 64, 0) == nullptr,
                 "clSVMAlloc returns NULL");
      }},
     {"free", svm_free},
     {"uses_svm_pointer",
      [](Test& t) {
        const cl::Buffer on_host(t.context(), CL_MEM_USE_HOST_PTR, sizeof memory, memory);
        const Query query = UTEST_QUERY(clGetMemObjectInfo, on_host(), CL_MEM_USES_SVM_POINTER);
        t.expect_equal(query_value<cl_bool>(t, query), CL_FALSE, {"CL_MEM_USES_SVM_POINTER"});
      }},
     {"enqueue_free", svm_enqueue_free},
     {"memcpy",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMemcpy, t.queue()(), CL_TRUE, memory, memory + 128, 64, 0,
                           nullptr, nullptr);
      }},
     {"mem_fill",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMemFill, t.queue()(), memory, memory + 128, 4, 64, 0,
                           nullptr, nullptr);
      }},
     {"map",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMap, t.queue()(), CL_TRUE, CL_MAP_READ, memory, 64, 0,
                           nullptr, nullptr);
      }},
     {"unmap",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clEnqueueSVMUnmap, t.queue()(), memory, 0, nullptr, nullptr);
      }},
     {"migrate_mem",
      [](Test& t) {
        const void* pointer = memory;
        EXPECT_UNSUPPORTED(t, clEnqueueSVMMigrateMem, t.queue()(), 1, &pointer, nullptr, 0, 0,
                           nullptr, nullptr);
      }},
     {"set_kernel_arg",
      [](Test& t) {
        EXPECT_UNSUPPORTED(t, clSetKernelArgSVMPointer, some_kernel(t)(), 0, nullptr);
      }},
     {"set_kernel_exec_info", [](Test& t) {
        const void* pointer = memory;
        EXPECT_UNSUPPORTED(t, clSetKernelExecInfo, some_kernel(t)(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
                           sizeof pointer, &pointer);
      }}}};

// Pipes

const RegisterAbsence pipe_tests{
    "pipes",
    features::pipes,
    "Without pipes, clCreatePipe returns CL_INVALID_OPERATION, and no memory object is a pipe.",
    {{"create",
      [](Test& t) {
        EXPECT_NOT_CREATED(t, cl::Pipe, clCreatePipe, t.context()(), 0, 4, 4, nullptr);
      }},
     {"query", [](Test& t) {
        const cl::Buffer no_pipe = some_buffer(t);
        expect_refused(t, UTEST_QUERY(clGetPipeInfo, no_pipe(), CL_PIPE_PACKET_SIZE),
                       {CL_INVALID_MEM_OBJECT});
      }}}};

// Images

constexpr cl_mem_object_type image_types[] = {
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D_ARRAY,
    CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,  CL_MEM_OBJECT_IMAGE3D};
constexpr cl_image_format rgba{CL_RGBA, CL_UNORM_INT8};

std::vector<cl_image_format> formats(Test& t, cl_mem_flags flags, cl_mem_object_type type) {
  const auto list = [&](cl_uint room, cl_image_format* entries, cl_uint* count) {
    check_call(clGetSupportedImageFormats(t.context()(), flags, type, room, entries, count),
               "clGetSupportedImageFormats");
  };
  cl_uint count = 0;
  list(0, nullptr, &count);
  std::vector<cl_image_format> entries(count);
  if (count != 0) list(count, entries.data(), nullptr);
  return entries;
}

void read_write_formats(Test& t) {
  for (const cl_mem_object_type type : image_types) {
    t.expect_equal(formats(t, CL_MEM_KERNEL_READ_AND_WRITE, type).size(), 0,
                   {"the number of formats"});
  }
}

const RegisterAbsence read_write_image_tests{
    "read_write_images",
    features::read_write_images,
    "Without read-write images, no format supports CL_MEM_KERNEL_READ_AND_WRITE.",
    {{"formats", read_write_formats}}};

void writable_3d_formats(Test& t) {
  for (const cl_mem_flags flags :
       {CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE}) {
    t.expect_equal(formats(t, flags, CL_MEM_OBJECT_IMAGE3D).size(), 0, {"the number of formats"});
  }
}

const RegisterAbsence image_3d_write_tests{
    "3d_image_writes",
    features::image_3d_writes,
    "Without cl_khr_3d_image_writes, no format of 3D images is writable.",
    {{"formats", writable_3d_formats}}};

/// Both calls refuse a 2D image of 16 by 16 pixels.
void expect_no_image(Test& t, cl_mem storage, const std::vector<cl_int>& allowed) {
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = 16;
  shape.image_height = 16;
  shape.buffer = storage;
  cl_context context = t.context()();
  cl_int status = status_not_written;
  cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &rgba, &shape, nullptr, &status);
  expect_refusal(t, answer_of<cl::Image2D>(image, status), allowed, "clCreateImage");
  status = status_not_written;
  image = clCreateImageWithProperties(context, nullptr, CL_MEM_READ_ONLY, &rgba, &shape, nullptr,
                                      &status);
  expect_refusal(t, answer_of<cl::Image2D>(image, status), allowed, "clCreateImageWithProperties");
}

const RegisterAbsence image_from_buffer_tests{
    "image_from_buffer",
    features::image_from_buffer,
    "Without 2D images from buffers, creating one returns CL_INVALID_OPERATION.",
    {{"create", [](Test& t) {
        t.require(needs::images());
        expect_no_image(t, some_buffer(t)(), {CL_INVALID_OPERATION});
      }}}};

const RegisterAbsence image_tests{
    "images",
    features::images,
    "Without image support, neither an image nor a sampler can be created.",
    {{"create_image",
      [](Test& t) {
        expect_no_image(
            t, nullptr,
            {CL_INVALID_OPERATION, CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_SIZE});
      }},
     {"create_sampler", [](Test& t) {
        EXPECT_NOT_CREATED(t, cl::Sampler, clCreateSampler, t.context()(), CL_TRUE,
                           CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
        EXPECT_NOT_CREATED(t, cl::Sampler, clCreateSamplerWithProperties, t.context()(), nullptr);
      }}}};

}  // namespace
}  // namespace utest::platform
