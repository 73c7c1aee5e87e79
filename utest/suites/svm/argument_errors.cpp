// The errors of the calls that pass SVM pointers to a kernel.
#include "utest/mistakes.hpp"
#include "utest/suites/svm/shared_memory.hpp"

namespace utest::svm {
namespace {

class OnKernel : public Call {
 public:
  using Call::Call;

  SharedMemory memory{t, coarse, 64};
  cl::Kernel kernel = svm_kernel(t, "ignore");
};

class SetPointer : public OnKernel {
 public:
  using OnKernel::OnKernel;

  Answer make() override {
    return {.status = clSetKernelArgSVMPointer(kernel(), index, memory.data())};
  }

  cl_uint index = 0;
};

const RegisterMistakes<SetPointer> set_pointer_tests{
    {.name = "svm.set_kernel_arg_svm_pointer", .function = "clSetKernelArgSVMPointer"},
    {
        {.name = "null_kernel",
         .allowed = {CL_INVALID_KERNEL},
         .rule = "The kernel must be valid.",
         .make = [](SetPointer& c) { c.kernel = cl::Kernel(); }},
        {.name = "index_past_last",
         .allowed = {CL_INVALID_ARG_INDEX},
         .rule = "The index must be less than the number of arguments.",
         .make = [](SetPointer& c) { c.index = 3; }},
        {.name = "value_argument",
         .allowed = {CL_INVALID_ARG_INDEX, CL_INVALID_ARG_VALUE},
         .rule = "An SVM pointer is only valid for a global or constant pointer.",
         .make = [](SetPointer& c) { c.index = 1; }},
        {.name = "local_argument",
         .allowed = {CL_INVALID_ARG_INDEX, CL_INVALID_ARG_VALUE},
         .rule = "An SVM pointer is only valid for a global or constant pointer.",
         .make = [](SetPointer& c) { c.index = 2; }},
    }};

class SetExecInfo : public OnKernel {
 public:
  using OnKernel::OnKernel;

  Answer make() override { return {.status = clSetKernelExecInfo(kernel(), name, size, value)}; }

  void choose_system_switch() {
    name = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    size = sizeof(cl_bool);
    value = switches.data();
  }

  std::array<void*, 2> pointers{memory.data(), memory.data()};
  std::array<cl_bool, 2> switches{CL_FALSE, CL_FALSE};
  cl_kernel_exec_info name = CL_KERNEL_EXEC_INFO_SVM_PTRS;
  std::size_t size = sizeof(void*);
  const void* value = pointers.data();
};

const RegisterMistakes<SetExecInfo> exec_info_tests{
    {.name = "svm.set_kernel_exec_info", .function = "clSetKernelExecInfo"},
    {
        {.name = "null_kernel",
         .allowed = {CL_INVALID_KERNEL},
         .rule = "The kernel must be valid.",
         .make = [](SetExecInfo& c) { c.kernel = cl::Kernel(); }},
        {.name = "unknown_name",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The name must be one of the execution properties.",
         .make = [](SetExecInfo& c) { c.name = unassigned_name; }},
        {.name = "size_without_pointers",
         .allowed = {CL_INVALID_VALUE},
         .rule = "If the value is NULL, its size must be 0.",
         .make = [](SetExecInfo& c) { c.value = nullptr; }},
        {.name = "part_of_a_pointer",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The size of a set of pointers must be a multiple of a pointer's.",
         .make = [](SetExecInfo& c) { c.size += 1; }},
        {.name = "size_without_switch",
         .allowed = {CL_INVALID_VALUE},
         .rule = "If the value is NULL, its size must be 0.",
         .make = [](SetExecInfo& c) { c.value = nullptr; },
         .prepare = &SetExecInfo::choose_system_switch},
        {.name = "short_switch",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The size of the switch for system pointers must be that of cl_bool.",
         .make = [](SetExecInfo& c) { c.size = 1; },
         .prepare = &SetExecInfo::choose_system_switch},
        {.name = "unsupported_system_pointers",
         .allowed = {CL_INVALID_OPERATION},
         .rule = "System pointers can only be switched on where a device offers them.",
         .make =
             [](SetExecInfo& c) {
               require_no_sharing(c.t.device(), system_wide);
               c.switches[0] = CL_TRUE;
             },
         .prepare = &SetExecInfo::choose_system_switch},
    }};

void unsupported_system_pointer(Test& t) {
  const cl::Kernel kernel = svm_kernel(t, "ignore");
  require_no_sharing(t.device(), system_wide);
  const HostBytes memory(64, 0);
  const cl_int status = clSetKernelArgSVMPointer(kernel(), 0, memory.data());
  t.expect_status(status, {CL_SUCCESS, CL_INVALID_ARG_VALUE}, "clSetKernelArgSVMPointer");
  if (status != CL_SUCCESS) return;
  set_arguments(kernel, {cl_uint{0}, cl::Local(4)}, 1);
  const std::size_t one = 1;
  t.expect_status(
      clEnqueueNDRangeKernel(t.queue()(), kernel(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
      {CL_INVALID_OPERATION}, "clEnqueueNDRangeKernel");
  t.queue().finish();
}

const Register system_pointer_test{
    {.name = "svm.argument.unsupported_system_pointer",
     .rule = "Without system SVM, a system pointer is refused as an argument or at the launch.",
     .batch = kernel_batch},
    unsupported_system_pointer};

}  // namespace
}  // namespace utest::svm
