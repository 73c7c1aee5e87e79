// cl_khr_suggested_local_work_size
#include "utest/suites/ext/extension.hpp"

namespace utest::ext {
namespace {

using Sizes = std::vector<std::size_t>;

constexpr const char* function_name = "clGetKernelSuggestedLocalWorkSizeKHR";
constexpr std::size_t unwritten = 0xBAD'C0DE;

Requirement suggestions() {
  return needs::extension("cl_khr_suggested_local_work_size");
}

cl::Kernel reporting_kernel(Device& device) {
  return {device.build(load_source("ext/local_size.cl")), "report_local_size"};
}

struct Suggest : Call {
  explicit Suggest(Test& test) : Call(test) { set_arguments(kernel, {seen, cl::Local(16)}); }
  Answer make() override {
    const auto list = [](const Sizes& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
    return {UTEST_EXTENSION(t, clGetKernelSuggestedLocalWorkSizeKHR)(
        queue, kernel(), dimensions, list(offset), list(global), output)};
  }

  Buffer<cl_uint> seen = t.output<cl_uint>(3);
  cl_command_queue queue = t.queue()();
  cl::Kernel kernel = reporting_kernel(t.device());
  cl_uint dimensions = 3;
  Sizes offset;
  Sizes global{8, 4, 2};
  Sizes suggested =
      Sizes(device_value<cl_uint>(t, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) + 1, unwritten);
  std::size_t* output = suggested.data();
};

cl::NDRange range_of(const Sizes& sizes) {
  if (sizes.empty()) return {};
  if (sizes.size() == 1) return {sizes[0]};
  if (sizes.size() == 2) return {sizes[0], sizes[1]};
  return {sizes[0], sizes[1], sizes[2]};
}

void expect_as_launched(Test& t, const Sizes& global, bool has_offset, std::size_t local_bytes) {
  Suggest call(t);
  set_arguments(call.kernel, {cl::Local(local_bytes)}, 1);
  call.dimensions = global.size();
  call.global = global;
  if (has_offset) call.offset = Sizes(global.size(), 37);
  if (!t.expect_status(call.make().status, {CL_SUCCESS}, function_name)) return;

  t.run(call.kernel, {.global = range_of(global), .offset = range_of(call.offset)}, {call.seen});
  const std::vector<cl_uint> seen = call.seen.read();
  Sizes expected(call.suggested.size(), unwritten);
  std::copy_n(seen.begin(), global.size(), expected.begin());
  t.expect_equal(call.suggested, expected, {"the suggested sizes, and what follows them"});
}

struct Launches {
  const char* name;
  std::vector<Sizes> global_sizes;
};

const Launches launches[] = {
    {"1d", {{1}, {97}, {1000}, {4096}, {30030}}},
    {"2d", {{1, 64}, {13, 17}, {96, 50}, {256, 128}}},
    {"3d", {{1, 1, 48}, {3, 5, 7}, {20, 12, 18}, {32, 32, 32}}},
};

void as_launched(Test& t, const Launches& row) {
  const std::size_t count = t.level() == Level::minimal ? 2 : row.global_sizes.size();
  const auto try_all = [&](bool has_offset, std::size_t local_bytes) {
    for (const Sizes& global : std::span(row.global_sizes).first(count))
      expect_as_launched(t, global, has_offset, local_bytes);
  };
  t.subcase("with", "nothing", [&] { try_all(false, 16); });
  t.subcase("with", "offset", [&] { try_all(true, 16); });
  t.subcase("with", "local_memory", [&] { try_all(false, t.capabilities().local_memory / 2); });
}

const Register tests{{.name = "ext.suggested_local_size.as_launched",
                      .rule = "The suggested size is the one that a launch without a size gets.",
                      .needs = {suggestions()},
                      .batch = "ext.suggested_local_size"},
                     launches,
                     as_launched};

const RegisterMistakes<Suggest> mistakes{
    {"ext.suggested_local_size", function_name, {suggestions()}},
    {{.name = "null_queue",
      .allowed = {CL_INVALID_COMMAND_QUEUE},
      .rule = "The queue must be valid.",
      .make = [](Suggest& c) { c.queue = nullptr; }},
     {.name = "null_kernel",
      .allowed = {CL_INVALID_KERNEL},
      .rule = "The kernel must be valid.",
      .make = [](Suggest& c) { c.kernel = cl::Kernel(); }},
     {.name = "queue_of_other_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "The queue and the kernel must have the same context.",
      .make = [](Suggest& c) { c.queue = c.other_context().queue()(); }},
     {.name = "arguments_not_set",
      .allowed = {CL_INVALID_KERNEL_ARGS},
      .rule = "The kernel must have all its arguments.",
      .make =
          [](Suggest& c) {
            c.kernel = reporting_kernel(c.t.device());
            set_arguments(c.kernel, {c.seen});
          }},
     {.name = "too_many_dimensions",
      .allowed = {CL_INVALID_WORK_DIMENSION},
      .rule = "The device must support the number of dimensions.",
      .make =
          [](Suggest& c) {
            c.dimensions = c.suggested.size();
            c.global.resize(c.dimensions, 1);
          }},
     {.name = "null_global_size",
      .allowed = {CL_INVALID_GLOBAL_WORK_SIZE},
      .rule = "The global size cannot be NULL.",
      .make = [](Suggest& c) { c.global.clear(); }},
     {.name = "zero_global_size",
      .allowed = {CL_INVALID_GLOBAL_WORK_SIZE},
      .rule = "No dimension can be empty.",
      .make = [](Suggest& c) { c.global[2] = 0; }},
     {.name = "offset_overflows",
      .allowed = {CL_INVALID_GLOBAL_OFFSET},
      .rule = "The offset plus the size must fit the device's size_t.",
      .make =
          [](Suggest& c) {
            c.offset = {0, 0, SIZE_MAX};
          }},
     {.name = "null_output",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The output cannot be NULL.",
      .make = [](Suggest& c) { c.output = nullptr; }}}};

}  // namespace
}  // namespace utest::ext
