// The errors of clBuildProgram, clCompileProgram and clLinkProgram.
#include <array>

#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

/// The arguments that the three functions have in common.
struct Translation : Call {
  using Call::Call;

  cl_device_id device = t.device().id();
  cl_uint device_count = 1;
  const cl_device_id* devices = &device;
  const char* options = "";
  void* user_data = nullptr;
};

/// `rows`, and the mistakes that all three refuse.
template <class SomeCall>
std::vector<Mistake<SomeCall>> with_common_mistakes(cl_int bad_options,
                                                    std::vector<Mistake<SomeCall>> rows) {
  const std::vector<Mistake<Translation>> common{
      {.name = "count_without_devices",
       .allowed = {CL_INVALID_VALUE},
       .rule = "If the list of devices is NULL, its count must be 0.",
       .make = [](Translation& c) { c.devices = nullptr; }},
      {.name = "devices_without_count",
       .allowed = {CL_INVALID_VALUE},
       .rule = "If the list of devices is not NULL, its count must be greater than 0.",
       .make = [](Translation& c) { c.device_count = 0; }},
      {.name = "null_device",
       .allowed = {CL_INVALID_DEVICE},
       .rule = "Each listed device must belong to the program or its context.",
       .make = [](Translation& c) { c.device = nullptr; }},
      {.name = "user_data_without_callback",
       .allowed = {CL_INVALID_VALUE},
       .rule = "Without a callback, user_data must be NULL.",
       .make = [](Translation& c) { c.user_data = &c; }},
      {.name = "unknown_option",
       .allowed = {bad_options},
       .rule = "An invalid option has an error code of its own.",
       .make = [](Translation& c) { c.options = "-utest-no-such-option"; }},
  };
  for (const Mistake<Translation>& row : common)
    rows.push_back({row.name, row.allowed, row.rule, row.make});
  return rows;
}

/// A call that changes an existing program.
struct ProgramTranslation : Translation {
  using Translation::Translation;

  Bytes state() override {
    if (kernel() == nullptr) return {};
    return {static_cast<std::uint8_t>(results_of(t.device(), kernel, 1)[0])};
  }

  void use(const cl::Program& other) {
    owner = other;
    program = owner();
  }
  void attach_kernel(const char* new_options) {
    use(built(t, value_source()));
    kernel = cl::Kernel(owner, "report");
    options = new_options;
  }
  void use_linked_program() { use(linked(t.device(), {compiled(t, value_source())})); }

  cl::Program owner = created(t, value_source());
  cl_program program = owner();
  cl::Kernel kernel;
};

struct Build : ProgramTranslation {
  using ProgramTranslation::ProgramTranslation;

  Answer make() override {
    return {clBuildProgram(program, device_count, devices, options, nullptr, user_data)};
  }
};

const RegisterMistakes<Build> build_mistakes{
    {.name = "program.build_program", .function = "clBuildProgram"},
    with_common_mistakes<Build>(
        CL_INVALID_BUILD_OPTIONS,
        {{.name = "null_program",
          .allowed = {CL_INVALID_PROGRAM},
          .rule = "The program must be valid.",
          .make = [](Build& c) { c.program = nullptr; }},
         {.name = "unknown_language",
          .allowed = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
          .rule = "-cl-std must name a version of the language.",
          .make = [](Build& c) { c.options = "-cl-std=CL1.7"; }},
         {.name = "language_without_value",
          .allowed = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
          .rule = "-cl-std must have a value.",
          .make = [](Build& c) { c.options = "-cl-std="; }},
         {.name = "define_without_name",
          .allowed = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
          .rule = "-D must be followed by a name.",
          .make = [](Build& c) { c.options = "-D "; }},
         {.name = "attached_kernel",
          .allowed = {CL_INVALID_OPERATION},
          .rule = "A program that has kernel objects cannot be built.",
          .make = [](Build& c) { c.attach_kernel("-D VALUE=8"); }},
         {.name = "attached_kernel_same_options",
          .allowed = {CL_INVALID_OPERATION},
          .rule =
              "A program that has kernel objects cannot be built, even if nothing would change.",
          .make = [](Build& c) { c.attach_kernel(""); }},
         {.name = "linked_program",
          .allowed = {CL_INVALID_OPERATION},
          .rule = "Only a program created from source, IL or a binary can be built.",
          .make = [](Build& c) { c.use_linked_program(); }}})};

struct Compile : ProgramTranslation {
  using ProgramTranslation::ProgramTranslation;

  Answer make() override {
    return {clCompileProgram(program, device_count, devices, options, header_count, headers, names,
                             nullptr, user_data)};
  }

  cl::Program header = created(t, "#define UNUSED 1\n");
  const char* name = "unused.h";
  cl_uint header_count = 1;
  const cl_program* headers = &header();
  const char** names = &name;
};

const RegisterMistakes<Compile> compile_mistakes{
    {.name = "program.compile_program", .function = "clCompileProgram"},
    with_common_mistakes<Compile>(
        CL_INVALID_COMPILER_OPTIONS,
        {{.name = "null_program",
          .allowed = {CL_INVALID_PROGRAM},
          .rule = "The program must be valid.",
          .make = [](Compile& c) { c.program = nullptr; }},
         {.name = "count_without_headers",
          .allowed = {CL_INVALID_VALUE},
          .rule = "A count of headers needs the array of headers.",
          .make = [](Compile& c) { c.headers = nullptr; }},
         {.name = "count_without_names",
          .allowed = {CL_INVALID_VALUE},
          .rule = "A count of headers needs the array of names.",
          .make = [](Compile& c) { c.names = nullptr; }},
         {.name = "headers_without_count",
          .allowed = {CL_INVALID_VALUE},
          .rule = "If the count of headers is 0, their array must be NULL.",
          .make =
              [](Compile& c) {
                c.header_count = 0;
                c.names = nullptr;
              }},
         {.name = "names_without_count",
          .allowed = {CL_INVALID_VALUE},
          .rule = "If the count of headers is 0, the array of names must be NULL.",
          .make =
              [](Compile& c) {
                c.header_count = 0;
                c.headers = nullptr;
              }},
         {.name = "header_of_other_context",
          .allowed = {CL_INVALID_CONTEXT},
          .rule = "A program and its headers must have the same context.",
          .make = [](Compile& c) { c.header = cl::Program(c.other_context().context(), "\n"); },
          .needs = {needs::opencl(3, 1)}},
         {.name = "attached_kernel",
          .allowed = {CL_INVALID_OPERATION},
          .rule = "A program that has kernel objects cannot be compiled.",
          .make = [](Compile& c) { c.attach_kernel("-D VALUE=8"); }},
         {.name = "attached_kernel_same_options",
          .allowed = {CL_INVALID_OPERATION},
          .rule =
              "A program that has kernel objects cannot be compiled, even if nothing would change.",
          .make = [](Compile& c) { c.attach_kernel(""); }},
         {.name = "program_from_binary",
          .allowed = {CL_INVALID_OPERATION},
          .rule = "Only a program created from source or IL can be compiled.",
          .make = [](Compile& c) {
            const cl::Program original = c.t.device().build({"report", value_source()});
            c.use(program_from_binary(c.t.device(), binary_of(original)));
          }}})};

struct Link : Translation {
  using Translation::Translation;

  Answer make() override {
    cl_int status = status_not_written;
    cl_program program = clLinkProgram(context, device_count, devices, options, input_count, inputs,
                                       nullptr, user_data, &status);
    return answer_of<cl::Program>(program, status);
  }

  void add_input(const cl::Program& program) {
    second = program;
    handles[1] = second();
    input_count = 2;
  }
  void use_object_of_other_context() {
    first = cl::Program(other_context().context(), value_source());
    require_success(t.device(), first, try_compile(first, ""), "clCompileProgram");
    handles[0] = first();
  }

  cl_context context = t.context()();
  cl::Program first = compiled(t, value_source());
  cl::Program second;
  std::array<cl_program, 2> handles{first(), nullptr};
  cl_uint input_count = 1;
  const cl_program* inputs = handles.data();
};

constexpr const char* other_source = "kernel void nothing(void) {}\n";

const RegisterMistakes<Link> link_mistakes{
    {.name = "program.link_program", .function = "clLinkProgram"},
    with_common_mistakes<Link>(
        CL_INVALID_LINKER_OPTIONS,
        {{.name = "null_context",
          .allowed = {CL_INVALID_CONTEXT},
          .rule = "The context must be valid.",
          .make = [](Link& c) { c.context = nullptr; }},
         {.name = "no_inputs",
          .allowed = {CL_INVALID_VALUE},
          .rule = "There must be at least one input.",
          .make =
              [](Link& c) {
                c.input_count = 0;
                c.inputs = nullptr;
              }},
         {.name = "inputs_without_count",
          .allowed = {CL_INVALID_VALUE},
          .rule = "The count of inputs must be greater than 0.",
          .make = [](Link& c) { c.input_count = 0; }},
         {.name = "count_without_inputs",
          .allowed = {CL_INVALID_VALUE},
          .rule = "The array of inputs must not be NULL.",
          .make = [](Link& c) { c.inputs = nullptr; }},
         {.name = "null_second_input",
          .allowed = {CL_INVALID_PROGRAM},
          .rule = "Every input must be a valid program.",
          .make = [](Link& c) { c.add_input({}); }},
         {.name = "uncompiled_input",
          .allowed = {CL_INVALID_OPERATION},
          .rule = "If one input holds an object or a library for a device, all must.",
          .make = [](Link& c) { c.add_input(created(c.t, other_source)); }},
         {.name = "executable_input",
          .allowed = {CL_INVALID_OPERATION},
          .rule = "If one input holds an object or a library for a device, all must.",
          .make = [](Link& c) { c.add_input(built(c.t, other_source)); }},
         {.name = "input_of_other_context",
          .allowed = {CL_INVALID_CONTEXT},
          .rule = "The inputs must belong to the context of the link.",
          .make = [](Link& c) { c.use_object_of_other_context(); },
          .needs = {needs::opencl(3, 1)}},
         {.name = "link_options_without_library",
          .allowed = {CL_INVALID_LINKER_OPTIONS},
          .rule = "-enable-link-options needs -create-library.",
          .make = [](Link& c) { c.options = "-enable-link-options"; }}})};

}  // namespace
}  // namespace utest::programs
