// The errors of clSetKernelArg, over every way of declaring an argument.
#include <algorithm>

#include "utest/mistakes.hpp"
#include "utest/suites/api/launch/support.hpp"

namespace utest::launching {
namespace {

constexpr const char* kernel_file = "api/launch/argument_declarations.cl";
constexpr const char* test_prefix = "api.set_kernel_arg";

/// Sets one argument of a kernel whose arguments are all set already.
class SetArg : public Call {
 public:
  using Call::Call;

  Answer make() override { return {.status = clSetKernelArg(kernel, index, size, value)}; }

  /// What the kernel sees of its arguments.
  Bytes state() override {
    out_.write(Bytes(out_.size()));
    t.run(owned_kernel_, single_item(), {});
    return out_.read();
  }

  void choose_data(cl_uint argument, std::size_t argument_size) {
    index = argument;
    size = argument_size;
    value = data_.data();
  }

  template <class Wrapper>
  void choose_object(cl_uint argument, const Wrapper& object) {
    const auto owner = std::make_shared<Wrapper>(object);
    objects_.push_back(owner);
    choose_data(argument, sizeof(object()));
    // Spare handles follow, in case a driver believes a size that is too large.
    std::ranges::fill(data_, object());
  }

  void point_to_null() { std::ranges::fill(data_, nullptr); }

  cl_kernel kernel = nullptr;
  cl_uint index = 0;
  std::size_t size = 0;
  const void* value = nullptr;

 protected:
  void use_kernel(const cl::Kernel& chosen) {
    owned_kernel_ = chosen;
    kernel = chosen();
    set_arguments(chosen, {out_});
  }

 private:
  cl::Kernel owned_kernel_;
  Buffer<std::uint8_t> out_ = t.in_out(Bytes(64));
  alignas(16) std::array<void*, 16> data_{};
  std::vector<std::shared_ptr<void>> objects_;
};

// Values, buffers and local memory

constexpr cl_uint int_index = 2;
constexpr cl_uint global_index = 11;
constexpr cl_uint local_index = 14;

class SetData : public SetArg {
 public:
  explicit SetData(Test& test) : SetArg(test) {
    const cl::Kernel data_kernel = t.kernel(kernel_file, "declare_data");
    use_kernel(data_kernel);
    const cl_int2 two{{1, 2}};
    const cl_int4 four{{3, 4, 5, 6}};
    set_arguments(data_kernel,
                  {cl_char{7}, 8, 9.0F, four, four, 10, four, two, two, cl_int{CL_INT_MAX}, first_,
                   first_, first_, cl::Local(sizeof(cl_uint))},
                  1);
    choose_data(int_index, sizeof(cl_int));
  }

  void choose_buffer(cl_uint argument) { choose_object(argument, second_.handle()); }

  void choose_local() {
    choose_data(local_index, 2 * sizeof(cl_uint));
    value = nullptr;
  }

 private:
  Buffer<cl_uint> first_ = t.input(std::array{11U});
  Buffer<cl_uint> second_ = t.input(std::array{12U});
};

struct Declaration {
  std::string name;
  cl_uint index;
  std::size_t size;
  std::size_t smaller;
  std::size_t larger;
  bool is_pointer = false;
};

/// The wrong sizes are those of a similar type: a lane, a packed vector or a neighbouring integer.
const std::vector<Declaration> declarations{
    {.name = "char", .index = 1, .size = 1, .smaller = 0, .larger = 4},
    {.name = "int", .index = int_index, .size = 4, .smaller = 3, .larger = 5},
    {.name = "float", .index = 3, .size = 4, .smaller = 2, .larger = 8},
    {.name = "vector", .index = 4, .size = 16, .smaller = 2, .larger = 32},
    {.name = "three_vector", .index = 5, .size = 16, .smaller = 12, .larger = 32},
    {.name = "typedef", .index = 6, .size = 4, .smaller = 2, .larger = 8},
    {.name = "vector_typedef", .index = 7, .size = 16, .smaller = 4, .larger = 32},
    {.name = "struct", .index = 8, .size = 8, .smaller = 4, .larger = 12},
    {.name = "union", .index = 9, .size = 8, .smaller = 4, .larger = 12},
    {.name = "enum", .index = 10, .size = 4, .smaller = 1, .larger = 8},
    {.name = "global_pointer",
     .index = global_index,
     .size = sizeof(cl_mem),
     .smaller = sizeof(cl_mem) / 2,
     .larger = 2 * sizeof(cl_mem),
     .is_pointer = true},
    {.name = "constant_pointer",
     .index = 12,
     .size = sizeof(cl_mem),
     .smaller = sizeof(cl_mem) - 1,
     .larger = sizeof(cl_mem) + 1,
     .is_pointer = true},
    {.name = "pointer_typedef",
     .index = 13,
     .size = sizeof(cl_mem),
     .smaller = 0,
     .larger = 2 * sizeof(cl_mem),
     .is_pointer = true},
};

/// Before OpenCL 3.1, CL_INVALID_ARG_VALUE stood for any value that does not suit its argument.
const std::vector<cl_int> unsuitable_memory{CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE};

std::vector<Mistake<SetData>> data_mistakes() {
  const auto choose_global = [](SetData& c) { c.choose_buffer(global_index); };
  std::vector<Mistake<SetData>> mistakes{
      {.name = "null_kernel",
       .allowed = {CL_INVALID_KERNEL},
       .rule = "The kernel must be valid.",
       .make = [](SetData& c) { c.kernel = nullptr; }},
      {.name = "index_past_last",
       .allowed = {CL_INVALID_ARG_INDEX},
       .rule = "The index must be less than the number of arguments.",
       .make = [](SetData& c) { c.index = local_index + 1; }},
      {.name = "largest_index",
       .allowed = {CL_INVALID_ARG_INDEX},
       .rule = "The index must be less than the number of arguments.",
       .make = [](SetData& c) { c.index = CL_UINT_MAX; }},
      {.name = "no_value_for_int",
       .allowed = {CL_INVALID_ARG_VALUE},
       .rule = "For an argument that is passed by value, arg_value must point to the data.",
       .make = [](SetData& c) { c.value = nullptr; },
       .needs = {needs::platform_before(3, 1)}},
      {.name = "value_for_local",
       .allowed = {CL_INVALID_ARG_VALUE},
       .rule = "For a local argument, arg_value must be NULL.",
       .make = [](SetData& c) { c.choose_data(local_index, c.size); },
       .needs = {needs::platform_before(3, 1)},
       .prepare = &SetData::choose_local},
      {.name = "zero_size_for_local",
       .allowed = {CL_INVALID_ARG_SIZE},
       .rule = "Before OpenCL 3.1, a local argument needs a size greater than 0.",
       .make = [](SetData& c) { c.size = 0; },
       .needs = {needs::platform_before(3, 1)},
       .prepare = &SetData::choose_local},
      {.name = "image_for_pointer",
       .allowed = unsuitable_memory,
       .rule = "The memory object for a pointer must be a buffer.",
       .make =
           [](SetData& c) {
             c.choose_object(c.index, make_image(c.t.context(), CL_MEM_READ_ONLY, {1, 2, 3, 4}));
           },
       .needs = {needs::images()},
       .prepare = choose_global},
      {.name = "buffer_of_other_context",
       .allowed = {CL_INVALID_CONTEXT, CL_INVALID_MEM_OBJECT},
       .rule = "A kernel and its arguments must have the same context.",
       .make =
           [](SetData& c) {
             c.choose_object(c.index, cl::Buffer(c.other_context().context(), CL_MEM_READ_ONLY, 4));
           },
       .needs = {needs::opencl(3, 1)},
       .prepare = choose_global},
  };

  for (const Declaration& declaration : declarations) {
    const auto choose = [declaration](SetData& c) {
      c.choose_data(declaration.index, declaration.size);
      if (declaration.is_pointer) c.choose_buffer(declaration.index);
    };
    for (const std::size_t size : {declaration.smaller, declaration.larger}) {
      mistakes.push_back(
          {.name = (size < declaration.size ? "small_size." : "large_size.") + declaration.name,
           .allowed = {CL_INVALID_ARG_SIZE},
           .rule = "arg_size must be the size of the argument's type, or of cl_mem for a pointer.",
           .make = [size](SetData& c) { c.size = size; },
           .prepare = choose});
    }
  }
  return mistakes;
}

const RegisterMistakes<SetData> data_tests{{.name = test_prefix, .function = "clSetKernelArg"},
                                           data_mistakes()};

// Images and samplers

class SetImage : public SetArg {
 public:
  explicit SetImage(Test& test) : SetArg(test) {
    const cl::Kernel image_kernel = t.kernel(kernel_file, "declare_images");
    use_kernel(image_kernel);
    set_arguments(image_kernel, {source_, target_, sampler_}, 1);
    choose_source();
  }

  void choose_source() { choose_image(1, CL_MEM_READ_ONLY); }
  void choose_target() { choose_image(2, CL_MEM_WRITE_ONLY); }
  void choose_sampler() { choose_object(3, make_sampler(t.context(), CL_ADDRESS_CLAMP)); }
  void choose_image(cl_uint argument, cl_mem_flags flags) {
    choose_object(argument, make_image(t.context(), flags, Words(8, 5)));
  }

  void choose_image_array() {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT32};
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
    shape.image_width = shape.image_height = shape.image_array_size = 2;
    cl_int status = status_not_written;
    const cl::Memory image(
        clCreateImage(t.context()(), CL_MEM_READ_ONLY, &format, &shape, nullptr, &status), false);
    check_call(status, "clCreateImage");
    choose_object(index, image);
  }

 private:
  cl::Image2D source_ = make_image(t.context(), CL_MEM_READ_ONLY, {1, 2, 3, 4});
  cl::Image2D target_ = make_image(t.context(), CL_MEM_WRITE_ONLY, {1, 2, 3, 4});
  cl::Sampler sampler_ = make_sampler(t.context(), CL_ADDRESS_CLAMP_TO_EDGE);
};

const RegisterMistakes<SetImage> image_tests{
    {.name = test_prefix, .function = "clSetKernelArg", .needs = {needs::images()}},
    {
        {.name = "small_size.image",
         .allowed = {CL_INVALID_ARG_SIZE},
         .rule = "For an image, arg_size must be the size of cl_mem.",
         .make = [](SetImage& c) { c.size /= 2; }},
        {.name = "large_size.image",
         .allowed = {CL_INVALID_ARG_SIZE},
         .rule = "For an image, arg_size must be the size of cl_mem.",
         .make = [](SetImage& c) { c.size *= 2; },
         .prepare = &SetImage::choose_target},
        {.name = "no_value_for_image",
         .allowed = unsuitable_memory,
         .rule = "For an image, arg_value must not be NULL.",
         .make = [](SetImage& c) { c.value = nullptr; }},
        {.name = "null_image",
         .allowed = unsuitable_memory,
         .rule = "For an image, arg_value must not point to NULL.",
         .make = &SetImage::point_to_null},
        {.name = "buffer_for_image",
         .allowed = unsuitable_memory,
         .rule = "The memory object for an image argument must be an image.",
         .make =
             [](SetImage& c) {
               c.choose_object(c.index, cl::Buffer(c.t.context(), CL_MEM_READ_ONLY, 64));
             }},
        {.name = "image_of_other_type",
         .allowed = unsuitable_memory,
         .rule = "An image must have the type that its argument is declared with.",
         .make = &SetImage::choose_image_array},
        {.name = "write_only_image_for_reading",
         .allowed = {CL_INVALID_ARG_VALUE},
         .rule = "A read_only argument refuses an image with CL_MEM_WRITE_ONLY.",
         .make = [](SetImage& c) { c.choose_image(c.index, CL_MEM_WRITE_ONLY); }},
        {.name = "read_only_image_for_writing",
         .allowed = {CL_INVALID_ARG_VALUE},
         .rule = "A write_only argument refuses an image with CL_MEM_READ_ONLY.",
         .make = [](SetImage& c) { c.choose_image(c.index, CL_MEM_READ_ONLY); },
         .prepare = &SetImage::choose_target},
        {.name = "small_size.sampler",
         .allowed = {CL_INVALID_ARG_SIZE},
         .rule = "For a sampler, arg_size must be the size of cl_sampler.",
         .make = [](SetImage& c) { c.size /= 2; },
         .prepare = &SetImage::choose_sampler},
        {.name = "large_size.sampler",
         .allowed = {CL_INVALID_ARG_SIZE},
         .rule = "For a sampler, arg_size must be the size of cl_sampler.",
         .make = [](SetImage& c) { c.size *= 2; },
         .prepare = &SetImage::choose_sampler},
        {.name = "no_value_for_sampler",
         .allowed = {CL_INVALID_SAMPLER, CL_INVALID_ARG_VALUE},
         .rule = "For a sampler, arg_value must not be NULL.",
         .make = [](SetImage& c) { c.value = nullptr; },
         .prepare = &SetImage::choose_sampler},
        {.name = "null_sampler",
         .allowed = {CL_INVALID_SAMPLER, CL_INVALID_ARG_VALUE},
         .rule = "For a sampler, arg_value must not point to NULL.",
         .make = &SetImage::point_to_null,
         .prepare = &SetImage::choose_sampler},
        {.name = "sampler_of_other_context",
         .allowed = {CL_INVALID_CONTEXT},
         .rule = "A kernel and its arguments must have the same context.",
         .make =
             [](SetImage& c) {
               c.choose_object(c.index,
                               make_sampler(c.other_context().context(), CL_ADDRESS_CLAMP));
             },
         .needs = {needs::opencl(3, 1)},
         .prepare = &SetImage::choose_sampler},
    }};

class SetDepthImage : public SetArg {
 public:
  explicit SetDepthImage(Test& test) : SetArg(test) {
    need(t, features::depth_images);
    const cl::Kernel depth_kernel =
        t.kernel(kernel_file, "declare_depth_image", "-DHAS_DEPTH_IMAGES");
    use_kernel(depth_kernel);
    first_ = make_depth_image(1);
    set_arguments(depth_kernel, {first_}, 1);
    choose_object(1, make_depth_image(2));
  }

 private:
  cl::Image2D make_depth_image(std::size_t width) {
    return {t.context(), CL_MEM_READ_ONLY, cl::ImageFormat(CL_DEPTH, CL_FLOAT), width, 1};
  }

  cl::Image2D first_;
};

const RegisterMistakes<SetDepthImage> depth_image_tests{
    {.name = test_prefix, .function = "clSetKernelArg", .needs = {needs::images()}},
    {{.name = "colour_image_for_depth",
      .allowed = unsuitable_memory,
      .rule = "The image for a depth image argument must have the channel order CL_DEPTH.",
      .make = [](SetDepthImage& c) {
        c.choose_object(c.index, make_image(c.t.context(), CL_MEM_READ_ONLY, Words(12)));
      }}}};

// Pipes and device queues

class SetPipe : public SetArg {
 public:
  explicit SetPipe(Test& test) : SetArg(test) {
    need(t, features::pipes);
    first_ = cl::Pipe(t.context(), sizeof(cl_int), 8);
    const cl::Kernel pipe_kernel =
        t.kernel(kernel_file, "declare_pipe", modern_language_option(t) + " -DHAS_PIPES");
    use_kernel(pipe_kernel);
    set_arguments(pipe_kernel, {first_}, 1);
    choose_object(1, cl::Pipe(t.context(), sizeof(cl_int), 32));
  }

 private:
  cl::Pipe first_;
};

const RegisterMistakes<SetPipe> pipe_tests{
    {.name = test_prefix, .function = "clSetKernelArg"},
    {
        {.name = "small_size.pipe",
         .allowed = {CL_INVALID_ARG_SIZE},
         .rule = "For a pipe, arg_size must be the size of cl_mem.",
         .make = [](SetPipe& c) { c.size /= 2; }},
        {.name = "null_pipe",
         .allowed = unsuitable_memory,
         .rule = "For a pipe, arg_value must not point to NULL.",
         .make = &SetPipe::point_to_null},
        {.name = "buffer_for_pipe",
         .allowed = unsuitable_memory,
         .rule = "The memory object for a pipe argument must be a pipe.",
         .make =
             [](SetPipe& c) {
               c.choose_object(c.index, cl::Buffer(c.t.context(), CL_MEM_READ_WRITE, 4096));
             }},
    }};

class SetQueue : public SetArg {
 public:
  explicit SetQueue(Test& test) : SetArg(test) {
    need(t, features::device_queues);
    use_kernel(
        t.kernel(kernel_file, "declare_queue", modern_language_option(t) + " -DHAS_DEVICE_QUEUES"));
    const std::array<cl_queue_properties, 3> properties{
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_int status = status_not_written;
    const cl::CommandQueue queue(clCreateCommandQueueWithProperties(t.context()(), t.device().id(),
                                                                    properties.data(), &status));
    check_call(status, "clCreateCommandQueueWithProperties");
    choose_object(1, queue);
  }

  /// A kernel cannot tell one queue from another.
  Bytes state() override { return {}; }
};

const RegisterMistakes<SetQueue> queue_tests{
    {.name = test_prefix, .function = "clSetKernelArg"},
    {
        {.name = "small_size.device_queue",
         .allowed = {CL_INVALID_ARG_SIZE},
         .rule = "For a device queue, arg_size must be the size of cl_command_queue.",
         .make = [](SetQueue& c) { c.size /= 2; }},
        {.name = "null_device_queue",
         .allowed = {CL_INVALID_DEVICE_QUEUE, CL_INVALID_ARG_VALUE},
         .rule = "For a device queue, arg_value must not point to NULL.",
         .make = &SetQueue::point_to_null},
        {.name = "host_queue_for_device_queue",
         .allowed = {CL_INVALID_DEVICE_QUEUE, CL_INVALID_ARG_VALUE},
         .rule = "The queue for a queue_t argument must be a device queue.",
         .make = [](SetQueue& c) { c.choose_object(c.index, c.t.queue()); }},
    }};

}  // namespace
}  // namespace utest::launching
