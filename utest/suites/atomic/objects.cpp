// Atomic objects where they are declared, and what holds for each object whatever the memory order.
#include <algorithm>
#include <cctype>

#include "utest/suites/atomic/dialect.hpp"

namespace utest::atomic {
namespace {

using Words = std::vector<cl_uint>;

constexpr std::size_t max_group_size = 64;

Source source_of(Test& t, std::string kernel, const std::string& options) {
  std::ranges::transform(kernel, kernel.begin(), [](unsigned char c) { return std::toupper(c); });
  Source source = load_source("atomic/atomic_objects.cl", options + " -D" + kernel);
  source.text.insert(0, extension_pragmas(t));
  return source;
}

cl::Kernel kernel_of(Test& t, const char* name, const std::string& options) {
  return {t.device().build(source_of(t, name, options)), name};
}

/// As many work-items as may share an object, with the scope that they need.
struct Crowd {
  Crowd(Test& t, const char* name) {
    const bool is_wide = has(t, device_scope());
    const std::string scope = is_wide ? "memory_scope_device" : "memory_scope_work_group";
    kernel = kernel_of(t, name, c11_option(t) + " -DSCOPE=" + scope);
    group_size = t.device().group_size_up_to(max_group_size, kernel);
    items = group_size * (is_wide ? t.by_level(4, 64, 512) : 1);
    turns = t.by_level(2, 32, 64);
  }

  cl::Kernel kernel;
  std::size_t group_size;
  std::size_t items;
  cl_uint turns;
};

void check_sizes(Test& t) {
  Buffer<cl_uint> sizes = t.output<cl_uint>(4);
  t.run(kernel_of(t, "sizes", c11_option(t)), {1}, {sizes});
  t.expect_equal(sizes.read(), Words(4, 4), {"the sizes of int, uint, float and flag"});
}

void check_program_scope(Test& t) {
  // The variables of a remembered program would have been changed already.
  const cl::Kernel kernel(t.device().build_anew(source_of(t, "program_scope", c11_option(t))),
                          "program_scope");
  const cl_int step = 9;
  Buffer<cl_int> found = t.output<cl_int>(4);
  t.run(kernel, {1}, {found, step});
  t.expect_equal(found.read(), std::array{-42, 5, 0, 0}, {"the initial values"});
  t.run(kernel, {1}, {found, step});
  t.expect_equal(found.read(), std::array{step - 42, 2 * step, step, 1},
                 {"the values in the second launch"});
}

void check_struct_members(Test& t) {
  constexpr std::size_t groups = 4;
  // The words of a Tally
  enum { before, count, between, least, greatest, words };
  const cl::Kernel kernel = kernel_of(t, "struct_members", c11_option(t));
  const std::size_t group_size = t.device().group_size_up_to(max_group_size, kernel);
  const std::vector<cl_int> numbers = t.random().integers<cl_int>(groups * group_size);
  std::vector<cl_int> expected = t.random().integers<cl_int>(groups * words);
  Buffer<cl_int> tallies = t.in_out(expected);
  Buffer<cl_int> input = t.input(numbers);
  t.run(kernel, {numbers.size(), group_size}, {tallies, input});

  for (std::size_t group = 0; group < groups; ++group) {
    const auto own = std::span(numbers).subspan(group * group_size, group_size);
    cl_int* tally = &expected[group * words];
    tally[count] = static_cast<cl_int>(std::ranges::count_if(own, [](cl_int x) { return x & 1; }));
    tally[least] = std::ranges::min(own);
    tally[greatest] = std::ranges::max(own);
  }
  t.expect_equal(tallies.read(), expected, {"the structs' words"});
}

void check_between_plain_accesses(Test& t) {
  const cl::Kernel kernel = kernel_of(t, "between_plain_accesses", "");
  const std::size_t group_size = t.device().group_size_up_to(max_group_size, kernel);
  const Words numbers = t.random().integers<cl_uint>(4 * group_size);
  Buffer<cl_uint> cells = t.in_out(Words(numbers.size()));
  Buffer<cl_uint> input = t.input(numbers);
  Buffer<cl_uint> found = t.output<cl_uint>(8 * numbers.size());
  t.run(kernel, {numbers.size(), group_size}, {cells, input, found, cl_uint{0}});

  Words expected;
  for (const cl_uint number : numbers) {
    for (int memory = 0; memory < 2; ++memory)
      expected.insert(expected.end(), {number, number + 5, ~number, number});
  }
  t.expect_equal(found.read(), expected, {"what was read, four times each in global and local"});
}

void check_mixed_widths(Test& t) {
  const cl::Kernel kernel = kernel_of(t, "mixed_widths", "");
  const std::size_t group_size = t.device().group_size_up_to(max_group_size, kernel);
  const std::size_t groups = 4;
  const cl_uint turns = 3 * t.by_level(1, 20, 1000);
  Buffer<cl_ulong> words = t.in_out(std::vector<cl_ulong>(groups));
  t.run(kernel, {groups * group_size, group_size}, {words, turns});
  const cl_ulong each_half = group_size * turns / 3 * 2;
  t.expect_equal(words.read(), std::vector(groups, each_half << 32 | each_half), {"the totals"});
}

void check_coherence(Test& t) {
  const Crowd crowd(t, "coherence");
  const std::size_t total = crowd.items * crowd.turns;
  Buffer<cl_uint> counter = t.in_out(Words(1));
  Buffer<cl_uint> output = t.output<cl_uint>(3 * total);
  t.run(crowd.kernel, {crowd.items, crowd.group_size}, {counter, output, crowd.turns});

  t.expect_equal(counter.read().front(), static_cast<cl_uint>(total), {"the total"});
  const Words found = output.read();
  for (std::size_t i = 0; i < found.size(); ++i) {
    const cl_uint previous = i % (3 * crowd.turns) == 0 ? 0 : found[i - 1];
    const bool is_increment = i % 3 == 0;
    if (found[i] >= previous + (is_increment ? 1 : 0) && found[i] <= total) continue;
    t.expect(false, "a work-item never sees the counter go back, or pass the total",
             {{"before", Value::of(previous)}, {"then", Value::of(found[i])}});
    return;
  }
}

void check_no_tearing(Test& t) {
  const Crowd crowd(t, "no_tearing");
  Buffer<cl_ulong> word = t.in_out(std::array{~cl_ulong{0}});
  Buffer<cl_ulong> output = t.output<cl_ulong>(crowd.items * crowd.turns);
  t.run(crowd.kernel, {crowd.items, crowd.group_size}, {word, output, crowd.turns});

  const std::vector<cl_ulong> found = output.read();
  const auto stray = std::ranges::find_if(found, [&](cl_ulong value) {
    return value >> 32 != (value & CL_UINT_MAX) || value >> 32 >= found.size();
  });
  t.expect(stray == found.end(), "each value loaded is one that was stored",
           {{"loaded", Value::of(stray == found.end() ? 0 : *stray)}});
}

std::vector<Requirement> wide_c11_atomics() {
  std::vector<Requirement> needs = wide_atomics();
  needs.push_back(c11_atomics());
  return needs;
}

const Register sizes{{.name = "atomic.object.sizes",
                      .rule = "An atomic type has the size of its plain type, and a flag 32 bits.",
                      .needs = {c11_atomics()}},
                     check_sizes};

const Register program_scope{
    {.name = "atomic.object.program_scope",
     .rule = "ATOMIC_VAR_INIT, ATOMIC_FLAG_INIT and the default zero initialize a global object, "
             "which keeps its value between launches.",
     .needs = {program_scope_variables()}},
    check_program_scope};

const Register struct_members{
    {.name = "atomic.object.struct_members",
     .rule = "An atomic function on a member of a struct changes that member alone.",
     .needs = {c11_atomics()}},
    check_struct_members};

const Register between_plain_accesses{
    {.name = "atomic.object.between_plain_accesses",
     .rule = "A work-item's plain and atomic accesses to one address take effect in program order.",
     .needs = {needs::opencl(1, 1)}},
    check_between_plain_accesses};

const Register mixed_widths{
    {.name = "atomic.object.mixed_widths",
     .rule = "Legacy atomic functions of 32 and 64 bits are atomic with respect to each other.",
     .needs = {needs::extension("cl_khr_int64_base_atomics")}},
    check_mixed_widths};

const Register coherence{
    {.name = "atomic.object.coherence",
     .rule = "Even relaxed operations see the values of one object in the order of its changes.",
     .needs = {c11_atomics()}},
    check_coherence};

const Register no_tearing{{.name = "atomic.object.no_tearing",
                           .rule = "A 64-bit atomic load gives a value that was stored as a whole.",
                           .needs = wide_c11_atomics()},
                          check_no_tearing};

}  // namespace
}  // namespace utest::atomic
