// Program Object Queries, in every state of a program's life.
#include <optional>

#include "utest/host_bytes.hpp"
#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

constexpr const char* good_options = "-D VALUE=3 -w";

enum class Origin { source, binary, linker };

/// An optional answer is left out where the specification does not give it.
struct State {
  std::string name;
  cl::Program (*reach)(Test&);
  Origin origin = Origin::source;
  cl_build_status status = CL_BUILD_SUCCESS;
  std::string options{};
  std::optional<cl_program_binary_type> type{};
  std::optional<bool> has_kernels{};
};

cl::Program fresh(Test& t) {
  return created(t, value_source());
}

cl::Program executable(Test& t) {
  return built(t, value_source(), good_options);
}

cl::Program object(Test& t) {
  return compiled(t, value_source(), good_options);
}

cl::Program library(Test& t) {
  return linked(t.device(), {object(t)}, "-create-library");
}

cl::Program after_failed_build(Test& t, cl::Program program) {
  t.expect_status(try_build(program, breaking_options), {CL_BUILD_PROGRAM_FAILURE},
                  "clBuildProgram");
  return program;
}

cl::Program after_build(Test& t, cl::Program program, const char* options) {
  build(t, program, options);
  return program;
}

cl::Program failed_compile(Test& t) {
  cl::Program program = fresh(t);
  t.expect_status(try_compile(program, breaking_options), {CL_COMPILE_PROGRAM_FAILURE},
                  "clCompileProgram");
  return program;
}

cl::Program compiled_after_build(Test& t) {
  cl::Program program = built(t, value_source());
  require_success(t.device(), program, try_compile(program, good_options), "clCompileProgram");
  return program;
}

cl::Program failed_link(Test& t) {
  const cl::Program caller = compiled(t, caller_source);
  cl_int status = status_not_written;
  cl::Program program(
      clLinkProgram(t.context()(), 0, nullptr, "", 1, &caller(), nullptr, nullptr, &status));
  need(status == CL_LINK_PROGRAM_FAILURE && program() != nullptr,
       "a failed link that returns a program");
  return program;
}

cl::Program reloaded(Test& t, const cl::Program& program) {
  return program_from_binary(t.device(), binary_of(program));
}

const std::vector<State> states{
    {.name = "created",
     .reach = fresh,
     .status = CL_BUILD_NONE,
     .options = "",
     .type = CL_PROGRAM_BINARY_TYPE_NONE,
     .has_kernels = false},
    {.name = "built",
     .reach = executable,
     .options = good_options,
     .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
     .has_kernels = true},
    {.name = "build_failed",
     .reach = [](Test& t) { return after_failed_build(t, fresh(t)); },
     .status = CL_BUILD_ERROR,
     .options = breaking_options,
     .type = CL_PROGRAM_BINARY_TYPE_NONE,
     .has_kernels = false},
    {.name = "built_after_failure",
     .reach = [](Test& t) { return after_build(t, after_failed_build(t, fresh(t)), nullptr); },
     .options = "",
     .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
     .has_kernels = true},
    {.name = "rebuild_failed",
     .reach = [](Test& t) { return after_failed_build(t, executable(t)); },
     .status = CL_BUILD_ERROR,
     .options = breaking_options},
    {.name = "compiled",
     .reach = object,
     .options = good_options,
     .type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
     .has_kernels = false},
    {.name = "compile_failed",
     .reach = failed_compile,
     .status = CL_BUILD_ERROR,
     .options = breaking_options,
     .type = CL_PROGRAM_BINARY_TYPE_NONE,
     .has_kernels = false},
    {.name = "compiled_after_build",
     .reach = compiled_after_build,
     .options = good_options,
     .type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT},
    {.name = "built_after_compile",
     .reach = [](Test& t) { return after_build(t, object(t), ""); },
     .options = "",
     .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
     .has_kernels = true},
    {.name = "library",
     .reach = library,
     .origin = Origin::linker,
     .options = "-create-library",
     .type = CL_PROGRAM_BINARY_TYPE_LIBRARY,
     .has_kernels = false},
    {.name = "linked",
     .reach = [](Test& t) { return linked(t.device(), {object(t)}); },
     .origin = Origin::linker,
     .options = "",
     .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
     .has_kernels = true},
    {.name = "link_failed",
     .reach = failed_link,
     .origin = Origin::linker,
     .status = CL_BUILD_ERROR,
     .options = "",
     .has_kernels = false},
    {.name = "loaded_executable",
     .reach = [](Test& t) { return reloaded(t, executable(t)); },
     .origin = Origin::binary,
     .status = CL_BUILD_NONE,
     .options = "",
     .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE},
    {.name = "loaded_object",
     .reach = [](Test& t) { return reloaded(t, object(t)); },
     .origin = Origin::binary,
     .status = CL_BUILD_NONE,
     .options = "",
     .type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
     .has_kernels = false},
    {.name = "loaded_library",
     .reach = [](Test& t) { return reloaded(t, library(t)); },
     .origin = Origin::binary,
     .status = CL_BUILD_NONE,
     .options = "",
     .type = CL_PROGRAM_BINARY_TYPE_LIBRARY,
     .has_kernels = false},
    {.name = "built_from_binary",
     .reach = [](Test& t) { return after_build(t, reloaded(t, executable(t)), good_options); },
     .origin = Origin::binary,
     .options = good_options,
     .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
     .has_kernels = true},
};

void check_build_info(Test& t, cl_program program, const State& state) {
  const auto info = [&](cl_program_build_info name) {
    return UTEST_QUERY(clGetProgramBuildInfo, program, t.device().id(), name);
  };
  t.subcase("query", "status", [&] {
    t.expect_equal(query_value<cl_build_status>(t, info(CL_PROGRAM_BUILD_STATUS)), state.status,
                   {"CL_PROGRAM_BUILD_STATUS"});
  });
  t.subcase("query", "options", [&] {
    const std::string options = query_text(t, info(CL_PROGRAM_BUILD_OPTIONS));
    t.expect_text(options, state.options, "CL_PROGRAM_BUILD_OPTIONS");
  });
  t.subcase("query", "log", [&] {
    const std::string log = query_text(t, info(CL_PROGRAM_BUILD_LOG));
    if (state.status == CL_BUILD_NONE) t.expect_text(log, "", "CL_PROGRAM_BUILD_LOG");
    if (state.status == CL_BUILD_SUCCESS) {
      t.expect(log.find("undeclared_name") == std::string::npos,
               "the log is that of the last build alone", {{"log", Value::of(log)}});
    }
  });
  t.subcase("query", "binary_type", [&] {
    const auto type = query_value<cl_program_binary_type>(t, info(CL_PROGRAM_BINARY_TYPE));
    if (state.type) t.expect_equal(type, *state.type, {"CL_PROGRAM_BINARY_TYPE"});
  });
}

Query program_info(cl_program program, cl_program_info name) {
  return UTEST_QUERY(clGetProgramInfo, program, name);
}

void check_owners(Test& t, cl_program program) {
  t.subcase("query", "context", [&] {
    t.expect(query_value<cl_context>(t, program_info(program, CL_PROGRAM_CONTEXT)) == t.context()(),
             "CL_PROGRAM_CONTEXT is the context of the program");
  });
  t.subcase("query", "devices", [&] {
    t.expect_equal(query_value<cl_uint>(t, program_info(program, CL_PROGRAM_NUM_DEVICES)), 1,
                   {"CL_PROGRAM_NUM_DEVICES"});
    const auto device = query_value<cl_device_id>(t, program_info(program, CL_PROGRAM_DEVICES));
    t.expect(device == t.device().id(), "CL_PROGRAM_DEVICES is the device of the context");
  });
}

void check_contents(Test& t, cl_program program, const State& state) {
  t.subcase("query", "binary_sizes", [&] {
    const auto size = query_value<std::size_t>(t, program_info(program, CL_PROGRAM_BINARY_SIZES));
    if (state.type == cl_program_binary_type{CL_PROGRAM_BINARY_TYPE_NONE}) {
      t.expect_equal(size, 0, {"CL_PROGRAM_BINARY_SIZES"});
    }
  });
  if (state.origin == Origin::linker) return;
  t.subcase("query", "source", [&] {
    const auto text = query_array<char>(t, program_info(program, CL_PROGRAM_SOURCE));
    if (state.origin == Origin::binary && (text.empty() || text[0] == 0)) return;
    t.expect_text({text.data(), text.size()}, value_source() + '\0', "CL_PROGRAM_SOURCE");
  });
  if (!meets(t.capabilities(), {needs::opencl(2, 1)})) return;
  t.subcase("query", "il", [&] {
    HostBytes room(16, poison_patterns[0]);
    const Bytes before = room.copy();
    std::size_t size = room.size();
    t.expect_status(clGetProgramInfo(program, CL_PROGRAM_IL, room.size(), room.data(), &size),
                    {CL_SUCCESS}, "clGetProgramInfo");
    t.expect_equal(size, 0, {"the size of CL_PROGRAM_IL"});
    room.expect_equal(t, before, {"the room for CL_PROGRAM_IL"});
  });
}

void check_kernels(Test& t, cl_program program) {
  t.subcase("query", "kernels", [&] {
    t.expect_equal(query_value<std::size_t>(t, program_info(program, CL_PROGRAM_NUM_KERNELS)), 1,
                   {"CL_PROGRAM_NUM_KERNELS"});
    t.expect_text(query_text(t, program_info(program, CL_PROGRAM_KERNEL_NAMES)), "report",
                  "CL_PROGRAM_KERNEL_NAMES");
  });
}

void check_no_kernels(Test& t, cl_program program) {
  t.subcase("query", "kernels", [&] {
    for (const cl_program_info name : {CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES})
      expect_refused(t, program_info(program, name), {CL_INVALID_PROGRAM_EXECUTABLE});
  });
}

void check_state(Test& t, const State& state) {
  const cl::Program program = state.reach(t);
  check_build_info(t, program(), state);
  check_owners(t, program());
  check_contents(t, program(), state);
  if (state.has_kernels == true) check_kernels(t, program());
  if (state.has_kernels == false) check_no_kernels(t, program());
}

const Register state_tests{
    {.name = "program.state",
     .rule = "A program's queries describe its last build, compilation or link. Before the first, "
             "the options and the log are empty, and only an executable has kernels."},
    states,
    check_state};

void constructors(Test& t) {
  const cl::Program program = t.device().build(load_source("program/report_value.cl"));
  for (const cl_program_info name :
       {CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT}) {
    t.expect_equal(query_value<cl_bool>(t, program_info(program(), name)), CL_FALSE,
                   {"whether constructors or destructors are present"});
  }
}

const Register constructors_test{
    {.name = "program.info.constructors",
     .rule = "A program in OpenCL C has no constructors or destructors.",
     .needs = {needs::opencl(2, 2)}},
    constructors};

void global_variables(Test& t) {
  const std::string options = option_for_feature(t, features::global_variables);
  const cl::Program program = built(t, R"(
    global int first[100];
    kernel void exchange(global int *data) {
      static global int second[50];
      data[0] = first[data[1]]++ + second[data[2]]++;
    })",
                                    options);
  const auto size =
      query_value<std::size_t>(t, UTEST_QUERY(clGetProgramBuildInfo, program(), t.device().id(),
                                              CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE));
  t.expect(size >= 150 * sizeof(cl_int), "the total holds both arrays, of 600 bytes",
           {{"total", Value::of(size)}});
}

const Register global_variables_test{
    {.name = "program.info.global_variable_size",
     .rule = "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE counts every global variable."},
    global_variables};

}  // namespace
}  // namespace utest::programs
