// The errors of clEnqueueNDRangeKernel and clEnqueueTask.
#include <algorithm>

#include "utest/mistakes.hpp"
#include "utest/suites/api/launch/recorded_launch.hpp"

namespace utest::launching {
namespace {

/// Launches a kernel that counts its work-items.
class Launch : public Command {
 public:
  explicit Launch(Test& test) : Command(test) { use_kernel({}); }

  Bytes state() override { return count_.read(); }

  void use_kernel(const std::string& options, std::optional<cl_uint> unset_argument = {}) {
    kernel = t.kernel(range_kernels, "count_items", options);
    bind(count_.handle(), unset_argument);
  }

  void use_kernel_of_other_context() {
    kernel = cl::Kernel(other_context().build(load_source(range_kernels)), "count_items");
    foreign_count_ = cl::Buffer(other_context().context(), CL_MEM_READ_WRITE, sizeof(cl_uint));
    bind(foreign_count_, {});
  }

  cl::Kernel kernel;

 private:
  void bind(const cl::Buffer& count, std::optional<cl_uint> unset_argument) const {
    const std::array<Argument, 3> arguments{count, cl::Local(sizeof(cl_uint)), cl_uint{1}};
    for (cl_uint index = 0; index < arguments.size(); ++index) {
      if (index != unset_argument) arguments[index].bind(kernel, index);
    }
  }

  Buffer<std::uint8_t> count_ = t.in_out(Bytes(sizeof(cl_uint)));
  cl::Buffer foreign_count_;
};

/// What both entry points must refuse.
template <class SomeLaunch>
std::vector<Mistake<SomeLaunch>> kernel_mistakes() {
  std::vector<Mistake<SomeLaunch>> mistakes{
      {.name = "null_kernel",
       .allowed = {CL_INVALID_KERNEL},
       .rule = "The kernel must be valid.",
       .make = [](Launch& c) { c.kernel = cl::Kernel(); }},
      {.name = "kernel_of_other_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "The kernel and the queue must have the same context.",
       .make = &Launch::use_kernel_of_other_context},
  };
  const std::array<std::string, 3> arguments{"buffer", "local", "value"};
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    mistakes.push_back({.name = "unset_argument." + arguments[index],
                        .allowed = {CL_INVALID_KERNEL_ARGS},
                        .rule = "Every argument must be set before a launch.",
                        .make = [index](Launch& c) { c.use_kernel({}, index); }});
  }
  return mistakes;
}

class RangeLaunch : public Launch {
 public:
  using Launch::Launch;

  void require_size(const Sizes& size) {
    use_kernel(required_size_options(t, size));
    std::ranges::copy(size, local.begin());
  }

  /// Makes the range one group that is a row too large, in as many dimensions as that takes.
  void exceed_group_limit() {
    std::size_t wanted = t.device().work_group_limit(kernel) + 1;
    for (std::size_t d = 0; d < 3; ++d) {
      global[d] = local[d] = std::min<std::uint64_t>(wanted, widest(d));
      wanted = (wanted + local[d] - 1) / local[d];
    }
    need(wanted == 1, "dimensions whose limits together exceed that of a group");
  }

  [[nodiscard]] std::size_t widest(std::size_t dimension) const {
    return t.capabilities().max_work_item_sizes.at(dimension);
  }

  cl_uint dimensions = 3;
  // With room for one dimension too many.
  Sizes offset = Sizes(t.capabilities().max_work_item_sizes.size() + 1, 0);
  Sizes global = Sizes(offset.size(), 12);
  Sizes local = Sizes(offset.size(), 1);
  bool has_global = true;

 private:
  Answer enqueue(cl_event* event) override {
    return {.status = clEnqueueNDRangeKernel(queue, kernel(), dimensions, offset.data(),
                                             has_global ? global.data() : nullptr, local.data(),
                                             wait_count, wait_list, event)};
  }
};

std::vector<Mistake<RangeLaunch>> mistakes_in_dimension(std::size_t d) {
  const std::string suffix = {'.', "xyz"[d]};
  return {
      {.name = "zero_global_size" + suffix,
       .allowed = {CL_INVALID_GLOBAL_WORK_SIZE},
       .rule = "Before OpenCL 2.1, no global size may be 0.",
       .make = [d](RangeLaunch& c) { c.global[d] = 0; },
       .needs = {needs::device_before(2, 1)}},
      {.name = "offset_overflows" + suffix,
       .allowed = {CL_INVALID_GLOBAL_OFFSET},
       .rule = "The offset plus the global size must fit the device's size_t.",
       .make =
           [d](RangeLaunch& c) {
             need(device_value<cl_uint>(c.t, CL_DEVICE_ADDRESS_BITS) <= 8 * sizeof(std::size_t),
                  "a device whose size_t is no wider than the host's");
             c.offset[d] = largest_size(c.t) - c.global[d] + 1;
           }},
      {.name = "local_size_does_not_divide" + suffix,
       .allowed = {CL_INVALID_WORK_GROUP_SIZE},
       .rule = "In OpenCL C 1.2, the local size must divide the global size.",
       .make = [d](RangeLaunch& c) { c.global[d] += 1; },
       .prepare =
           [d](RangeLaunch& c) {
             need(c.widest(d) >= 2, "work-groups of 2 items in each dimension");
             c.local[d] = 2;
           }},
      {.name = "zero_local_size" + suffix,
       .allowed = {CL_INVALID_WORK_GROUP_SIZE},
       .rule = "A work-group must have work-items.",
       .make = [d](RangeLaunch& c) { c.local[d] = 0; },
       .needs = {needs::opencl(3, 1)}},
      // Such a group is often too large as a whole as well.
      {.name = "local_size_too_wide" + suffix,
       .allowed = {CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_WORK_GROUP_SIZE},
       .rule = "A local size must not exceed the device's limit for its dimension.",
       .make = [d](RangeLaunch& c) { c.global[d] = c.local[d] = c.widest(d) + 1; }},
      {.name = "not_the_required_size" + suffix,
       .allowed = {CL_INVALID_WORK_GROUP_SIZE},
       .rule = "The local size must be the kernel's reqd_work_group_size.",
       .make = [d](RangeLaunch& c) { c.local[d] -= 1; },
       .prepare =
           [](RangeLaunch& c) {
             c.require_size({2, 3, 2});
           }},
  };
}

std::vector<Mistake<RangeLaunch>> range_mistakes() {
  std::vector<Mistake<RangeLaunch>> mistakes{
      {.name = "no_dimensions",
       .allowed = {CL_INVALID_WORK_DIMENSION},
       .rule = "A range has at least one dimension.",
       .make = [](RangeLaunch& c) { c.dimensions = 0; }},
      {.name = "too_many_dimensions",
       .allowed = {CL_INVALID_WORK_DIMENSION},
       .rule = "A range has at most CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS dimensions.",
       .make = [](RangeLaunch& c) { c.dimensions = c.global.size(); }},
      {.name = "no_global_size",
       .allowed = {CL_INVALID_GLOBAL_WORK_SIZE},
       .rule = "Before OpenCL 2.1, the global size must not be NULL.",
       .make = [](RangeLaunch& c) { c.has_global = false; },
       .needs = {needs::device_before(2, 1)}},
      {.name = "global_size_overflows",
       .allowed = {CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_GLOBAL_OFFSET},
       .rule = "A global size must fit the device's size_t.",
       .make =
           [](RangeLaunch& c) {
             c.global[0] = largest_size(c.t) + 1;
             need(c.global[0] != 0, "a device whose size_t is narrower than the host's");
           }},
      {.name = "group_too_large",
       .allowed = {CL_INVALID_WORK_GROUP_SIZE},
       .rule = "A group must not have more than CL_KERNEL_WORK_GROUP_SIZE work-items.",
       .make = &RangeLaunch::exceed_group_limit},
      {.name = "too_few_dimensions_for_required_size",
       .allowed = {CL_INVALID_WORK_GROUP_SIZE},
       .rule = "Only dimensions of a reqd_work_group_size that are 1 may be left out.",
       .make = [](RangeLaunch& c) { c.dimensions = 2; },
       .prepare =
           [](RangeLaunch& c) {
             c.require_size({2, 3, 2});
           }},
      {.name = "non_uniform_despite_option",
       .allowed = {CL_INVALID_WORK_GROUP_SIZE},
       .rule = "With -cl-uniform-work-group-size, the local size must divide the global size.",
       .make = [](RangeLaunch& c) { c.global[0] += 1; },
       .needs = {needs::opencl(2, 0), needs::work_group_size(2)},
       .prepare =
           [](RangeLaunch& c) {
             c.use_kernel(modern_language_option(c.t) + " -cl-uniform-work-group-size");
             c.local[0] = 2;
           }},
  };
  std::ranges::copy(kernel_mistakes<RangeLaunch>(), std::back_inserter(mistakes));
  for (const std::size_t dimension : {0, 1, 2})
    std::ranges::copy(mistakes_in_dimension(dimension), std::back_inserter(mistakes));
  return mistakes;
}

const RegisterMistakes<RangeLaunch> range_tests{
    {.name = "api.nd_range_kernel", .function = "clEnqueueNDRangeKernel"}, range_mistakes()};

class TaskLaunch : public Launch {
 public:
  using Launch::Launch;

 private:
  Answer enqueue(cl_event* event) override {
    return {.status = clEnqueueTask(queue, kernel(), wait_count, wait_list, event)};
  }
};

std::vector<Mistake<TaskLaunch>> task_mistakes() {
  std::vector<Mistake<TaskLaunch>> mistakes = kernel_mistakes<TaskLaunch>();
  mistakes.push_back(
      {.name = "required_size",
       .allowed = {CL_INVALID_WORK_GROUP_SIZE},
       .rule = "A task's kernel must not require a group of more than one work-item.",
       .make = [](TaskLaunch& c) {
         c.use_kernel(required_size_options(c.t, {4, 1, 1}));
       }});
  return mistakes;
}

const RegisterMistakes<TaskLaunch> task_tests{{.name = "api.task", .function = "clEnqueueTask"},
                                              task_mistakes()};

}  // namespace
}  // namespace utest::launching
