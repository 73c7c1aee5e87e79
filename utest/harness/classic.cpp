// The globals of the classic API, and the functions behind its macros.
#include <algorithm>
#include <array>
#include <cmath>

#include "utest/harness/classic_names.hpp"
#include "utest/harness/classic_state.hpp"
#include "utest/harness/evidence.hpp"
#include "utest/harness/execution.hpp"
#include "utest/harness/failure_pictures.hpp"
#include "utest_helper.hpp"

cl_platform_id platform;
cl_device_id device;
cl_context ctx;
cl_command_queue queue;
size_t globals[3];
size_t locals[3];
cl_program program;
cl_kernel kernel;
cl_mem buf[MAX_BUFFER_N];
void* buf_data[MAX_BUFFER_N];
float ULPSIZE_FAST_MATH = 10000;
clGetKernelSubGroupInfoKHR_cb* utestclGetKernelSubGroupInfoKHR;

namespace utest::classic {

Running running;

namespace {

/// Sets the globals for one test, and releases what they hold however it ends.
class Scope {
 public:
  Scope(Test& test, bool keep_program) {
    platform = test.device().platform();
    ::device = test.device().id();
    ctx = test.context()();
    ::queue = test.queue()();
    std::ranges::fill(globals, 0);
    std::ranges::fill(locals, 0);
    running = {.test = &test, .keep_program = keep_program};
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    ::queue = running.test->queue()();  // The test may have put its own there, and released it.
    cl_buffer_destroy();
    cl_kernel_destroy();
    running = {};
  }
};

std::size_t image_extent(cl_mem image, cl_image_info parameter, Location where) {
  std::size_t extent = 0;
  assert_call(clGetImageInfo(image, parameter, sizeof extent, &extent, nullptr), "clGetImageInfo",
              where);
  return std::max<std::size_t>(extent, 1);
}

/// A classic test that misses a feature just returns, which must not look like a pass.
void skip_if_it_gave_up() {
  if (!running.failed_probe.empty()) throw Skip(running.failed_probe);
  if (running.has_queried && !running.has_checked)
    throw Skip("returned after only querying the platform or the device");
}

/// Tells a recording of an assertion that is one comparison of a result with what it should be.
void describe_comparison(std::string_view text, const Witness& witness) {
  const bool is_equation =
      text.find("==") != std::string_view::npos && text.find("||") == std::string_view::npos;
  if (!is_equation) return;
  const double right = witness.right->as_double();
  const bool is_same_type = witness.left->type == witness.right->type;
  Value expected = *witness.right;
  if (!is_same_type && witness.left->type == ValueType::of<float>()) {
    expected = Value::of(static_cast<float>(right));
  } else if (!is_same_type) {
    expected = {witness.left->type, expected.bits};
  }
  if (expected.as_double() != right) return;
  const auto is_equal = [&](const Value& value) {
    return value.bits == expected.bits || (right == 0 && value.as_double() == 0);
  };
  evidence::listener->wrong_value(*witness.left, evidence::accepted_by(expected, is_equal));
}

void register_classic(const std::function<void()>& function, std::string_view function_name,
                      TestInfo info, bool keep_program, Location where) {
  if (info.name.empty()) info.name = test_name_for(function_name);
  // Only tests that run in one worker can share a program.
  if (keep_program) info.batch = where.file;
  const auto body = [function, keep_program](Test& test) {
    const Scope scope(test, keep_program);
    function();
    skip_if_it_gave_up();
  };
  register_test(std::move(info), body, where);
}

}  // namespace

RegisterFunction::RegisterFunction(void (*function)(), std::string_view function_name,
                                   TestInfo info, bool keep_program, Location where) {
  register_classic(function, function_name, std::move(info), keep_program, where);
}

RegisterBenchmark::RegisterBenchmark(double (*function)(), std::string_view function_name,
                                     std::string unit, bool keep_program, Location where) {
  const auto measure = [function, unit = std::move(unit), where] {
    const double result = function();
    skip_if_it_gave_up();
    if (!std::isfinite(result)) {
      fail({.subject = "the benchmark's result is finite",
            .inputs = {{"result", Value::of(result)}}},
           where);
    }
    cl_current_test().measure("result", result, unit);
  };
  register_classic(measure, function_name, {.benchmark = true}, keep_program, where);
}

Source source_for_test(const char* file_name, const char* options) {
  Source source = load_source(file_name, options == nullptr ? "" : options);
  // Beignet offers the functions of 2.0 without being asked. Other drivers default to 1.x.
  if (running.wants_c_2_0 && source.options.find("-cl-std=") == std::string::npos)
    source.options += source.options.empty() ? "-cl-std=CL2.0" : " -cl-std=CL2.0";
  return source;
}

void count_checks(std::size_t count) {
  running.has_checked = true;
  if (!running.failed_probe.empty()) running.failed_probe.clear();
  cl_current_test().record(std::nullopt, count);
}

void fail(Finding finding, Location where) {
  finding.file = where.file;
  finding.line = where.line;
  throw Exception(std::move(finding));
}

void assert_true(bool condition, std::string_view text, const Witness& witness, Location where) {
  count_checks(1);
  if (condition) return;
  Finding finding{.subject = std::string(text)};
  if (witness.left) finding.inputs = {{"left", *witness.left}, {"right", *witness.right}};
  if (witness.left && evidence::listener != nullptr) describe_comparison(text, witness);
  fail(std::move(finding), where);
}

void assert_call(cl_int status, const char* call, Location where) {
  const std::string_view name = call;
  if (status == CL_SUCCESS && evidence::listener != nullptr)
    evidence::listener->right_status(name, status, {CL_SUCCESS});
  if (name == "clGetPlatformInfo" || name == "clGetDeviceInfo") {
    running.has_queried = true;
    cl_current_test().record(std::nullopt, 1);
  } else {
    count_checks(1);
  }
  if (status != CL_SUCCESS) fail_call(status, call, where);
}

void fail_call(cl_int status, const char* call, Location where) {
  try {
    throw cl::Error(status, call);
  } catch (const cl::Error&) {
    fail(finding_for_current_exception(), where);
  }
}

void assert_numbers(Numbers actual, Numbers expected, const Subject& subject, Location where) {
  count_checks(actual.size());
  std::optional<Finding> finding = compare_exact(actual, expected, subject);
  if (!finding) return;
  attach_pictures(cl_current_test(), actual, expected, subject);
  fail(std::move(*finding), where);
}

void map_buffer(int index, Location where) {
  std::size_t size = 0;
  assert_call(clGetMemObjectInfo(buf[index], CL_MEM_SIZE, sizeof size, &size, nullptr),
              "clGetMemObjectInfo", where);
  cl_int status = status_not_written;
  buf_data[index] = clEnqueueMapBuffer(::queue, buf[index], CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       size, 0, nullptr, nullptr, &status);
  assert_call(status, "clEnqueueMapBuffer", where);
}

void map_image(int index, Location where) {
  const std::array<std::size_t, 3> origin{0, 0, 0};
  const std::array<std::size_t, 3> region{image_extent(buf[index], CL_IMAGE_WIDTH, where),
                                          image_extent(buf[index], CL_IMAGE_HEIGHT, where),
                                          image_extent(buf[index], CL_IMAGE_DEPTH, where)};
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
  cl_int status = status_not_written;
  buf_data[index] =
      clEnqueueMapImage(::queue, buf[index], CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, origin.data(),
                        region.data(), &row_pitch, &slice_pitch, 0, nullptr, nullptr, &status);
  assert_call(status, "clEnqueueMapImage", where);
}

void unmap(int index, Location where) {
  if (buf[index] == nullptr) return;
  void* mapped = std::exchange(buf_data[index], nullptr);
  assert_call(clEnqueueUnmapMemObject(::queue, buf[index], mapped, 0, nullptr, nullptr),
              "clEnqueueUnmapMemObject", where);
}

cl_int enqueue_kernel(cl_uint dimensions) {
  cl_current_test().device().rely_on(Ability::launch);
  cl_current_test().device().note_progress();
  const size_t* local = locals[0] == 0 ? nullptr : locals;
  return clEnqueueNDRangeKernel(::queue, ::kernel, dimensions, nullptr, globals, local, 0, nullptr,
                                nullptr);
}

}  // namespace utest::classic

using utest::classic::running;

utest::Test& cl_current_test() {
  if (running.test == nullptr) {
    throw std::logic_error("the classic macros work only in a MAKE_UTEST_FROM_FUNCTION test");
  }
  return *running.test;
}

int cl_kernel_init(const char* file_name, const char* kernel_name, int format,
                   const char* options) {
  if (format != SOURCE) return CL_INVALID_VALUE;
  const utest::Source source = utest::classic::source_for_test(file_name, options);
  // As in Beignet, further kernels of the same file come from the program already built.
  const utest::Source& current = running.program_source;
  const bool has_other_options = options != nullptr && source.options != current.options;
  const bool needs_build = program == nullptr || source.name != current.name || has_other_options;
  cl_kernel_destroy(needs_build);
  if (needs_build) {
    utest::Device& tested = cl_current_test().device();
    cl::Program built = running.keep_program ? tested.build(source) : tested.build_anew(source);
    program = std::exchange(built(), nullptr);
    running.program_source = source;
  }
  cl_int status = utest::status_not_written;
  kernel = clCreateKernel(program, kernel_name, &status);
  return status;
}

void cl_kernel_destroy(bool destroy_program) {
  if (kernel != nullptr) clReleaseKernel(std::exchange(kernel, nullptr));
  if (destroy_program && program != nullptr) clReleaseProgram(std::exchange(program, nullptr));
}

int cl_test_init(const char* file_name, const char* kernel_name, int format) {
  return cl_kernel_init(file_name, kernel_name, format, nullptr);
}

void cl_test_destroy() {
  cl_kernel_destroy();
}

void cl_buffer_destroy() {
  for (int i = 0; i < MAX_BUFFER_N; ++i) {
    cl_mem memory = std::exchange(buf[i], nullptr);
    void* mapped = std::exchange(buf_data[i], nullptr);
    if (memory == nullptr) continue;
    if (mapped != nullptr) clEnqueueUnmapMemObject(queue, memory, mapped, 0, nullptr, nullptr);
    clReleaseMemObject(memory);
  }
}
