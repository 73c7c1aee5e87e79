// sub_group_barrier, and collective functions that follow each other, in loops which the teams of a
// launch may leave at different times.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "utest/features.hpp"
#include "utest/suites/collective/layout.hpp"

namespace utest::collective {
namespace {

/// Of the members of one team, by their ids.
using Values = std::vector<cl_uint>;

Values exchange(const Values& values, const Values& partners) {
  Values next;
  for (std::size_t id = 0; id < values.size(); ++id)
    next.push_back(3 * values[id] + values[partners[id]]);
  return next;
}

Values calls_in_a_row(const Values& values, const Values& /*partners*/) {
  Values prefixes(values.size());
  std::partial_sum(values.begin(), values.end(), prefixes.begin());
  const cl_uint most = std::ranges::max(prefixes);
  const cl_uint least = std::ranges::min(values);
  Values next;
  cl_uint before = 0;
  for (std::size_t id = 0; id < values.size(); ++id) {
    next.push_back(prefixes[id] + 3 * most + 5 * least + 7 * before);
    before += most ^ values[id];
  }
  return next;
}

struct Loop {
  std::string name;
  std::string rule;
  std::string round;  ///< In the macros of collective_loops.cl.
  Values (*model)(const Values& values, const Values& partners) = exchange;
  std::vector<Requirement> needs{};
  Scope scope = Scope::sub_group;
  bool uses_image = false;

  [[nodiscard]] std::string test() const { return "collective." + name; }
};

const std::vector<Loop> loops{
    {.name = "sub_group_barrier.local",
     .rule = "After sub_group_barrier, members see each other's writes to local memory.",
     .round = "THROUGH_LOCAL(sub_group_barrier(CLK_LOCAL_MEM_FENCE))"},
    {.name = "sub_group_barrier.global",
     .rule = "After sub_group_barrier, members see each other's writes to global memory.",
     .round = "THROUGH_GLOBAL(sub_group_barrier(CLK_GLOBAL_MEM_FENCE))"},
    {.name = "sub_group_barrier.local_and_global",
     .rule = "A sub_group_barrier with both flags orders both kinds of memory.",
     .round = "THROUGH_BOTH(sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))"},
    {.name = "sub_group_barrier.sub_group_scope",
     .rule = "sub_group_barrier orders memory among the members at memory_scope_sub_group.",
     .round = "THROUGH_LOCAL(sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group))",
     .needs = {sub_groups_in_c2()}},
    {.name = "sub_group_barrier.work_group_scope",
     .rule = "With a wider scope, sub_group_barrier still waits for its own sub-group only.",
     .round = "THROUGH_GLOBAL(sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group))",
     .needs = {sub_groups_in_c2()}},
    {.name = "sub_group_barrier.image",
     .rule = "After sub_group_barrier, members see each other's writes to an image.",
     .round = "THROUGH_IMAGE(sub_group_barrier(CLK_IMAGE_MEM_FENCE))",
     .needs = {sub_groups_in_c2(), needs::images()},
     .uses_image = true},
    {.name = "calls_in_a_row.sub_group",
     .rule = "Sub-group functions that follow each other each see their own arguments, and "
             "concern no other sub-group.",
     .round = "CALLS_IN_A_ROW(sub_group)",
     .model = calls_in_a_row},
    {.name = "calls_in_a_row.work_group",
     .rule = "Work-group functions that follow each other each see their own arguments.",
     .round = "CALLS_IN_A_ROW(work_group)",
     .model = calls_in_a_row,
     .scope = Scope::work_group},
};

std::string kernel_name(const Loop& loop) {
  return fmt::format("loop_{}", &loop - loops.data());
}

Source source_of(std::span<const std::string> tests, Scope scope, const Capabilities& device) {
  std::string kernels;
  for (const Loop& loop : loops) {
    if (std::ranges::count(tests, loop.test()) == 0) continue;
    kernels += fmt::format("LOOP_KERNEL({}, {}, {}, {})\n", kernel_name(loop), place_macro(scope),
                           loop.uses_image ? "read_write image2d_t" : "global uint *", loop.round);
  }
  return program_of(device, scope, "collective/collective_loops.cl", kernels);
}

std::unique_ptr<Memory> make_cells(Test& t, const Loop& loop, const Grid& grid) {
  if (!loop.uses_image) {
    return std::make_unique<Buffer<cl_uint>>(t.device(), Role::in_out,
                                             Values(grid.group_size() * grid.groups));
  }
  const ImageShape shape{{CL_RGBA, CL_UNSIGNED_INT32}, grid.group_size(), grid.groups};
  return std::make_unique<Image>(t.device(), Role::in_out, shape);
}

void check_grid(Test& t, const Loop& loop, const cl::Kernel& kernel, const Grid& grid,
                bool rounds_differ) {
  const Values start = t.random().integers<cl_uint>(grid.items());
  Values rounds(grid.items());
  Values partners(grid.items());
  Buffer<cl_uint> values = t.in_out(start);
  const std::unique_ptr<Memory> cells = make_cells(t, loop, grid);
  const auto launch = [&](Buffer<Place>& places) {
    Buffer<cl_uint> round_buffer = t.input(rounds);
    Buffer<cl_uint> partner_buffer = t.input(partners);
    t.run(kernel, grid.range(),
          {places, round_buffer, partner_buffer, values, *cells,
           cl::Local(grid.group_size() * sizeof(cl_uint)), cl_uint(grid.group_size())});
  };
  Layout layout(t, grid, launch);

  Values expected(grid.items());
  for (const Roster& roster : layout.rosters()) {
    const std::size_t count = rounds_differ ? (roster.group + roster.team) % 4 : 3;
    Values team_values;
    Values team_partners;
    for (const std::size_t item : roster.items) {
      team_values.push_back(start[item]);
      team_partners.push_back(t.random().next() % roster.items.size());
      rounds[item] = count;
      partners[item] = grid.id_in_group(roster.items[team_partners.back()]);
    }
    for (std::size_t round = 0; round < count; ++round)
      team_values = loop.model(team_values, team_partners);
    for (std::size_t id = 0; id < roster.items.size(); ++id)
      expected[roster.items[id]] = team_values[id];
  }
  layout.run(launch);

  const auto inputs = [&](std::size_t item) {
    std::vector<NamedValue> described = layout.describe(item);
    described.push_back({"rounds", Value::of(rounds[item])});
    return described;
  };
  t.expect_equal(values.read(), expected, {.name = "the loop's results", .inputs = inputs});
}

void check_loop(Test& t, const Loop& loop) {
  if (loop.uses_image) need(t, features::read_write_images);
  const cl::Program program = t.batch_program([&](std::span<const std::string> tests) {
    return source_of(tests, loop.scope, t.capabilities());
  });
  const cl::Kernel kernel(program, kernel_name(loop).c_str());
  // Work-group functions meet the smallest and the largest groups here, even at the quick level.
  const GridChoice choice{.dimensions = loop.scope == Scope::work_group ? 0U : 2U};
  for (const bool rounds_differ : {false, true}) {
    t.subcase("rounds", rounds_differ ? "by_team" : "same", [&] {
      for_each_grid(t, kernel, choice,
                    [&](const Grid& grid) { check_grid(t, loop, kernel, grid, rounds_differ); });
    });
  }
}

void register_loops() {
  for (const Loop& loop : loops) {
    const bool is_for_sub_groups = loop.scope == Scope::sub_group;
    TestInfo info{.name = loop.test(), .rule = loop.rule, .needs = loop.needs};
    info.needs.push_back(is_for_sub_groups ? needs::subgroups() : work_group_functions());
    if (is_for_sub_groups && !loop.uses_image) info.batch = "collective.loops";
    register_test(std::move(info), [&loop](Test& t) { check_loop(t, loop); });
  }
}

const RegisterLater tests{register_loops};

}  // namespace
}  // namespace utest::collective
