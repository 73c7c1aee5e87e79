// The callbacks of builds, compilations and links, and those of a program's release.
#include <atomic>
#include <list>
#include <thread>

#include "utest/suites/program/steps.hpp"
#include "utest/waiting.hpp"

namespace utest::programs {
namespace {

enum class Step { build, build_binary, compile, compile_with_header, link, link_library };

struct Notification {
  std::string name;
  Step step;
  cl_int failure = CL_SUCCESS;  ///< If the step is made to fail, its code for that.
};

const std::vector<Notification> notifications{
    {"build", Step::build},
    {"failed_build", Step::build, CL_BUILD_PROGRAM_FAILURE},
    {"build_from_binary", Step::build_binary},
    {"compile", Step::compile},
    {"failed_compile", Step::compile, CL_COMPILE_PROGRAM_FAILURE},
    {"compile_with_header", Step::compile_with_header},
    {"link", Step::link},
    {"library", Step::link_library},
    {"failed_link", Step::link, CL_LINK_PROGRAM_FAILURE},
};

/// What the callback needs. It is never freed, since a faulty driver may call at any time.
struct Listener {
  cl_device_id device;
  void* ticket;
};

void CL_CALLBACK log_build_status(cl_program program, void* user_data) {
  const Listener& listener = *static_cast<const Listener*>(user_data);
  cl_build_status status = CL_BUILD_NONE;
  clGetProgramBuildInfo(program, listener.device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                        nullptr);
  CallbackLog::add(listener.ticket, program, status);
}

/// A compiler that runs in the background gets about as long as one that does not.
void await_step(Test& t, const cl::Program& program, const CallbackLog& log) {
  const auto end = std::chrono::steady_clock::now() + t.deadline(std::chrono::seconds(45));
  while (log.entries().empty() && std::chrono::steady_clock::now() < end) {
    if (program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>().at(0).second != CL_BUILD_IN_PROGRESS)
      return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void notify(Test& t, const Notification& row) {
  static auto* const listeners = new std::list<Listener>;
  const CallbackLog log;
  cl_device_id device = t.device().id();
  void* const listener = &listeners->emplace_back(Listener{device, log.user_data()});
  const bool fails = row.failure != CL_SUCCESS;
  const char* options = fails ? breaking_options : "";

  cl::Program input;
  cl::Program program;
  cl_int status = status_not_written;
  const bool compiles = row.step == Step::compile || row.step == Step::compile_with_header;
  const bool makes_library = row.step == Step::link_library;
  if (row.step == Step::link || makes_library) {
    input = compiled(t, fails ? caller_source : value_source());
    program =
        cl::Program(clLinkProgram(t.context()(), 1, &device, makes_library ? "-create-library" : "",
                                  1, &input(), log_build_status, listener, &status));
  } else if (row.step == Step::compile_with_header) {
    const char* name = "report.h";
    input = created(t, value_source());
    program = created(t, "#include \"report.h\"\n");
    status = clCompileProgram(program(), 1, &device, options, 1, &input(), &name, log_build_status,
                              listener);
  } else if (compiles) {
    program = created(t, value_source());
    status = clCompileProgram(program(), 1, &device, options, 0, nullptr, nullptr, log_build_status,
                              listener);
  } else {
    program = row.step == Step::build
                  ? created(t, value_source())
                  : program_from_binary(t.device(), binary_of(built(t, value_source())));
    status = clBuildProgram(program(), 1, &device, options, log_build_status, listener);
  }
  // The call need not wait, and so need not know of a failure.
  if (!t.expect_status(status, {CL_SUCCESS, row.failure}, "the call with a callback")) return;
  if (program() == nullptr && status == CL_LINK_PROGRAM_FAILURE) return;

  await_step(t, program, log);
  if (!log.expect_count(t, 1)) return;
  const CallbackLog::Entry entry = log.entries().front();
  t.expect(entry.object == program(), "the callback receives the program");
  t.expect_equal(entry.status, fails ? CL_BUILD_ERROR : CL_BUILD_SUCCESS,
                 {"CL_PROGRAM_BUILD_STATUS within the callback"});
  if (!fails && !compiles && !makes_library) expect_report(t, program, {default_value});
  log.expect_count(t, 1);
}

const Register notification_tests{
    {.name = "program.callback",
     .rule = "The callback of a build, compilation or link runs once, after success or failure, "
             "and sees the final status."},
    notifications,
    notify};

void notify_without_user_data(Test& t) {
  static std::atomic<void*> ticket;
  const CallbackLog log;
  ticket = log.user_data();
  const auto callback = [](cl_program program, void* user_data) {
    CallbackLog::add(ticket, program, user_data == nullptr ? 0 : 1);
  };
  const cl::Program program = created(t, value_source());
  require_success(t.device(), program, clBuildProgram(program(), 0, nullptr, "", callback, nullptr),
                  "clBuildProgram");
  await_step(t, program, log);
  if (!log.expect_count(t, 1)) return;
  t.expect(log.entries().front().status == 0, "the callback receives NULL as its user_data");
}

const Register notify_without_user_data_test{
    {.name = "program.callback.without_user_data", .rule = "A callback's user_data may be NULL."},
    notify_without_user_data};

/// Only OpenCL 2.2 requires the destructors that release callbacks exist for.
bool may_refuse_release_callbacks(Test& t) {
  return t.capabilities().version != Version{2, 2};
}

void release_callbacks(Test& t) {
  const CallbackLog log;
  cl::Program program = built(t, value_source());
  const void* const handle = program();
  const auto add_callback = [&](int label) {
    return clSetProgramReleaseCallback(program(), CallbackLog::on_object, log.user_data(label));
  };
  const cl_int status = add_callback(1);
  if (status == CL_INVALID_OPERATION && may_refuse_release_callbacks(t)) {
    program = cl::Program();
    t.expect(log.entries().empty(), "a refused callback is not called");
    return;
  }
  check_call(status, "clSetProgramReleaseCallback");
  check_call(add_callback(2), "clSetProgramReleaseCallback");
  check_call(add_callback(3), "clSetProgramReleaseCallback");

  cl::Kernel kernel(program, "report");
  program = cl::Program();
  t.expect(log.entries().empty(), "no callback runs while a kernel keeps the program");
  kernel = cl::Kernel();
  if (!log.expect_count(t, 3)) return;
  std::vector<int> labels;
  for (const CallbackLog::Entry& entry : log.entries()) {
    labels.push_back(entry.label);
    t.expect(entry.object == handle, "the callback receives the program");
  }
  t.expect_equal(labels, std::vector{3, 2, 1}, {"the order of the callbacks"});
}

const Register release_callbacks_test{
    {.name = "program.release_callback",
     .rule = "Release callbacks are refused, or else run in reverse order once the program and its "
             "kernels are gone.",
     .needs = {needs::opencl(2, 2)}},
    release_callbacks};

struct SetReleaseCallback : Call {
  using Callback = void(CL_CALLBACK*)(cl_program, void*);

  explicit SetReleaseCallback(Test& test) : Call(test) {
    if (clSetProgramReleaseCallback(program, callback, nullptr) == CL_INVALID_OPERATION &&
        may_refuse_release_callbacks(t)) {
      throw Skip("needs release callbacks for programs");
    }
  }
  Answer make() override { return {clSetProgramReleaseCallback(program, callback, nullptr)}; }

  cl::Program owner = created(t, value_source());
  cl_program program = owner();
  Callback callback = [](cl_program, void*) {};
};

const RegisterMistakes<SetReleaseCallback> release_callback_mistakes{
    {.name = "program.set_program_release_callback",
     .function = "clSetProgramReleaseCallback",
     .needs = {needs::opencl(2, 2)}},
    {{.name = "null_program",
      .allowed = {CL_INVALID_PROGRAM},
      .rule = "The program must be valid.",
      .make = [](SetReleaseCallback& c) { c.program = nullptr; }},
     {.name = "null_callback",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The callback must not be NULL.",
      .make = [](SetReleaseCallback& c) { c.callback = nullptr; }}}};

}  // namespace
}  // namespace utest::programs
