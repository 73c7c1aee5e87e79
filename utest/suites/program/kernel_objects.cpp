// Creating Kernel Objects, retaining and releasing them, and Copying Kernel Objects.
#include <array>
#include <map>

#include "utest/harness/text.hpp"
#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"
#include "utest/waiting.hpp"

namespace utest::programs {
namespace {

constexpr const char* file = "program/kernel_objects.cl";
constexpr const char* batch = "program.kernel";

const std::vector<std::string> kernel_names{
    "mark_twice", "mark", "Mark", "without_arguments", "combine", "use_local_memory", "group_size"};
const std::map<std::string, cl_int> marks{{"mark", 1}, {"mark_twice", 2}, {"Mark", 3}};

cl::Program shared_program(Test& t) {
  return t.device().build(load_source(file));
}

cl_uint reference_count(Test& t, const cl::Kernel& kernel) {
  return query_value<cl_uint>(t, UTEST_QUERY(clGetKernelInfo, kernel(), CL_KERNEL_REFERENCE_COUNT));
}

void by_name(Test& t) {
  const cl::Program program = shared_program(t);
  for (const auto& [name, mark] : marks) {
    std::string lent_name = name;
    const cl::Kernel kernel(clCreateKernel(program(), lent_name.c_str(), nullptr));
    lent_name.assign(name.size(), '@');
    if (!t.expect(kernel() != nullptr, "clCreateKernel gives a kernel")) continue;
    t.expect_text(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(), name, "CL_KERNEL_FUNCTION_NAME");
    t.expect_equal(results_of(t.device(), kernel, 1)[0], mark, {"the result of " + name});
  }
}

const Register by_name_test{{.name = "program.kernel.by_name",
                             .rule = "clCreateKernel finds the kernel with exactly that name.",
                             .batch = batch},
                            by_name};

void listed(Test& t) {
  const cl::Program program = shared_program(t);
  const Query count = UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_NUM_KERNELS);
  t.expect_equal(query_value<std::size_t>(t, count), kernel_names.size(),
                 {"CL_PROGRAM_NUM_KERNELS"});
  const Query names = UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_KERNEL_NAMES);
  expect_names(t, split(query_text(t, names), ";"), kernel_names, "CL_PROGRAM_KERNEL_NAMES");
}

const Register listed_test{{.name = "program.kernel.listed",
                            .rule = "A program lists each of its kernels, and no other function.",
                            .batch = batch},
                           listed};

void create_all_with_room(Test& t, cl_uint spare) {
  const auto count = static_cast<cl_uint>(kernel_names.size());
  std::vector<cl_kernel> handles(count + spare + 1);
  cl_uint returned = 0;
  check_call(clCreateKernelsInProgram(shared_program(t)(), count + spare, handles.data(),
                                      spare == 0 ? nullptr : &returned),
             "clCreateKernelsInProgram");
  if (spare != 0) t.expect_equal(returned, count, {"num_kernels_ret"});
  t.expect(handles.back() == nullptr, "nothing is written past the array");

  const std::vector<cl::Kernel> kernels(handles.begin(), handles.begin() + count);
  std::vector<std::string> names;
  for (const cl::Kernel& kernel : kernels) {
    const std::string& name = names.emplace_back(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>());
    t.expect_equal(reference_count(t, kernel), 1, {"the reference count of " + name});
    if (!marks.contains(name)) continue;
    t.expect_equal(results_of(t.device(), kernel, 1)[0], marks.at(name), {"the result of " + name});
  }
  expect_names(t, names, kernel_names, "the kernels' names");
}

void create_all(Test& t) {
  t.subcase("room", "none", [&] {
    cl_uint count = 0;
    check_call(clCreateKernelsInProgram(shared_program(t)(), 0, nullptr, &count),
               "clCreateKernelsInProgram");
    t.expect_equal(count, static_cast<cl_uint>(kernel_names.size()), {"num_kernels_ret"});
  });
  t.subcase("room", "exact", [&] { create_all_with_room(t, 0); });
  t.subcase("room", "spare", [&] { create_all_with_room(t, 3); });
}

const Register create_all_test{
    {.name = "program.kernel.all_in_program",
     .rule = "clCreateKernelsInProgram makes one object for each kernel, or only counts them.",
     .batch = batch},
    create_all};

void count_references(Test& t) {
  const cl::Kernel kernel = t.kernel(file, "mark");
  const auto has_count = [&](cl_uint expected, const char* when) {
    return t.expect_equal(reference_count(t, kernel), expected, {when});
  };
  if (!has_count(1, "the reference count of a new kernel")) return;
  check_call(clRetainKernel(kernel()), "clRetainKernel");
  if (!has_count(2, "the reference count after clRetainKernel")) return;
  check_call(clReleaseKernel(kernel()), "clReleaseKernel");
  has_count(1, "the reference count after clReleaseKernel");
}

const Register count_references_test{
    {.name = "program.kernel.reference_count",
     .rule = "A kernel starts with one reference; retaining adds one and releasing takes one.",
     .batch = batch},
    count_references};

void outlives_program(Test& t) {
  const cl::Kernel kernel(t.device().build_anew(load_source("program/report_value.cl")), "report");
  t.expect_text(query_text(t, UTEST_QUERY(clGetKernelInfo, kernel(), CL_KERNEL_FUNCTION_NAME)),
                "report", "CL_KERNEL_FUNCTION_NAME");
  t.expect_equal(results_of(t.device(), kernel, 1)[0], default_value, {"the kernel's result"});
}

const Register outlives_program_test{
    {.name = "program.kernel.keeps_its_program",
     .rule = "A released program lives on for as long as one of its kernels does."},
    outlives_program};

// No kernel may be released while a user event holds a command, so a backlog keeps it in use.
void released_while_queued(Test& t) {
  constexpr int backlog = 200;
  Buffer<cl_int> out = t.in_out(std::vector<cl_int>{0});
  cl::Event launched;
  {
    const cl::Program program = t.device().build_anew(load_source("program/report_value.cl"));
    const cl::Kernel kernel(program, "report");
    set_arguments(kernel, {out});
    Gate gate(t.context());
    const std::vector<cl::Event> awaited{gate.event()};
    for (int i = 0; i < backlog; ++i)
      t.queue().enqueueNDRangeKernel(kernel, {}, {1}, {1}, i == 0 ? &awaited : nullptr, &launched);
    gate.open();
  }
  wait_for({launched});
  t.expect_equal(out.read()[0], default_value, {"the kernel's result"});
}

const Register released_while_queued_test{
    {.name = "program.kernel.released_while_queued",
     .rule =
         "A released kernel, and its program, live on until the commands that use it are done."},
    released_while_queued};

using Record = std::array<cl_int, 8>;

/// The kernel `combine` with every argument set, and the memory for it.
struct Combination {
  explicit Combination(Test& test) : t(test) {
    set_arguments(
        kernel, {out, table, cl::Local(sizeof(cl_int)), cl_int{2}, Record{3, 0, 0, 0, 0, 0, 0, 4}});
  }

  void expect_result(const cl::Kernel& launched, const std::vector<cl_int>& expected,
                     const char* subject, Location where = Location::here()) {
    out.before_launch();
    t.run(launched, {{1}, {1}}, {});
    out.after_launch();
    t.expect_equal(out.read(), expected, {subject}, where);
  }

  Test& t;
  Buffer<cl_int> out = t.output<cl_int>(4);
  Buffer<cl_int> table = t.input(std::vector<cl_int>{1});
  cl::Kernel kernel = t.kernel(file, "combine");
};

void separate_objects(Test& t) {
  Combination first(t);
  Combination second(t);
  set_arguments(second.kernel, {cl_int{20}}, 3);
  first.expect_result(first.kernel, {1, 2, 3, 4}, "the result of the first object");
  second.expect_result(second.kernel, {1, 20, 3, 4}, "the result of the second object");
}

const Register separate_objects_test{
    {.name = "program.kernel.separate_objects",
     .rule = "Two objects of one kernel function each hold their own arguments.",
     .batch = batch},
    separate_objects};

cl::Kernel clone_of(const cl::Kernel& kernel) {
  cl_int status = status_not_written;
  cl::Kernel clone(clCloneKernel(kernel(), &status));
  check_call(status, "clCloneKernel");
  return clone;
}

void clone_arguments(Test& t) {
  Combination original(t);
  const cl::Kernel clone = clone_of(original.kernel);
  original.table.write(std::vector<cl_int>{10});  // A buffer is shared, not copied.
  original.expect_result(clone, {10, 2, 3, 4}, "the result of the clone");

  set_arguments(original.kernel, {cl_int{20}}, 3);
  set_arguments(clone, {Record{30, 0, 0, 0, 0, 0, 0, 40}}, 4);
  original.expect_result(original.kernel, {10, 20, 3, 4}, "the result of the changed original");
  original.expect_result(clone, {10, 2, 30, 40}, "the result of the changed clone");

  original.kernel = cl::Kernel();
  original.expect_result(clone_of(clone), {10, 2, 30, 40}, "the result of the clone's clone");
}

const Register clone_arguments_test{
    {.name = "program.kernel.clone.arguments",
     .rule = "A clone starts with the arguments of its original, and is independent from then on.",
     .needs = {needs::opencl(2, 1)},
     .batch = batch},
    clone_arguments};

void clone_identity(Test& t) {
  const cl::Kernel original = t.kernel(file, "mark");
  const cl::Kernel second_reference(original(), true);
  const cl::Kernel clone = clone_of(original);
  t.expect_equal(reference_count(t, clone), 1, {"the reference count of the clone"});
  t.expect_equal(reference_count(t, original), 2, {"the reference count of the original"});
  t.expect_text(clone.getInfo<CL_KERNEL_FUNCTION_NAME>(), "mark", "CL_KERNEL_FUNCTION_NAME");
  t.expect(clone.getInfo<CL_KERNEL_PROGRAM>()() == shared_program(t)(),
           "the clone has the program of the original");
  t.expect_equal(results_of(t.device(), clone, 1)[0], 1, {"the result of the clone"});

  const cl::Kernel unset = clone_of(original);
  const std::size_t one = 1;
  t.expect_status(
      clEnqueueNDRangeKernel(t.queue()(), unset(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
      {CL_INVALID_KERNEL_ARGS}, "clEnqueueNDRangeKernel of a clone without arguments");
}

const Register clone_identity_test{
    {.name = "program.kernel.clone.identity",
     .rule = "A clone is as if newly created: it has one reference, and no argument that its "
             "original lacks.",
     .needs = {needs::opencl(2, 1)},
     .batch = batch},
    clone_identity};

void clone_svm_pointer(Test& t) {
  need(t, features::svm);
  const auto free_svm = [&](cl_int* pointer) {
    clFinish(t.queue()());
    clSVMFree(t.context()(), pointer);
  };
  std::array<cl_int, 2> values{};
  const std::unique_ptr<cl_int, decltype(free_svm)> memory(
      static_cast<cl_int*>(clSVMAlloc(t.context()(), CL_MEM_READ_WRITE, sizeof values, 0)),
      free_svm);
  check_call(memory ? CL_SUCCESS : CL_OUT_OF_RESOURCES, "clSVMAlloc");
  const auto copy = [&](void* to, const void* from) {
    check_call(
        clEnqueueSVMMemcpy(t.queue()(), CL_TRUE, to, from, sizeof values, 0, nullptr, nullptr),
        "clEnqueueSVMMemcpy");
  };
  copy(memory.get(), values.data());
  const cl::Kernel original = t.kernel(file, "mark");
  check_call(clSetKernelArgSVMPointer(original(), 0, memory.get() + 1), "clSetKernelArgSVMPointer");
  t.run(clone_of(original), {{1}, {1}}, {});
  copy(values.data(), memory.get());
  t.expect_equal(values, std::array{0, 1}, {"the shared memory"});
}

const Register clone_svm_pointer_test{{.name = "program.kernel.clone.svm_pointer",
                                       .rule = "A clone has the SVM pointers of its original.",
                                       .needs = {needs::opencl(2, 1)},
                                       .batch = batch},
                                      clone_svm_pointer};

}  // namespace
}  // namespace utest::programs
