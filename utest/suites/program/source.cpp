// Creating Program Objects: clCreateProgramWithSource.
#include <algorithm>
#include <array>

#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

enum class Lengths { absent, zero, given, alternating };

struct Division {
  std::string name;
  std::size_t piece_size;  ///< Small sizes cut through tokens and comments.
  Lengths lengths;
  bool has_empty_pieces = false;
};

const std::vector<Division> divisions{
    {.name = "one_unterminated", .piece_size = 4096, .lengths = Lengths::given},
    {.name = "null_lengths", .piece_size = 7, .lengths = Lengths::absent},
    {.name = "zero_lengths", .piece_size = 11, .lengths = Lengths::zero},
    {.name = "single_characters", .piece_size = 1, .lengths = Lengths::given},
    {.name = "mixed_lengths", .piece_size = 5, .lengths = Lengths::alternating},
    {.name = "empty_strings", .piece_size = 9, .lengths = Lengths::zero, .has_empty_pieces = true},
};

/// The strings are overwritten before this returns.
cl::Program created_in_pieces(Test& t, const std::string& text, const Division& division) {
  std::vector<std::string> pieces;
  std::vector<std::size_t> lengths;
  for (std::size_t start = 0; start < text.size(); start += division.piece_size) {
    if (division.has_empty_pieces) {
      pieces.emplace_back();
      lengths.push_back(0);
    }
    const std::string piece = text.substr(start, division.piece_size);
    const bool is_counted = division.lengths == Lengths::given ||
                            (division.lengths == Lengths::alternating && pieces.size() % 2 == 0);
    pieces.push_back(is_counted ? piece + "@ is past the end" : piece);
    lengths.push_back(is_counted ? piece.size() : 0);
  }
  std::vector<const char*> strings;
  for (const std::string& piece : pieces)
    strings.push_back(piece.c_str());

  cl_int status = status_not_written;
  cl::Program program(clCreateProgramWithSource(
      t.context()(), static_cast<cl_uint>(strings.size()), strings.data(),
      division.lengths == Lengths::absent ? nullptr : lengths.data(), &status));
  check_call(status, "clCreateProgramWithSource");
  for (std::string& piece : pieces)
    std::ranges::fill(piece, '@');
  return program;
}

std::string source_of(Test& t, const cl::Program& program) {
  return query_text(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_SOURCE));
}

void in_pieces(Test& t, const Division& division) {
  t.require_online_compiler();
  const std::string text = value_source();
  const cl::Program program = created_in_pieces(t, text, division);
  t.expect_text(source_of(t, program), text, "CL_PROGRAM_SOURCE");
  build(t, program, nullptr);
  expect_report(t, program, {default_value});
}

const Register pieces_tests{
    {.name = "program.source.pieces",
     .rule = "The source is a copy of the strings, joined with nothing between them. Each ends "
             "after its length, or at its zero if the length is 0 or absent."},
    divisions,
    in_pieces};

void long_source(Test& t) {
  const std::size_t lines = t.by_level<std::size_t>(100, 70'000, 300'000);
  std::string text;
  for (std::size_t i = 0; i < lines; ++i)
    text += "// One of many lines.\n";
  text += "kernel void report(global int *out) { out[0] = __LINE__; }\n";
  const cl::Program program = built(t, text);
  t.expect(source_of(t, program) == text, "CL_PROGRAM_SOURCE is the whole source");
  expect_report(t, program, {static_cast<cl_int>(lines + 1)});
}

const Register long_source_test{
    {.name = "program.source.long", .rule = "A long source is stored and compiled to its end."},
    long_source};

void without_kernels(Test& t) {
  const cl::Program program = built(t, "int unused(int x) { return x; }\n");
  t.expect_equal(
      query_value<std::size_t>(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_NUM_KERNELS)),
      0, {"CL_PROGRAM_NUM_KERNELS"});
  t.expect_text(query_text(t, UTEST_QUERY(clGetProgramInfo, program(), CL_PROGRAM_KERNEL_NAMES)),
                "", "CL_PROGRAM_KERNEL_NAMES");
  cl_uint count = 99;
  t.expect_status(clCreateKernelsInProgram(program(), 0, nullptr, &count), {CL_SUCCESS},
                  "clCreateKernelsInProgram");
  t.expect_equal(count, 0, {"num_kernels_ret"});
}

const Register without_kernels_test{
    {.name = "program.source.without_kernels",
     .rule = "A program that declares no kernel builds, and lists none."},
    without_kernels};

void without_error_code(Test& t) {
  t.require_online_compiler();
  const char* text = callee_source;
  const cl::Program program(clCreateProgramWithSource(t.context()(), 1, &text, nullptr, nullptr));
  t.expect_text(source_of(t, program), text, "CL_PROGRAM_SOURCE");
  t.expect(clCreateProgramWithSource(t.context()(), 0, &text, nullptr, nullptr) == nullptr,
           "a call that fails gives no program");
}

const Register without_error_code_test{
    {.name = "program.source.without_error_code", .rule = "errcode_ret may be NULL."},
    without_error_code};

struct CreateWithSource : Call {
  explicit CreateWithSource(Test& test) : Call(test) { t.require_online_compiler(); }

  Answer make() override {
    cl_int status = status_not_written;
    cl_program program = clCreateProgramWithSource(context, count, strings, lengths, &status);
    return answer_of<cl::Program>(program, status);
  }

  std::array<const char*, 3> pieces{"kernel ", "void nothing", "(void) {}\n"};
  std::array<std::size_t, 3> piece_lengths{7, 12, 10};
  cl_context context = t.context()();
  cl_uint count = 3;
  const char** strings = pieces.data();
  const std::size_t* lengths = nullptr;
};

const RegisterMistakes<CreateWithSource> mistakes{
    {.name = "program.create_program_with_source", .function = "clCreateProgramWithSource"},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "A program needs a valid context.",
      .make = [](CreateWithSource& c) { c.context = nullptr; }},
     {.name = "zero_count",
      .allowed = {CL_INVALID_VALUE},
      .rule = "There must be at least one string.",
      .make = [](CreateWithSource& c) { c.count = 0; }},
     {.name = "null_strings",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The array of strings must not be NULL.",
      .make = [](CreateWithSource& c) { c.strings = nullptr; }},
     {.name = "null_first_string",
      .allowed = {CL_INVALID_VALUE},
      .rule = "No string may be NULL.",
      .make = [](CreateWithSource& c) { c.pieces.front() = nullptr; }},
     {.name = "null_last_string",
      .allowed = {CL_INVALID_VALUE},
      .rule = "No string may be NULL, whether or not it has a length.",
      .make = [](CreateWithSource& c) { c.pieces.back() = nullptr; },
      .prepare = [](CreateWithSource& c) { c.lengths = c.piece_lengths.data(); }}}};

}  // namespace
}  // namespace utest::programs
