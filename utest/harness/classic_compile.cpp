// Separate compilation and linking in the classic API.
#include "utest/harness/build.hpp"
#include "utest/harness/classic_state.hpp"
#include "utest_helper.hpp"

namespace utest::classic {
namespace {

/// Checks the step that has just been applied to `program`. A failed link may have left none.
void check_step(cl_int status, const Source& source) {
  cl_current_test().device().note_progress();
  if (status == CL_SUCCESS) return;
  Finding finding{
      .kind = FindingKind::build_failure, .subject = source.name, .actual = status_value(status)};
  if (!source.options.empty()) finding.inputs.push_back({"options", Value::of(source.options)});
  if (program != nullptr) {
    const cl::Device tested(::device, true);
    finding.detail = cl::Program(program, true).getBuildInfo<CL_PROGRAM_BUILD_LOG>(tested);
  }
  throw BuildFailure(std::move(finding), source.text);
}

Source compile(const char* file_name, const char* options) {
  Test& test = cl_current_test();
  test.require_online_compiler();
  test.require(needs::opencl(1, 2));
  test.device().rely_on(Ability::build);
  cl_kernel_destroy();
  running.program_source = {};

  Source source = source_for_test(file_name, options);
  const char* text = source.text.c_str();
  OCL_CALL2(clCreateProgramWithSource, program, ctx, 1, &text, nullptr);
  check_step(clCompileProgram(program, 1, &::device, source.options.c_str(), 0, nullptr, nullptr,
                              nullptr, nullptr),
             source);
  return source;
}

}  // namespace
}  // namespace utest::classic

int cl_kernel_compile(const char* file_name, const char* /*kernel_name*/, const char* options) {
  utest::classic::compile(file_name, options);
  return CL_SUCCESS;
}

int cl_kernel_link(const char* file_name, const char* kernel_name, const char* options) {
  utest::Source source = utest::classic::compile(file_name, nullptr);
  source.options = options == nullptr ? "" : options;
  const cl::Program object(std::exchange(program, nullptr));
  cl_int status = utest::status_not_written;
  program = clLinkProgram(ctx, 1, &device, options, 1, &object(), nullptr, nullptr, &status);
  utest::classic::check_step(status, source);
  utest::classic::running.program_source = source;

  status = utest::status_not_written;
  kernel = clCreateKernel(program, kernel_name, &status);
  return status;
}
