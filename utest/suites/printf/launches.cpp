// When the output appears, and the output of many work-items.
#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <tuple>

#include "utest/query.hpp"
#include "utest/suites/printf/printer.hpp"

namespace utest::printing {
namespace {

constexpr const char* kernel_file = "printf/printf_work_items.cl";

cl::Event enqueue(const cl::CommandQueue& queue, const cl::Kernel& kernel, cl_int launch,
                  cl_int ends_line = 1) {
  set_arguments(kernel, {launch, ends_line});
  cl::Event event;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, nullptr, &event);
  return event;
}

cl::Kernel launch_printer(Test& t, bool via_binary = false) {
  Source source = load_source(kernel_file);
  const cl::Kernel kernel(t.device().build(source), "print_launch");
  need_standard_output(t, [&] { enqueue(t.queue(), kernel, 0); });
  source.via_binary = via_binary;
  return {t.device().build(source), "print_launch"};
}

void expect_output(Test& t, const std::string& output, std::string_view expected,
                   Location where = Location::here()) {
  t.expect_text(escaped(output), escaped(expected), "the output", where);
}

/// A way to learn that a kernel has completed.
struct Wait {
  const char* name;
  void (*wait)(Test&, const cl::Event&);
};

constexpr Wait waits[] = {
    {"finish", [](Test& t, const cl::Event&) { t.queue().finish(); }},
    {"wait_for_events", [](Test&, const cl::Event& event) { wait_for({event}); }},
    {"status_query",
     [](Test& t, const cl::Event& event) {
       t.queue().flush();
       while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE)
         std::this_thread::yield();
     }},
    {"later_blocking_read",
     [](Test& t, const cl::Event&) { std::ignore = t.input(std::array{0}).read(); }},
};

void check_wait(Test& t, const Wait& wait) {
  const cl::Kernel kernel = launch_printer(t);
  for (cl_int launch = 1; launch <= t.by_level(2, 8, 100); ++launch) {
    const std::string output =
        Test::capture_output([&] { wait.wait(t, enqueue(t.queue(), kernel, launch)); });
    expect_output(t, output, fmt::format("launch {}\n", launch));
    expect_output(t, printed_by(t, [] {}), "");
  }
}

void check_unfinished_line(Test& t) {
  const cl::Kernel kernel = launch_printer(t);
  expect_output(t, printed_by(t, [&] { enqueue(t.queue(), kernel, 1, 0); }), "launch 1");
  // What a driver holds back must not reach the next test.
  printed_by(t, [&] { enqueue(t.queue(), kernel, 2); });
}

void check_successive_launches(Test& t) {
  const cl::Kernel kernel = launch_printer(t);
  std::string expected;
  const std::string output = printed_by(t, [&] {
    for (cl_int launch = 1; launch <= t.by_level(3, 20, 200); ++launch) {
      enqueue(t.queue(), kernel, launch);
      expected += fmt::format("launch {}\n", launch);
    }
  });
  expect_output(t, output, expected);
}

void check_binary(Test& t) {
  t.require_online_compiler();
  const cl::Kernel kernel = launch_printer(t, true);
  expect_output(t, printed_by(t, [&] { enqueue(t.queue(), kernel, 5); }), "launch 5\n");
}

/// Output of concurrent work-items may be mixed in any way, so only the characters' counts are
/// sure.
void expect_same_characters(Test& t, const std::string& output, const std::string& expected) {
  const auto counts_of = [](const std::string& text) {
    std::vector<cl_uint> counts(256);
    for (const unsigned char c : text)
      ++counts[c];
    return counts;
  };
  if (!t.expect_equal(counts_of(output), counts_of(expected), {"the counts by character code"})) {
    t.note("The output was: " + escaped(output));
  }
}

void check_two_queues(Test& t) {
  const cl::Kernel kernel = launch_printer(t);
  const cl::CommandQueue other = t.device().make_queue(0);
  std::string expected;
  const std::string output = printed_by(t, [&] {
    for (cl_int launch = 1; launch <= 10; ++launch) {
      enqueue(launch % 2 == 0 ? other : t.queue(), kernel, launch);
      expected += fmt::format("launch {}\n", launch);
    }
    other.finish();
  });
  expect_same_characters(t, output, expected);
}

void check_work_items(Test& t) {
  launch_printer(t);
  const cl::Kernel kernel = t.kernel(kernel_file, "print_numbers");
  // How much of the buffer a call takes is not specified, so each work-item gets ample room.
  const std::size_t most_items = device_value<std::size_t>(t, CL_DEVICE_PRINTF_BUFFER_SIZE) / 512;
  const std::size_t group_size = t.device().group_size_up_to(most_items < 128 ? 2 : 32, kernel);
  const std::size_t columns = most_items < 128 ? group_size : 2 * group_size;
  const std::size_t rows = std::clamp<std::size_t>(most_items / columns, 1, t.by_level(2, 16, 256));
  const std::vector<cl_uint> numbers = t.random().integers<cl_uint>(columns * rows);
  Buffer<cl_uint> input = t.input(numbers);
  const std::string output = printed_by(t, [&] {
    t.run(kernel, {{columns, rows}, {group_size, 1}}, {input});
  });

  std::string expected;
  for (std::size_t id = 0; id < numbers.size(); ++id) {
    const cl_uint number = numbers[id];
    for (cl_uint turn = 0; turn < number % 3; ++turn) {
      const char letter = static_cast<char>('A' + id % 26);
      expected += (number & 4) != 0 ? fmt::format("{}\n", number + turn)
                                    : fmt::format("{:x},{:x}:{}\n", number, turn, letter);
    }
    if (id % group_size == 1) expected += "after\n";
  }
  expect_same_characters(t, output, expected);
}

TestInfo info(const char* name, const char* rule) {
  return {.name = name, .rule = rule, .needs = {needs::opencl(1, 2)}, .batch = "printf.launches"};
}

constexpr const char* flush_rule = "When a kernel's event is complete, all its output is flushed.";

const Register flushed{info("printf.flushed", flush_rule), waits, check_wait};
const Register unfinished_line{info("printf.unfinished_line", flush_rule), check_unfinished_line};
const Register successive{info("printf.successive_launches", flush_rule),
                          check_successive_launches};
const Register two_queues{info("printf.two_queues", flush_rule), check_two_queues};
const Register binary{info("printf.from_binary", "A program's binary keeps its printf formats."),
                      check_binary};
const Register work_items{
    info("printf.work_items", "Every call of every work-item is written once, in any order."),
    check_work_items};

}  // namespace
}  // namespace utest::printing
