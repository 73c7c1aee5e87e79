#include "utest/suites/fuzz/launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/fuzz/printer.hpp"
#include "utest/harness/errand.hpp"
#include "utest/harness/text.hpp"

namespace utest::fuzz {
namespace {

using namespace ref::fuzz;

/// All that a check needs besides the kernel, in a form that can be sent as it is.
struct Launch {
  Shape shape{};
  cl_uint n = 0;
  std::array<cl_uint, in_length> in{};
  std::array<cl_uint, out_length> out{};
  std::array<cl_uint, mem_length> mem{};
};

Launch launch_of(const Case& program) {
  Launch launch{program.program.shape, program.program.n};
  std::ranges::copy(program.program.in, launch.in.begin());
  std::ranges::copy(program.expected.out, launch.out.begin());
  std::ranges::copy(program.expected.mem, launch.mem.begin());
  return launch;
}

Range range_of(const Shape& shape) {
  const auto [x, y, z] = shape.group;
  if (shape.dimensions() == 1) return {x * shape.groups, x};
  if (shape.dimensions() == 2) return {{x * shape.groups, y}, {x, y}};
  return {{x * shape.groups, y, z}, {x, y, z}};
}

void check(Test& t, const cl::Kernel& kernel, const Launch& launch) {
  const Shape& shape = launch.shape;
  const bool fits = std::ranges::equal(
      shape.group, std::span(t.capabilities().max_work_item_sizes).first(shape.group.size()),
      std::less_equal());
  if (!fits || shape.size() > t.device().work_group_limit(kernel))
    throw Skip(fmt::format("needs work-groups of {} items", fmt::join(shape.group, "x")));

  Buffer<cl_uint> out = t.in_out(Words(out_length, unwritten));
  Buffer<cl_uint> mem = t.in_out(Words(mem_length, unwritten));
  Buffer<cl_uint> in = t.input(launch.in);
  t.run(kernel, range_of(shape), {out, mem, in, launch.n});
  if (t.expect_equal(out.read(), launch.out, {"out"}))
    t.expect_equal(mem.read(), launch.mem, {"mem"});
}

std::string suffix_of(std::size_t index, std::size_t count) {
  return count == 1 ? "" : fmt::format("_{}", index);
}

std::string label_of(std::size_t index) {
  return fmt::format("kernel={}", index);
}

/// Its arguments are the source, the options, and a Launch for each kernel. It notes the label of
/// each kernel that it has checked.
void check_batch(Test& t) {
  const std::vector<std::string>& arguments = t.given_inputs();
  const cl::Program program = t.device().build_anew({"generated.cl", arguments[0], arguments[1]});
  const auto launches = std::span(arguments).subspan(2);
  for (std::size_t index = 0; index < launches.size(); ++index) {
    t.subcase("kernel", index, [&] {
      Launch launch;
      launches[index].copy(reinterpret_cast<char*>(&launch), sizeof launch);
      check(t, cl::Kernel(program, ("k" + suffix_of(index, launches.size())).c_str()), launch);
      t.note(label_of(index));
    });
  }
}
const RegisterErrand errand{"fuzz", check_batch};

ErrandRequest errand_for(std::span<const Case> programs) {
  ErrandRequest request{"fuzz", {"", options_of(programs.front())}};
  for (std::size_t index = 0; index < programs.size(); ++index) {
    request.arguments[0] += source_of(programs[index].program, suffix_of(index, programs.size()));
    const Launch launch = launch_of(programs[index]);
    request.arguments.emplace_back(reinterpret_cast<const char*>(&launch), sizeof launch);
  }
  return request;
}

Outcome run_batch(Test& t, std::span<const Case> programs, std::chrono::duration<double> patience) {
  ErrandRequest request = errand_for(programs);
  request.timeout_seconds = patience.count();
  Outcome outcome = run_errand(t, request);
  // A compiler that aborts says why only on its way out.
  if (!outcome.completion) outcome.findings.back().detail += trimmed(outcome.output);
  return outcome;
}

std::vector<Verdict> check_in_two_parts(Test& t, std::span<const Case> programs, std::size_t first,
                                        std::chrono::duration<double> patience) {
  std::vector<Verdict> verdicts = check_elsewhere(t, programs.first(first), patience);
  std::ranges::move(check_elsewhere(t, programs.subspan(first), patience),
                    std::back_inserter(verdicts));
  return verdicts;
}

const Finding* first_finding(const Outcome& outcome, const std::string& subcase) {
  const auto found = std::ranges::find(outcome.findings, subcase, &Finding::subcase);
  return found == outcome.findings.end() ? nullptr : &*found;
}

/// Some drivers compile the whole program in the first clCreateKernel.
const Finding* failure_of_build(const Outcome& outcome) {
  const bool died_there =
      !outcome.completion && outcome.findings.back().position == "in clCreateKernel";
  return died_there ? &outcome.findings.back() : first_finding(outcome, "");
}

}  // namespace

std::string options_of(const Case& program) {
  return fmt::format("{}", fmt::join(program.program.options, " "));
}

void offer_for_reproducer(Test& t, std::span<const Case> programs) {
  offer_replay(t, errand_for(programs));
}

std::vector<Verdict> check_elsewhere(Test& t, std::span<const Case> programs,
                                     std::chrono::duration<double> patience) {
  if (programs.empty()) return {};
  const auto other_options = std::ranges::find_if(programs, [&](const Case& program) {
    return program.program.options != programs.front().program.options;
  });
  if (other_options != programs.end())
    return check_in_two_parts(t, programs, other_options - programs.begin(), patience);

  const Outcome outcome = run_batch(t, programs, patience);
  if (const Finding* of_build = failure_of_build(outcome)) {
    if (programs.size() == 1) return {{*of_build}};
    std::vector<Verdict> verdicts = check_in_two_parts(t, programs, programs.size() / 2, patience);
    const auto has_failed = [](const Verdict& verdict) { return verdict.failure.has_value(); };
    // If only the whole fails, that is still the driver's fault.
    if (std::ranges::none_of(verdicts, has_failed)) verdicts.front().failure = *of_build;
    return verdicts;
  }

  std::vector<Verdict> verdicts;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    const std::string label = label_of(index);
    Verdict& verdict = verdicts.emplace_back();
    if (const Finding* finding = first_finding(outcome, label)) {
      verdict.failure = *finding;
    } else if (std::ranges::count(outcome.notes, label) == 0) {
      verdict.skip_reason = "needs larger work-groups";
    }
    if (outcome.completion || outcome.subcase != label) continue;
    std::ranges::move(check_elsewhere(t, programs.subspan(index + 1), patience),
                      std::back_inserter(verdicts));
    break;
  }
  return verdicts;
}

}  // namespace utest::fuzz
