// Device Queries: a kernel may have as many and as large arguments as the device reports.
#include <fmt/format.h>

#include <algorithm>

#include "utest/suites/api/launch/support.hpp"

namespace utest::launching {
namespace {

/// No handle or pointer is larger.
constexpr std::size_t handle_size = 8;

/// How many arguments of `size` bytes fit beside `other_handles` buffers or images.
std::size_t room_for(Test& t, std::size_t size, std::size_t other_handles) {
  const auto bytes = device_value<std::size_t>(t, CL_DEVICE_MAX_PARAMETER_SIZE);
  const std::size_t most = bytes == 1024 ? 128 : 255;
  return std::min(most - other_handles, (bytes - other_handles * handle_size) / size);
}

/// In `parameter` and `statement`, {0} stands for the argument's number.
cl::Kernel repetitive_kernel(Test& t, const std::string& first_parameters, std::size_t count,
                             const std::string& parameter, const std::string& statement,
                             const std::string& options = {}) {
  std::string parameters = first_parameters;
  std::string body;
  for (std::size_t i = 0; i < count; ++i) {
    parameters += ",\n    " + fmt::format(fmt::runtime(parameter), i);
    body += "  " + fmt::format(fmt::runtime(statement), i) + "\n";
  }
  const std::string text = fmt::format("kernel void many({}) {{\n{}}}\n", parameters, body);
  return {t.device().build_anew({.name = t.name(), .text = text, .options = options}), "many"};
}

/// Sets argument `index` so that the kernel reads `value`, and returns what must stay alive.
using Binder = cl::Memory (*)(Test&, const cl::Kernel&, cl_uint index, cl_uint value);

cl::Memory bind_value(Test&, const cl::Kernel& kernel, cl_uint index, cl_uint value) {
  set_arguments(kernel, {value}, index);
  return {};
}

cl::Memory bind_buffer(Test& t, const cl::Kernel& kernel, cl_uint index, cl_uint value) {
  cl::Buffer buffer(t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof value, &value);
  set_arguments(kernel, {buffer}, index);
  return buffer;
}

cl::Memory bind_image(Test& t, const cl::Kernel& kernel, cl_uint index, cl_uint value) {
  cl::Image2D image = make_image(t.context(), CL_MEM_READ_ONLY, {value, 0, 0, 0});
  set_arguments(kernel, {image}, index);
  return image;
}

struct InputKind {
  std::string name;
  std::string parameter;
  std::string reading;
  Binder bind;
  std::size_t size = handle_size;
  cl_device_info own_limit = 0;
  std::vector<Requirement> needs{};
};

const std::vector<InputKind> input_kinds{
    {.name = "values",
     .parameter = "uint a{0}",
     .reading = "a{0}",
     .bind = bind_value,
     .size = sizeof(cl_uint)},
    {.name = "buffers",
     .parameter = "global const uint *a{0}",
     .reading = "*a{0}",
     .bind = bind_buffer},
    {.name = "constant_buffers",
     .parameter = "constant uint *a{0}",
     .reading = "*a{0}",
     .bind = bind_buffer,
     .own_limit = CL_DEVICE_MAX_CONSTANT_ARGS},
    {.name = "read_images",
     .parameter = "read_only image2d_t a{0}",
     .reading = "read_imageui(a{0}, (int2)(0, 0)).x",
     .bind = bind_image,
     .own_limit = CL_DEVICE_MAX_READ_IMAGE_ARGS,
     .needs = {needs::images()}},
};

void most_inputs(Test& t, const InputKind& kind) {
  std::size_t count = room_for(t, kind.size, 1);
  if (kind.own_limit != 0) {
    count = std::min<std::size_t>(count, device_value<cl_uint>(t, kind.own_limit));
  }
  const cl::Kernel kernel = repetitive_kernel(t, "global uint *out", count, kind.parameter,
                                              "out[{0}] = " + kind.reading + ";");
  const Words values = t.random().integers<cl_uint>(count);
  std::vector<cl::Memory> objects;
  for (cl_uint i = count; i > 0; --i)  // The order of setting is free.
    objects.push_back(kind.bind(t, kernel, i, values[i - 1]));
  Buffer<cl_uint> out = t.output<cl_uint>(count);
  t.run(kernel, single_item(), {out});
  t.expect_equal(out.read(), values, {"what each argument gave"});
}

const Register most_inputs_tests{
    {.name = "api.argument.most",
     .rule = "A kernel may have as many arguments of a kind as the device's limits allow."},
    input_kinds,
    most_inputs};

void most_written_images(Test& t, const std::string& access) {
  const bool is_read_too = access == "read_write";
  need(t, is_read_too ? features::read_write_images : features::images);
  const auto limit = device_value<cl_uint>(
      t, is_read_too ? CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS : CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
  const std::size_t count = std::min<std::size_t>(room_for(t, handle_size, 1), limit);
  const cl::Kernel kernel =
      repetitive_kernel(t, "global const uint *values", count, access + " image2d_t a{0}",
                        "write_imageui(a{0}, (int2)(0, 0), (uint4)(values[{0}]));",
                        is_read_too ? modern_language_option(t) : "");
  const Words values = t.random().integers<cl_uint>(count);
  const cl_mem_flags flags = is_read_too ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY;
  std::vector<cl::Image2D> images;
  for (cl_uint i = 0; i < count; ++i) {
    images.push_back(make_image(t.context(), flags, Words(4, ~values[i])));
    set_arguments(kernel, {images.back()}, 1 + i);
  }
  Buffer<cl_uint> input = t.input(values);
  t.run(kernel, single_item(), {input});

  Words written;
  for (const cl::Image2D& image : images)
    written.push_back(first_pixel(t.queue(), image).front());
  t.expect_equal(written, values, {"what each image received"});
}

const Register most_written_images_tests{
    {.name = "api.argument.most.written_images",
     .rule = "A kernel may write to as many images as the device's limit for their access allows."},
    std::vector<std::string>{"write_only", "read_write"},
    most_written_images};

void most_samplers(Test& t) {
  const std::size_t count = std::min<std::size_t>(room_for(t, handle_size, 2),
                                                  device_value<cl_uint>(t, CL_DEVICE_MAX_SAMPLERS));
  const cl::Kernel kernel =
      repetitive_kernel(t, "global uint *out, read_only image2d_t image", count, "sampler_t a{0}",
                        "out[{0}] = read_imageui(image, a{0}, (int2)(-1, 0)).x;");
  const cl_uint edge = 77;
  std::vector<cl::Sampler> samplers;
  Words expected;
  for (cl_uint i = 0; i < count; ++i) {
    const bool gives_edge = i + 1 == count || t.random().between(0, 1) == 1;
    samplers.push_back(
        make_sampler(t.context(), gives_edge ? CL_ADDRESS_CLAMP_TO_EDGE : CL_ADDRESS_CLAMP));
    set_arguments(kernel, {samplers.back()}, 2 + i);
    expected.push_back(gives_edge ? edge : 0);
  }
  const cl::Image2D image = make_image(t.context(), CL_MEM_READ_ONLY, Words(4, edge));
  Buffer<cl_uint> out = t.output<cl_uint>(count);
  t.run(kernel, single_item(), {out, image});
  t.expect_equal(out.read(), expected, {"what each sampler gave left of the image"});
}

const Register most_samplers_test{{.name = "api.argument.most.samplers",
                                   .rule = "A kernel may use CL_DEVICE_MAX_SAMPLERS samplers.",
                                   .needs = {needs::images()}},
                                  most_samplers};

void largest_parameters(Test& t) {
  constexpr std::size_t most_tried = 64 << 10;
  const std::size_t bytes =
      std::min(device_value<std::size_t>(t, CL_DEVICE_MAX_PARAMETER_SIZE), most_tried);
  const Words words = t.random().integers<cl_uint>((bytes - handle_size) / sizeof(cl_uint));
  std::string text = fmt::format(
      "typedef struct {{ uint words[{}]; }} block;\n"
      "kernel void large(global uint *out, block b) {{\n",
      words.size());
  // A loop would need a private copy of the struct, for which there may be no room. Many thousand
  // statements can take a compiler longer than the timeout, so beyond 4 KiB the words are spread.
  const std::size_t count = std::min<std::size_t>(words.size(), 1024);
  Words expected;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t place = (words.size() - 1) * i / (count - 1);
    text += fmt::format("  out[{}] = b.words[{}];\n", i, place);
    expected.push_back(words[place]);
  }
  text += "}\n";
  const cl::Kernel kernel(t.device().build_anew({.name = t.name(), .text = text}), "large");
  check_call(clSetKernelArg(kernel(), 1, words.size() * sizeof(cl_uint), words.data()),
             "clSetKernelArg");
  Buffer<cl_uint> out = t.output<cl_uint>(count);
  t.run(kernel, single_item(), {out});
  t.expect_equal(out.read(), expected, {"the struct's words from the first to the last"});
}

const Register largest_parameters_test{
    {.name = "api.argument.largest.parameters",
     .rule = "The arguments of a kernel may take CL_DEVICE_MAX_PARAMETER_SIZE bytes."},
    largest_parameters};

void largest_constant_buffer(Test& t) {
  // Only the places that the kernel reads are written, so that a huge buffer costs little.
  const std::size_t most_tried = t.by_level<std::size_t>(64 << 10, 256 << 20, 1 << 30);
  const std::size_t bytes =
      std::min<cl_ulong>({device_value<cl_ulong>(t, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                          t.capabilities().max_allocation, most_tried});
  const cl::Buffer constants(t.context(), CL_MEM_READ_ONLY, bytes);
  constexpr std::size_t samples = 64;
  const std::size_t last = bytes / sizeof(cl_uint) - 1;
  const Words values = t.random().integers<cl_uint>(samples);
  Words places;
  for (std::size_t i = 0; i < samples; ++i) {
    places.push_back(cl_ulong{last} * i / (samples - 1));
    t.queue().enqueueWriteBuffer(constants, CL_TRUE, places[i] * sizeof(cl_uint), sizeof(cl_uint),
                                 &values[i]);
  }
  Buffer<cl_uint> input = t.input(places);
  Buffer<cl_uint> out = t.output<cl_uint>(samples);
  t.run(t.kernel("api/launch/argument_objects.cl", "gather_constants"), {{samples}, {1}},
        {out, input, constants});
  t.expect_equal(out.read(), values, {"words from the first to the last"});
}

const Register largest_constant_buffer_test{
    {.name = "api.argument.largest.constant_buffer",
     .rule = "A constant argument may have CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE bytes.",
     .exclusive = true},
    largest_constant_buffer};

void largest_local_area(Test& t) {
  const cl::Kernel kernel = t.kernel("api/launch/argument_objects.cl", "fill_local_area");
  // The implementation may need some for itself, which the kernel's query includes.
  constexpr cl_ulong granule = 128;
  set_arguments(kernel, {cl::Local(granule)}, 1);
  cl_ulong used = 0;
  check_call(clGetKernelWorkGroupInfo(kernel(), t.device().id(), CL_KERNEL_LOCAL_MEM_SIZE,
                                      sizeof used, &used, nullptr),
             "clGetKernelWorkGroupInfo");
  const cl_ulong reserved = round_up(std::max(used, granule) - granule, granule);
  t.require(needs::local_memory(reserved + granule));
  constexpr cl_ulong most_tried = 4 << 20;
  const auto bytes =
      static_cast<cl_uint>(std::min(t.capabilities().local_memory - reserved, most_tried));

  const std::size_t group = t.device().group_size_up_to(64, kernel);
  Buffer<cl_uint> out = t.output<cl_uint>(t.by_level<std::size_t>(1, 4, 64) * group);
  t.run(kernel, {{out.size()}, {group}}, {out, cl::Local(bytes), bytes});
  t.expect_equal(out.read(), Words(out.size()), {"the damaged bytes that each work-item found"});
}

const Register largest_local_area_test{
    {.name = "api.argument.largest.local_area",
     .rule = "A kernel may use CL_DEVICE_LOCAL_MEM_SIZE bytes of local memory.",
     .batch = "api.argument.objects"},
    largest_local_area};

}  // namespace
}  // namespace utest::launching
