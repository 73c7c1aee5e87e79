// The group `fuzz`. A test is a batch of generated programs, each a subcase. Run for one program
// alone, it reduces that program's failure.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/fuzz/generator.hpp"
#include "reference/fuzz/printer.hpp"
#include "utest/features.hpp"
#include "utest/harness/text.hpp"
#include "utest/suites/fuzz/launch.hpp"

namespace utest::fuzz {
namespace {

using namespace std::chrono_literals;
using namespace ref::fuzz;

constexpr int tests_per_theme = 4;
constexpr std::size_t programs_per_test = 8;
constexpr const char* no_optimisation = "-cl-opt-disable";

/// A program takes well under a second, so these are short enough to afford many hangs. Only the
/// first decides a verdict.
constexpr auto patience = 30s;
constexpr auto patience_while_reducing = 4s;

bool needs_opencl_c_2(const Theme& theme) {
  return theme.collectives != 0 || theme.generic_pointers;
}

/// The draws do not depend on the device, so neither do the programs that follow them.
std::vector<std::string> random_options(Test& t, const Theme& theme) {
  const auto one_in = [&](int count) { return t.random().between(1, count) == 1; };
  const bool wants_newest = one_in(2) || needs_opencl_c_2(theme);
  const Version version = wants_newest ? *t.capabilities().c_versions.rbegin() : Version{1, 2};
  std::vector options{language_option(std::min(version, Version{3, 0}))};
  if (one_in(4)) options.emplace_back(no_optimisation);
  // The floats are exact, finite and normal, and no result shows the sign of a zero.
  for (const char* option :
       {"-cl-denorms-are-zero", "-cl-finite-math-only", "-cl-no-signed-zeros"}) {
    if (one_in(4) && theme.floats != 0) options.emplace_back(option);
  }
  return options;
}

std::vector<Case> generated_batch(Test& t, const Theme& theme) {
  const std::vector<std::string> options = random_options(t, theme);
  std::vector<Case> batch;
  for (std::size_t count = t.by_level<std::size_t>(2, programs_per_test, programs_per_test);
       batch.size() < count;) {
    Program program = generate(theme, t.random().next());
    program.options = options;
    batch.push_back(case_of(std::move(program)).value());
    t.device().note_progress();
  }
  return batch;
}

/// The end of the first line in which a compiler complains, without the numbers in it.
std::string complaint_in(const std::string& log) {
  for (std::string line : split(lower_case(log), "\n")) {
    if (line.find("error") == std::string::npos && line.find("assert") == std::string::npos)
      continue;
    std::erase_if(line, [](char c) { return c >= '0' && c <= '9'; });
    return line.substr(line.rfind(':') + 1, 40);
  }
  return "";
}

bool is_same_failure(const Verdict& verdict, const Finding& original) {
  if (!verdict.failure || verdict.failure->kind != original.kind) return false;
  const bool is_about_data =
      original.kind == FindingKind::wrong_value || original.kind == FindingKind::guard_damaged;
  const Finding& other = *verdict.failure;
  return is_about_data || (other.position == original.position &&
                           complaint_in(other.detail) == complaint_in(original.detail));
}

Verdict check_alone(Test& t, const Case& program) {
  return check_elsewhere(t, {&program, 1}, t.deadline(patience)).front();
}

/// The source, after a comment that says how to run it.
std::string described(const Case& failing) {
  const Program& program = failing.program;
  const Shape& shape = program.shape;
  std::string launch = fmt::format(
      "{} of {}, options {}",
      shape.groups == 1 ? "1 group" : fmt::format("{} groups", shape.groups),
      fmt::join(std::span(shape.group).first(shape.dimensions()), "x"), options_of(failing));
  if (count_nodes(program.root, Kind::variable, n_variable) != 0)
    launch += fmt::format(", n = {}", program.n);
  if (count_nodes(program.root, Kind::variable, in_variable) != 0) {
    const std::size_t count = std::max<std::size_t>(8, shape.size() * shape.groups);
    launch += fmt::format(", in = {:#x}", fmt::join(std::span(program.in).first(count), " "));
  }
  return fmt::format("/* {}; out and mem start as {:#x} */\n{}", launch, unwritten,
                     source_of(program));
}

void attach(Test& t, const char* name, const Case& program) {
  const std::string text = described(program);
  t.attach(name, Bytes(text.begin(), text.end()));
}

Case reduced(Test& t, const Case& failing, const Finding& failure) {
  const int max_trials = failure.kind == FindingKind::timeout ? 150 : 1000;
  const Trial still_fail = [&](std::span<const Case> candidates) {
    std::vector<bool> answers;
    for (const Verdict& verdict :
         check_elsewhere(t, candidates, t.deadline(patience_while_reducing)))
      answers.push_back(is_same_failure(verdict, failure));
    return answers;
  };
  return reduce(failing, still_fail, max_trials);
}

void record(Test& t, const Case& program, Finding failure) {
  if (std::ranges::count(program.program.options, no_optimisation) != 0)
    failure.aspect = "unoptimised";
  failure.inputs = {{"options", utest::Value::of(options_of(program))}};
  t.record(std::move(failure), 1);
}

void investigate(Test& t, std::span<const Case> batch, const Case& failing,
                 const Finding& failure) {
  attach(t, "original.cl", failing);
  const auto give_up = [&](const char* why) {
    t.note(why);
    offer_for_reproducer(t, batch);
    record(t, failing, failure);
  };
  if (!is_same_failure(check_alone(t, failing), failure))
    return give_up("it does not fail so without the rest of its batch, and is not reduced");
  const Case small = reduced(t, failing, failure);
  const Verdict last = check_alone(t, small);
  if (!is_same_failure(last, failure))
    return give_up("its reduced form does not fail every time, so this is the original");
  attach(t, "reduced.cl", small);
  t.note(described(small));
  offer_for_reproducer(t, {&small, 1});
  record(t, small, *last.failure);
}

void run_batch(Test& t, const Theme& theme) {
  t.require_online_compiler();
  t.device().rely_on(Ability::build);
  t.device().rely_on(Ability::launch);
  if (theme.collectives != 0) need(t, features::collective_functions);
  if (theme.generic_pointers) need(t, features::generic_address_space);

  // The whole batch is built whatever is selected, so that a rerun compiles the same source.
  const std::vector<Case> batch = generated_batch(t, theme);
  const std::vector<Verdict> verdicts = check_elsewhere(t, batch, t.deadline(patience));
  std::size_t selected = 0;
  for (std::size_t index = 0; index < batch.size(); ++index)
    t.subcase("program", index, [&] { ++selected; });

  for (std::size_t index = 0; index < batch.size(); ++index) {
    t.subcase("program", index, [&] {
      const Verdict& verdict = verdicts[index];
      if (!verdict.skip_reason.empty()) throw Skip(verdict.skip_reason);
      if (!verdict.failure) {
        if (selected == 1) t.note(described(batch[index]));
        t.record(std::nullopt, 1);
      } else if (selected == 1) {
        investigate(t, batch, batch[index], *verdict.failure);
      } else {
        record(t, batch[index], *verdict.failure);
      }
    });
  }
}

const RegisterLater tests{[] {
  const Requirement opencl_c_1_2{"OpenCL C 1.2", [](const Capabilities& device) {
                                   return device.c_versions.contains({1, 2});
                                 }};
  for (int number = 0; number < tests_per_theme; ++number) {
    for (const Theme& theme : themes()) {
      register_test({.name = fmt::format("fuzz.{}.{}", theme.name, number),
                     .rule = "A program without undefined behaviour or races builds, and gives the "
                             "one result that OpenCL C allows.",
                     .needs = {opencl_c_1_2, needs::int64(), needs::little_endian(),
                               needs::local_memory(16 << 10)}},
                    [&theme](Test& t) { run_batch(t, theme); });
    }
  }
}};

}  // namespace
}  // namespace utest::fuzz
