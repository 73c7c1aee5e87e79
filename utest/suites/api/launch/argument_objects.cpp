// Setting Kernel Arguments: buffers, local memory, images and samplers, and when values are taken.
#include <deque>

#include "utest/suites/api/launch/support.hpp"
#include "utest/waiting.hpp"

namespace utest::launching {
namespace {

constexpr const char* batch = "api.argument.objects";
constexpr std::size_t items = 16;
const Range all_items{.global = {items}, .local = {1}};

cl::Kernel object_kernel(Test& t, const std::string& name) {
  return t.kernel("api/launch/argument_objects.cl", name);
}

/// A full set of arguments for add_sources.
struct Sum {
  explicit Sum(Test& t)
      : a(t.random().integers<cl_uint>(items)),
        b(t.random().integers<cl_uint>(items)),
        c(static_cast<cl_uint>(t.random().next())),
        a_buffer(t.input(a).handle()),
        b_buffer(t.input(b).handle()),
        out(t.output<cl_uint>(items)) {}

  void bind(const cl::Kernel& kernel) { set_arguments(kernel, {out, a_buffer, b_buffer, c}); }

  void expect_result(Test& t, const std::string& subject) const {
    Words expected;
    for (std::size_t i = 0; i < items; ++i)
      expected.push_back(a[i] + 3 * b[i] + c);
    t.expect_equal(out.read(), expected, {subject});
    out.after_launch();
  }

  Words a;
  Words b;
  cl_uint c;
  cl::Buffer a_buffer;
  cl::Buffer b_buffer;
  Buffer<cl_uint> out;
};

// Buffers

void sub_buffers(Test& t) {
  Sum sum(t);
  const std::size_t stride =
      round_up(items * sizeof(cl_uint), t.capabilities().base_address_alignment);
  cl::Buffer parent(t.context(), CL_MEM_READ_ONLY, 3 * stride);
  const auto place = [&](const Words& words, std::size_t origin) {
    const cl_buffer_region region{origin, items * sizeof(cl_uint)};
    t.queue().enqueueWriteBuffer(parent, CL_TRUE, origin, region.size, words.data());
    return parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  sum.a_buffer = place(sum.a, stride);
  sum.b_buffer = place(sum.b, 2 * stride);
  const cl::Kernel kernel = object_kernel(t, "add_sources");
  sum.bind(kernel);
  enqueue(t, kernel, all_items);
  sum.expect_result(t, "the sums");
}

const Register sub_buffers_test{
    {.name = "api.argument.buffer.sub_buffers",
     .rule = "A global or constant pointer that is set to a sub-buffer points to its origin.",
     .batch = batch},
    sub_buffers};

void null_buffers(Test& t, const std::string& form) {
  const cl::Kernel kernel = object_kernel(t, "read_unless_null");
  Buffer<cl_uint> seven = t.input(Words{7});
  Buffer<cl_uint> out = t.output<cl_uint>(2);
  cl_mem no_buffer = nullptr;
  const void* null_value = form == "no_value" ? nullptr : &no_buffer;
  // Each argument starts as NULL, gets a buffer, and loses it again.
  for (const Words& expected : {Words{0, 0}, Words{7, 0}, Words{0, 7}, Words{7, 7}, Words{0, 0}}) {
    for (const cl_uint i : {0, 1}) {
      const void* value = expected[i] == 0 ? null_value : &seven.handle()();
      check_call(clSetKernelArg(kernel(), 1 + i, sizeof(cl_mem), value), "clSetKernelArg");
    }
    t.run(kernel, single_item(), {out});
    t.expect_equal(out.read(), expected, {"the global and the constant value, or 0 for NULL"});
  }
}

const Register null_buffers_tests{
    {.name = "api.argument.buffer.null",
     .rule = "A global or constant pointer is NULL if arg_value is NULL or points to NULL.",
     .batch = batch},
    std::vector<std::string>{"no_value", "null_handle"},
    null_buffers};

void one_buffer_twice(Test& t) {
  t.subcase("use", "written", [&] {
    Buffer<cl_uint> both = t.in_out(Words{0, 0, 0});
    t.run(object_kernel(t, "write_through_both"), single_item(), {both, both});
    t.expect_equal(both.read(), Words{11, 11, 1}, {"the sum, its copy, and whether a == b"});
  });
  t.subcase("use", "global_and_constant", [&] {
    const cl::Kernel kernel = object_kernel(t, "add_sources");
    Sum sum(t);
    sum.b = sum.a;
    sum.b_buffer = sum.a_buffer;
    sum.bind(kernel);
    enqueue(t, kernel, all_items);
    sum.expect_result(t, "the sums");
  });
}

const Register one_buffer_twice_test{
    {.name = "api.argument.buffer.twice",
     .rule = "Two arguments that are set to one buffer point to the same memory.",
     .batch = batch},
    one_buffer_twice};

void constant_sees_changes(Test& t) {
  const cl::Kernel kernel = object_kernel(t, "add_sources");
  Sum sum(t);
  sum.bind(kernel);
  for (const char* launch : {"the first sums", "the second sums", "the third sums"}) {
    sum.b = t.random().integers<cl_uint>(items);
    t.queue().enqueueWriteBuffer(sum.b_buffer, CL_TRUE, 0, items * sizeof(cl_uint), sum.b.data());
    enqueue(t, kernel, all_items);
    sum.expect_result(t, launch);
  }
}

const Register constant_sees_changes_test{
    {.name = "api.argument.buffer.constant_sees_changes",
     .rule = "An argument refers to a buffer, not to what it held when the argument was set.",
     .batch = batch},
    constant_sees_changes};

void not_retained(Test& t) {
  const cl::Kernel kernel = object_kernel(t, "add_sources");
  const CallbackLog deletions;
  {
    const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, 64);
    check_call(clSetMemObjectDestructorCallback(buffer(), CallbackLog::on_object<cl_mem>,
                                                deletions.user_data()),
               "clSetMemObjectDestructorCallback");
    set_arguments(kernel, {buffer});
  }
  deletions.expect_count(t, 1);
}

const Register not_retained_test{{.name = "api.argument.buffer.not_retained",
                                  .rule = "A kernel holds no reference to its arguments.",
                                  .batch = batch},
                                 not_retained};

// Local memory

void local_areas(Test& t) {
  const cl::Kernel kernel = object_kernel(t, "use_local_areas");
  const std::size_t group = t.device().group_size_up_to(4, kernel);
  const std::size_t all = 5 * group;
  const cl_uint4 masks{{0, sizeof(cl_uint16) - 1, sizeof(cl_ushort) - 1, sizeof(cl_uint4) - 1}};
  const auto describe = [](std::size_t index) {
    constexpr std::array meanings{
        "damaged bytes of the kernel's own array", "damaged bytes of the uchar area",
        "damaged bytes of the uint16 area",        "damaged bytes of the ushort area",
        "damaged bytes of the uint4 area",         "misalignment of the uint16 area",
        "misalignment of the ushort area",         "misalignment of the uint4 area"};
    return std::vector<NamedValue>{{"counting", Value::of(meanings.at(index % meanings.size()))}};
  };
  Buffer<cl_uint> out = t.output<cl_uint>(8 * all);
  // One kernel's areas grow and shrink, and odd sizes come before strict alignments.
  for (const cl_uint4& sizes : {cl_uint4{{1, 64, 2, 16}}, cl_uint4{{131, 192, 70, 208}},
                                cl_uint4{{3, 65, 7, 17}}, cl_uint4{{257, 64, 258, 16}}}) {
    t.run(kernel, {{all}, {group}},
          {out, sizes, masks, cl::Local(sizes.s[0]), cl::Local(sizes.s[1]), cl::Local(sizes.s[2]),
           cl::Local(sizes.s[3])});
    t.expect_equal(out.read(), Words(out.size()), {.name = "the faults", .inputs = describe});
  }
}

const Register local_areas_test{
    {.name = "api.argument.local.areas",
     .rule = "Each local argument gets an area of its own in each group, of the size last set and "
             "aligned for its type.",
     .batch = batch},
    local_areas};

void empty_local_area(Test& t) {
  const cl::Kernel kernel = object_kernel(t, "fill_local_area");
  if (!t.expect_status(clSetKernelArg(kernel(), 1, 0, nullptr), {CL_SUCCESS}, "clSetKernelArg")) {
    return;
  }
  Buffer<cl_uint> out = t.output<cl_uint>(1);
  set_arguments(kernel, {cl_uint{0}}, 2);
  t.run(kernel, single_item(), {out});
  t.expect_equal(out.read(), Words{0}, {"the result"});
}

const Register empty_local_area_test{
    {.name = "api.argument.local.empty",
     .rule = "From OpenCL 3.1 on, a local argument may have a size of 0.",
     .needs = {needs::opencl(3, 1)},
     .batch = batch},
    empty_local_area};

// When values are taken

void copied_when_set(Test& t) {
  const cl::Kernel kernel = object_kernel(t, "add_sources");
  Sum sum(t);
  sum.bind(kernel);
  cl_uint value = ++sum.c;
  check_call(clSetKernelArg(kernel(), 3, sizeof value, &value), "clSetKernelArg");
  value = ~value;
  cl_mem handle = sum.a_buffer();
  check_call(clSetKernelArg(kernel(), 1, sizeof handle, &handle), "clSetKernelArg");
  handle = sum.b_buffer();
  enqueue(t, kernel, all_items);
  sum.expect_result(t, "the sums");
}

const Register copied_when_set_test{
    {.name = "api.argument.copied_when_set",
     .rule = "What arg_value points to is copied, and may be reused when clSetKernelArg returns.",
     .batch = batch},
    copied_when_set};

void persist(Test& t) {
  const cl::Kernel kernel = object_kernel(t, "add_sources");
  const cl::Kernel sibling = object_kernel(t, "add_sources");
  Sum sum(t);
  Sum other(t);
  sum.bind(kernel);
  other.bind(sibling);
  const auto expect_both = [&](const std::string& when) {
    sum.out.before_launch();
    other.out.before_launch();
    enqueue(t, kernel, all_items);
    enqueue(t, sibling, all_items);
    sum.expect_result(t, "the sums " + when);
    other.expect_result(t, "the sums of another kernel object " + when);
  };
  expect_both("at first");
  expect_both("without a change");
  set_arguments(kernel, {++sum.c}, 3);
  expect_both("after a new value");
  sum.a = other.b;
  set_arguments(kernel, {other.b_buffer}, 1);
  expect_both("after a new buffer");
}

const Register persist_test{
    {.name = "api.argument.persists",
     .rule = "An argument keeps its value until that argument of that kernel object is set again.",
     .batch = batch},
    persist};

void changed_after_enqueue(Test& t, const std::string& afterwards) {
  cl::Kernel kernel = object_kernel(t, "add_sources");
  std::deque<Sum> sums;
  for (int i = 0; i < 4; ++i)
    sums.emplace_back(t);
  Sum never_launched(t);
  Backlog backlog(t);
  for (Sum& sum : sums) {
    sum.bind(kernel);
    enqueue(t, kernel, all_items);
  }

  if (afterwards == "changed") never_launched.bind(kernel);
  backlog.start();
  if (afterwards == "kernel_released") kernel = cl::Kernel();
  std::vector<cl::Buffer> successors;
  if (afterwards == "buffers_released") {
    for (Sum& sum : sums) {
      sum.a_buffer = cl::Buffer();
      sum.b_buffer = cl::Buffer();
    }
    // These would take the place of buffers that went too early.
    for (std::size_t i = 0; i < 2 * sums.size(); ++i) {
      successors.emplace_back(t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                              items * sizeof(cl_uint), never_launched.a.data());
    }
  }
  for (const Sum& sum : sums)
    sum.expect_result(t, "the sums");
}

const Register changed_after_enqueue_tests{
    {.name = "api.argument.after_enqueue",
     .rule = "A launch keeps the kernel and the arguments that it was enqueued with.",
     .batch = batch},
    std::vector<std::string>{"changed", "kernel_released", "buffers_released"},
    changed_after_enqueue};

void local_size_after_enqueue(Test& t) {
  const cl::Kernel kernel = object_kernel(t, "use_local_areas");
  const std::size_t group = t.device().group_size_up_to(4, kernel);
  Buffer<cl_uint> out = t.output<cl_uint>(8 * group);
  const auto bind = [&](cl_uint size) {
    const cl::LocalSpaceArg area = cl::Local(size);
    set_arguments(kernel,
                  {out, cl_uint4{{size, size, size, size}}, cl_uint4{}, area, area, area, area});
  };
  Gate gate(t);
  bind(192);
  enqueue(t, kernel, {{group}, {group}}, gate.event());
  bind(64);
  gate.open();
  t.expect_equal(out.read(), Words(out.size()), {"the damaged bytes"});
}

const Register local_size_after_enqueue_test{
    {.name = "api.argument.after_enqueue.local_size_changed",
     .rule = "A launch keeps the sizes of local memory that it was enqueued with.",
     .batch = batch},
    local_size_after_enqueue};

// Images and samplers

void images_and_samplers(Test& t, const std::string& afterwards) {
  const cl::Kernel kernel = object_kernel(t, "sample_outside");
  cl::Image2D one = make_image(t.context(), CL_MEM_READ_ONLY, {11, 12, 13, 14});
  cl::Image2D two = make_image(t.context(), CL_MEM_READ_WRITE, {21, 22, 23, 24});
  cl::Sampler edge = make_sampler(t.context(), CL_ADDRESS_CLAMP_TO_EDGE);
  cl::Sampler border = make_sampler(t.context(), CL_ADDRESS_CLAMP);
  std::array outs{t.output<cl_uint>(4), t.output<cl_uint>(4)};
  const std::array targets{make_image(t.context(), CL_MEM_WRITE_ONLY, Words(4)),
                           make_image(t.context(), CL_MEM_READ_WRITE, Words(4))};
  const cl_int x = -1;

  Backlog backlog(t);
  set_arguments(kernel, {outs[0], one, edge, x, two, border, targets[0]});
  enqueue(t, kernel, single_item());
  set_arguments(kernel, {outs[1], two, border, x, one, edge, targets[1]});
  enqueue(t, kernel, single_item());
  backlog.start();
  // New objects would take the place of any that went too early.
  if (afterwards == "images_released") {
    one = two = cl::Image2D();
    one = make_image(t.context(), CL_MEM_READ_ONLY, Words(4));
    two = make_image(t.context(), CL_MEM_READ_WRITE, Words(4));
  } else if (afterwards == "samplers_released") {
    edge = border = cl::Sampler();
    edge = make_sampler(t.context(), CL_ADDRESS_CLAMP);
    border = make_sampler(t.context(), CL_ADDRESS_CLAMP);
  }

  t.expect_equal(outs[0].read(), Words{11, 0, 21, 0}, {"the first launch's samples"});
  t.expect_equal(outs[1].read(), Words{0, 21, 0, 11}, {"the second launch's samples"});
  t.expect_equal(first_pixel(t.queue(), targets[0]), Words{21, 22, 23, 24},
                 {"the first launch's target"});
  t.expect_equal(first_pixel(t.queue(), targets[1]), Words{11, 12, 13, 14},
                 {"the second launch's target"});
}

const Register images_and_samplers_tests{
    {.name = "api.argument.images_and_samplers",
     .rule = "A launch uses the images and samplers that it was enqueued with, each in its place.",
     .needs = {needs::images()},
     .batch = batch},
    std::vector<std::string>{"swapped", "images_released", "samplers_released"},
    images_and_samplers};

}  // namespace
}  // namespace utest::launching
