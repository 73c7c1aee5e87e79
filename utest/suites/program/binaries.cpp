// CL_PROGRAM_BINARIES and clCreateProgramWithBinary.
#include <algorithm>
#include <array>

#include "utest/host_bytes.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

cl::Program shared_executable(Test& t) {
  return t.device().build(load_source("program/report_value.cl"));
}

void fetch(Test& t) {
  const cl::Program program = shared_executable(t);
  const std::size_t size = binary_of(program).size();
  const auto ask = [&](std::size_t room, unsigned char** pointers, std::size_t* answer_size) {
    return clGetProgramInfo(program(), CL_PROGRAM_BINARIES, room, pointers, answer_size);
  };
  std::size_t answer_size = 0;
  t.expect_status(ask(0, nullptr, &answer_size), {CL_SUCCESS}, "clGetProgramInfo");
  t.expect_equal(answer_size, sizeof(unsigned char*), {"the size of one device's pointer"});

  std::vector<Bytes> copies;
  for (const std::uint8_t poison : poison_patterns) {
    const HostBytes room(size, poison, 1);
    unsigned char* pointer = room.data();
    check_call(ask(sizeof pointer, &pointer, nullptr), "clGetProgramInfo");
    t.expect(pointer == room.data(), "the array of pointers is left as it is");
    room.expect_guards(t);
    copies.push_back(room.copy());
  }
  t.expect_equal(copies[1], copies[0], {"the binary, fetched into other bytes"});

  t.subcase("room", "too_little", [&] {
    const HostBytes room(size, poison_patterns[0]);
    unsigned char* pointer = room.data();
    t.expect_status(ask(sizeof pointer - 1, &pointer, nullptr), {CL_INVALID_VALUE},
                    "clGetProgramInfo");
  });
}

const Register fetch_test{
    {.name = "program.binary.fetch",
     .rule = "CL_PROGRAM_BINARIES copies exactly CL_PROGRAM_BINARY_SIZES bytes to where the "
             "caller's pointers point."},
    fetch};

/// Loads `binary` from an odd address, and overwrites it there at once.
cl::Program loaded(Device& device, const Bytes& binary) {
  const HostBytes copy(binary, 1);
  cl::Program program = program_from_binary(device, copy.span());
  std::ranges::fill(copy.span(), 0);
  return program;
}

void expect_runs(Test& t, Device& device, const cl::Program& program, cl_int value) {
  t.expect_equal(report_of(device, program, 1)[0], value, {"what the kernel reports"});
}

void expect_executable(Test& t, Device& device, const Bytes& binary, const char* options,
                       cl_int value) {
  const cl::Program program = loaded(device, binary);
  require_success(device, program, try_build(program, options), "clBuildProgram");
  expect_runs(t, device, program, value);
}

void executable(Test& t) {
  const char* options = "-D VALUE=21";
  cl::Program original = built(t, value_source(), options);
  const Bytes binary = binary_of(original);
  expect_report(t, original, {21});
  const Bytes binary_after_run = binary_of(original);
  original = cl::Program();

  t.subcase("binary", "same_options",
            [&] { expect_executable(t, t.device(), binary, options, 21); });
  t.subcase("binary", "null_options",
            [&] { expect_executable(t, t.device(), binary, nullptr, 21); });
  t.subcase("binary", "fetched_after_a_run",
            [&] { expect_executable(t, t.device(), binary_after_run, options, 21); });
  t.subcase("binary", "of_a_binary", [&] {
    const cl::Program copy = loaded(t.device(), binary);
    build(t, copy, options);
    expect_executable(t, t.device(), binary_of(copy), options, 21);
  });
}

const Register executable_test{
    {.name = "program.binary.executable",
     .rule = "An executable's binary can be loaded and built, with its options or with NULL."},
    executable};

void built_twice(Test& t) {
  const cl::Program copy = loaded(t.device(), binary_of(shared_executable(t)));
  build(t, copy, nullptr);
  build(t, copy, nullptr);
  expect_report(t, copy, {default_value});
}

const Register built_twice_test{
    {.name = "program.rebuild.from_binary",
     .rule = "A program from a binary can be built again while it has no kernel objects."},
    built_twice};

void linkable(Test& t) {
  const cl::Program caller = compiled(t, caller_source);
  const cl::Program callee = compiled(t, callee_source, "-D FACTOR=2");
  const auto reloaded = [&](const cl::Program& program) {
    return loaded(t.device(), binary_of(program));
  };
  t.subcase("binary", "objects", [&] {
    expect_report(t, linked(t.device(), {reloaded(caller), reloaded(callee)}), {10});
  });
  t.subcase("binary", "library", [&] {
    const cl::Program library = reloaded(linked(t.device(), {callee}, "-create-library"));
    expect_report(t, linked(t.device(), {caller, library}), {10});
  });
  t.subcase("binary", "linked", [&] {
    expect_executable(t, t.device(), binary_of(linked(t.device(), {caller, callee})), nullptr, 10);
  });
}

const Register linkable_test{
    {.name = "program.binary.linkable",
     .rule = "The binary of an object, a library or a link serves as the original would."},
    linkable};

void new_context(Test& t) {
  Device other = t.device().in_new_context();
  t.subcase("binary", "executable", [&] {
    expect_executable(t, other, binary_of(shared_executable(t)), nullptr, default_value);
  });
  t.subcase("binary", "object_and_library", [&] {
    const Bytes object = binary_of(compiled(t, caller_source));
    const Bytes library = binary_of(
        linked(t.device(), {compiled(t, callee_source, "-D FACTOR=2")}, "-create-library"));
    expect_runs(t, other, linked(other, {loaded(other, object), loaded(other, library)}), 10);
  });
}

const Register new_context_test{
    {.name = "program.binary.new_context",
     .rule = "A binary is for a device, and can be loaded into any context of that device."},
    new_context};

struct CreateWithBinary : Call {
  using Call::Call;

  cl_program create(cl_int* status) const {
    return clCreateProgramWithBinary(context, count, devices, lengths, binaries, binary_status,
                                     status);
  }
  Answer make() override {
    cl_int status = status_not_written;
    cl_program program = create(&status);
    return answer_of<cl::Program>(program, status);
  }

  Bytes binary = binary_of(shared_executable(t));
  cl_device_id device = t.device().id();
  std::size_t length = binary.size();
  const unsigned char* bytes = binary.data();

  cl_context context = t.context()();
  cl_uint count = 1;
  const cl_device_id* devices = &device;
  const std::size_t* lengths = &length;
  const unsigned char** binaries = &bytes;
  cl_int* binary_status = nullptr;
};

const RegisterMistakes<CreateWithBinary> mistakes{
    {.name = "program.create_program_with_binary", .function = "clCreateProgramWithBinary"},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "A program needs a valid context.",
      .make = [](CreateWithBinary& c) { c.context = nullptr; }},
     {.name = "null_devices",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The list of devices must not be NULL.",
      .make = [](CreateWithBinary& c) { c.devices = nullptr; }},
     {.name = "zero_count",
      .allowed = {CL_INVALID_VALUE},
      .rule = "There must be at least one device.",
      .make = [](CreateWithBinary& c) { c.count = 0; }},
     {.name = "null_device",
      .allowed = {CL_INVALID_DEVICE},
      .rule = "Each device must belong to the context.",
      .make = [](CreateWithBinary& c) { c.device = nullptr; }},
     {.name = "null_lengths",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The array of lengths must not be NULL.",
      .make = [](CreateWithBinary& c) { c.lengths = nullptr; }},
     {.name = "null_binaries",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The array of binaries must not be NULL.",
      .make = [](CreateWithBinary& c) { c.binaries = nullptr; }},
     {.name = "zero_length",
      .allowed = {CL_INVALID_VALUE},
      .rule = "No length may be 0.",
      .make = [](CreateWithBinary& c) { c.length = 0; }},
     {.name = "null_binary",
      .allowed = {CL_INVALID_VALUE},
      .rule = "No binary may be NULL.",
      .make = [](CreateWithBinary& c) { c.bytes = nullptr; }}}};

void status_of_each_binary(Test& t) {
  const auto expect_binary_status = [&](const char* label, cl_int expected, auto change) {
    t.subcase("binary", label, [&] {
      std::array<cl_int, 2> statuses{status_not_written, status_not_written};
      CreateWithBinary call(t);
      call.binary_status = statuses.data();
      change(call);
      const cl::Program program(call.create(nullptr));
      t.expect_status(statuses[0], {expected}, "binary_status");
      t.expect_equal(statuses[1], status_not_written, {"the value after binary_status"});
    });
  };
  expect_binary_status("valid", CL_SUCCESS, [](CreateWithBinary&) {});
  expect_binary_status("empty", CL_INVALID_VALUE, [](CreateWithBinary& c) { c.length = 0; });
  expect_binary_status("null", CL_INVALID_VALUE, [](CreateWithBinary& c) { c.bytes = nullptr; });
}

const Register status_test{
    {.name = "program.binary.status",
     .rule = "binary_status tells for each device whether its binary was loaded, and is "
             "CL_INVALID_VALUE for one that is empty or NULL."},
    status_of_each_binary};

void no_binary_at_all(Test& t) {
  CreateWithBinary call(t);
  cl_int binary_status = status_not_written;
  call.binary_status = &binary_status;
  std::ranges::fill(call.binary, 0x01);
  cl_int status = status_not_written;
  cl_program handle = call.create(&status);
  if (status == CL_SUCCESS) {  // A driver may look at the bytes only when it builds them.
    t.expect_status(try_build(cl::Program(handle), nullptr),
                    {CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE}, "clBuildProgram");
    return;
  }
  t.expect_status(status, {CL_INVALID_BINARY}, "clCreateProgramWithBinary");
  t.expect_status(binary_status, {CL_INVALID_BINARY}, "binary_status");
  t.expect(handle == nullptr, "a call that fails gives no program");
}

const Register no_binary_at_all_test{
    {.name = "program.create_program_with_binary.error.invalid_binary",
     .rule = "Bytes that are no program binary are refused, at the latest by the build."},
    no_binary_at_all};

}  // namespace
}  // namespace utest::programs
