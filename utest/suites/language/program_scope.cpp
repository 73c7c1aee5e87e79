// Variables in the global address space that belong to a program. They keep their values from one
// launch to the next, so each test has a program that no other test has touched.
#include <algorithm>
#include <numeric>

#include "utest/suites/language/builds.hpp"

namespace utest::language {
namespace {

using Words = std::vector<cl_uint>;

cl::Program new_program(Test& t, const Build& build) {
  return t.device().build_anew(load_source("language/program_scope.cl", build.options()));
}

/// Runs one work-item of a kernel that takes a value and writes `count` words.
Words call(Test& t, const cl::Program& program, const char* name, cl_uint value,
           std::size_t count) {
  Buffer<cl_uint> out = t.output<cl_uint>(count);
  t.run(cl::Kernel(program, name), {1, 1}, {out, value});
  return out.read();
}

void initial_values(Test& t, const Build& build) {
  const cl::Program program = new_program(t, build);
  t.expect_equal(call(t, program, "read_initialised", 1, 10),
                 Words{0xFFFF'FFFD, 200, 0x3FC0'0000, 6, 0, 9, 0, 20, 'i', 1},
                 {"the variables with initialisers"});
  t.expect_equal(call(t, program, "read_zeros", 0, 4), Words(4, 0),
                 {"the variables without initialisers"});
}

void persistence(Test& t, const Build& build) {
  const cl::Program program = new_program(t, build);
  for (const cl_uint value : t.random().integers<cl_uint>(2)) {
    call(t, program, "write_all", value, 1);
    t.expect_equal(call(t, program, "read_written", value, 5),
                   Words{value & 0xFF, value + 1, value + 2, value + 3, value % 2 == 0 ? 10U : 30U},
                   {"what an earlier kernel wrote"});
  }
}

void static_variables(Test& t, const Build& build) {
  const cl::Program program = new_program(t, build);
  for (cl_uint launch = 0; launch < 3; ++launch) {
    t.expect_equal(call(t, program, "count_calls", 7, 3),
                   Words{100 + 2 * launch, 101 + 2 * launch, 7 * (launch + 1)},
                   {"the static variables of a function and a kernel"});
  }
}

void separate_programs(Test& t, const Build& build) {
  const cl::Program first = new_program(t, build);
  call(t, first, "count_calls", 7, 3);
  const cl::Program second = new_program(t, build);
  t.expect_equal(call(t, second, "count_calls", 1, 3), Words{100, 101, 1},
                 {"the variables of a second program from the same source"});
  t.expect_equal(call(t, first, "count_calls", 7, 3), Words{102, 103, 14},
                 {"the variables of the first program"});
}

/// The shapes differ because a driver may compile a kernel anew for each.
void shared_by_work_items(Test& t, const Build& build) {
  constexpr std::size_t items = 48;
  const cl::Kernel kernel(new_program(t, build), "exchange_slots");
  Words previous(items, 0);
  cl_uint launches = 0;
  for (const cl::NDRange& group : {cl::NDRange(1), cl::NullRange, cl::NDRange(1)}) {
    const Words values = t.random().integers<cl_uint>(items);
    Buffer<cl_uint> slots = t.in_out(values);
    Buffer<cl_uint> ticket_buffer = t.output<cl_uint>(items);
    t.run(kernel, {items, group}, {slots, ticket_buffer});
    t.expect_equal(slots.read(), previous, {"what the launch before left in the array"});

    Words tickets = ticket_buffer.read();
    std::ranges::sort(tickets);
    Words expected(items);
    std::iota(expected.begin(), expected.end(), launches++ * items);
    t.expect_equal(tickets, expected, {"the tickets from one counter, sorted"});
    previous = values;
  }
}

struct Scenario {
  const char* name;
  void (*run)(Test&, const Build&);
};

const Register tests{
    {.name = "language.program_scope",
     .rule = "A program has one copy of each global or static variable, which starts as its "
             "initialiser or zero, and keeps its value between kernels.",
     .needs = {with_global_variables.requirement()}},
    {Scenario{"initial_values", initial_values}, Scenario{"persistence", persistence},
     Scenario{"static_variables", static_variables},
     Scenario{"separate_programs", separate_programs},
     Scenario{"shared_by_work_items", shared_by_work_items}},
    [](Test& t, const Scenario& scenario) {
      for_each_build(t, with_global_variables, [&](const Build& build) { scenario.run(t, build); });
    }};

}  // namespace
}  // namespace utest::language
