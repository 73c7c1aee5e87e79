// The globals of the classic API, and the functions behind its macros.
#include <algorithm>
#include <array>

#include "utest/harness/execution.hpp"
#include "utest/harness/failure_pictures.hpp"
#include "utest/harness/image_format.hpp"
#include "utest/harness/text.hpp"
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

namespace utest::classic {
namespace {

struct Running {
  Test* test = nullptr;
  std::string failed_probe{};  ///< Its reason, until a later check shows that the test went on.
  Source program_source{};
};

Running running;

/// Sets the globals for one test, and releases what they hold however it ends.
class Scope {
 public:
  explicit Scope(Test& test) {
    platform = test.device().platform();
    ::device = test.device().id();
    ctx = test.context()();
    ::queue = test.queue()();
    std::ranges::fill(globals, 0);
    std::ranges::fill(locals, 0);
    running = {.test = &test};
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

void count_checks(std::size_t count) {
  if (!running.failed_probe.empty()) running.failed_probe.clear();
  cl_current_test().record(std::nullopt, count);
}

[[noreturn]] void fail(Finding finding, Location where) {
  finding.file = where.file;
  finding.line = where.line;
  throw Failure(std::move(finding));
}

std::size_t image_extent(cl_mem image, cl_image_info parameter, Location where) {
  std::size_t extent = 0;
  assert_call(clGetImageInfo(image, parameter, sizeof extent, &extent, nullptr), "clGetImageInfo",
              where);
  return std::max<std::size_t>(extent, 1);
}

/// Runs a function that throws Skip, and remembers the reason.
int probe(const std::function<void()>& require_feature) {
  try {
    require_feature();
    return 1;
  } catch (const Skip& skip) {
    running.failed_probe = skip.what();
    return 0;
  }
}

int probe_extensions(std::initializer_list<const char*> names) {
  std::vector<Requirement> requirements;
  for (const char* name : names)
    requirements.push_back(needs::extension(name));
  return cl_check(requirements);
}

bool is_beignet(const Capabilities& device) {
  return device.version_text.find("beignet") != std::string::npos;
}

}  // namespace

RegisterFunction::RegisterFunction(void (*function)(), std::string_view function_name,
                                   TestInfo info, Location where) {
  if (info.name.empty()) info.name = "classic." + lower_case(function_name);
  const auto body = [function](Test& test) {
    const Scope scope(test);
    function();
    if (!running.failed_probe.empty()) throw Skip(running.failed_probe);
  };
  register_test(std::move(info), body, where);
}

void assert_true(bool condition, std::string_view text, const Witness& witness, Location where) {
  count_checks(1);
  if (condition) return;
  Finding finding{.subject = std::string(text)};
  if (witness.left) finding.inputs = {{"left", *witness.left}, {"right", *witness.right}};
  fail(std::move(finding), where);
}

void assert_call(cl_int status, const char* call, Location where) {
  count_checks(1);
  try {
    check_call(status, call);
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

using utest::classic::probe;
using utest::classic::probe_extensions;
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
  const utest::Source source = utest::load_source(file_name, options == nullptr ? "" : options);
  // As in Beignet, further kernels of the same file come from the program already built.
  const bool is_new_file = program == nullptr || source.name != running.program_source.name;
  cl_kernel_destroy(is_new_file);
  if (is_new_file) {
    cl::Program built = cl_current_test().device().build_anew(source);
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

void cl_buffer_destroy() {
  for (int i = 0; i < MAX_BUFFER_N; ++i) {
    cl_mem memory = std::exchange(buf[i], nullptr);
    void* mapped = std::exchange(buf_data[i], nullptr);
    if (memory == nullptr) continue;
    if (mapped != nullptr) clEnqueueUnmapMemObject(queue, memory, mapped, 0, nullptr, nullptr);
    clReleaseMemObject(memory);
  }
}

int cl_check(const std::vector<utest::Requirement>& requirements) {
  return probe([&] { utest::require(cl_current_test().capabilities(), requirements); });
}

int cl_check_group_size(size_t size) {
  return probe(
      [&] { cl_current_test().device().require_group_size(size, cl::Kernel(kernel, true)); });
}

int cl_check_image_format(const cl_image_format& format) {
  return probe([&] { require_image_format(cl_current_test().device(), format, CL_MEM_READ_ONLY); });
}

int cl_check_double() {
  return cl_check({utest::needs::fp64()});
}

int cl_check_half() {
  return cl_check({utest::needs::fp16()});
}

int cl_check_subgroups() {
  return probe_extensions({"cl_intel_subgroups"});
}

int cl_check_subgroups_short() {
  return probe_extensions({"cl_intel_subgroups", "cl_intel_subgroups_short"});
}

int cl_check_reqd_subgroup() {
  return probe_extensions({"cl_intel_subgroups", "cl_intel_required_subgroup_size"});
}

int cl_check_media_block_io() {
  return probe_extensions({"cl_intel_subgroups", "cl_intel_media_block_io"});
}

int cl_check_motion_estimation() {
  return probe_extensions({"cl_intel_motion_estimation"});
}

int cl_check_device_side_avc_motion_estimation() {
  return probe_extensions({"cl_intel_device_side_avc_motion_estimation"});
}

int cl_check_ocl20(bool or_beignet) {
  const auto is_met = [or_beignet](const utest::Capabilities& about) {
    return about.c_versions.contains({2, 0}) || (or_beignet && utest::classic::is_beignet(about));
  };
  return cl_check({utest::Requirement{"OpenCL C 2.0", is_met}});
}

int cl_check_beignet() {
  return cl_check({utest::Requirement{"the Beignet driver", utest::classic::is_beignet}});
}
